"""From parts to a character that moves: meshes, weights, motion, drawing and checks."""
