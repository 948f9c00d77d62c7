"""Other programs' fonts. Each reader takes the characters that are `wanted`, or None for all, and skips the rest."""
