"""The page at /classification."""
