"""What several kinds share: settings, frame sources and error pictures."""
