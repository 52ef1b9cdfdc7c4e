"""The page at /stability."""
