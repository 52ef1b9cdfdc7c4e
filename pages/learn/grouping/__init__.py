"""The page at /grouping."""
