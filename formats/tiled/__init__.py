"""Tiled's maps, tilesets and templates. The XML forms are first put in the shape of the JSON ones."""
