"""Geometry that knows nothing of levels, sprites or files."""
