"""Characters: layered art as parts on bones, for the console and the desktop."""
