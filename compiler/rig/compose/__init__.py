"""Join several characters into one rig. See docs/character-compose.md."""
