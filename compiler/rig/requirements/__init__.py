"""What a character file requires of its clips, and the folds that it declares. See docs/character-requirements.md."""
