"""Level collision: directed lines, and the indexes that find them."""
