"""Fonts: glyphs and their metrics, the characters that a game needs, and text drawn on the desktop."""
