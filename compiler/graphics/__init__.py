"""Pictures to the console's tiles, maps, palettes and sprites."""
