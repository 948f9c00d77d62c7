"""Sprites: animations as hardware objects."""
