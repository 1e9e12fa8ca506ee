"""One language for filters and derived columns. It is parsed, and never run as code."""
