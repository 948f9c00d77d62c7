"""Maps from editors, whichever they came from: their collision and their objects."""
