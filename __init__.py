"""Lasso, ridge and elastic net: an explorer, a command and a library."""
