"""Experiments on data of their own."""
