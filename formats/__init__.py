"""One module per file format, with its reader and writer together."""
