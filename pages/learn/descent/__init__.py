"""The page at /descent."""
