"""Reading, column kinds and filters."""
