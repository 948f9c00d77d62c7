"""The desktop back-end."""
