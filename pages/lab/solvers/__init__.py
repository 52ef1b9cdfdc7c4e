"""The page at /solvers."""
