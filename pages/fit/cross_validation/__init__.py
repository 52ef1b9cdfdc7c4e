"""The page at /cross-validation."""
