"""Collision polygons from opaque pixels."""
