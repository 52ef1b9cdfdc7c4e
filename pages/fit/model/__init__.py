"""The page at /model."""
