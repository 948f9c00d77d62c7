"""LDtk projects. No picture is opened."""
