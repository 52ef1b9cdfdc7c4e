"""The page at /geometry."""
