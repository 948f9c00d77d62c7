"""Back-ends, from the model to bytes."""
