"""Scenes: what is on the screen together, and how it shares palettes and video memory."""
