"""The page at /overfitting."""
