"""Terrains: a heightmap and a recipe as a coloured map to walk on."""
