"""The page at /soft-threshold."""
