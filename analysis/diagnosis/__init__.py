"""What could be wrong with a model, and what to do about it."""
