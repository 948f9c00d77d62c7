"""Backgrounds: tiles, maps and palettes, or bitmaps."""
