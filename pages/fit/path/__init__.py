"""The page at /path."""
