"""From layered art to parts: placing, colouring, cutting, limbs and bones."""
