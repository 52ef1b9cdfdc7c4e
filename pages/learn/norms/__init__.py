"""The page at /norms."""
