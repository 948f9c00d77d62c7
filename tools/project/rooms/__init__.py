"""Rooms: one entry of a manifest that stands for each room's level, art and scene, and for a table of them all."""
