"""From heights and a recipe to colours, a table of land, and borders."""
