"""The page at /pitfalls."""
