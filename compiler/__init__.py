"""The model and the pure stages: arrays in, arrays out."""
