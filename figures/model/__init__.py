"""Pictures of a finished model: its coefficients, its scores and its predictions."""
