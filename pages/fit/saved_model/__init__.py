"""The page at /saved-model."""
