"""Levels: collision lines, from pictures or lists of lines."""
