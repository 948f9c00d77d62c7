"""Meshes over the art of a part: a lattice, its contour, or a contour with what motion does not need removed."""
