"""The Game Boy Advance back-end."""
