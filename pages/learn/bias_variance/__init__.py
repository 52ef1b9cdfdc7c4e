"""The page at /bias-variance."""
