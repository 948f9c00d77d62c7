"""Outlines: collision polygons for the frames of a sprite."""
