"""Proximal Newton: every loss but squared error, as a run of quadratic problems."""
