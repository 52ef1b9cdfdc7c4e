"""Lasso, ridge and elastic net: an explorer, a command and a library."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from shrinklab.datasets import DataError
    from shrinklab.library import fit, load

__all__ = ["DataError", "fit", "load"]


def __getattr__(name: str) -> Any:
    """The library loads on first use, so that `shrinklab.solvers` alone needs no pandas."""
    if name in __all__:
        return getattr(import_module("shrinklab.library"), name)
    raise AttributeError(f"module 'shrinklab' has no attribute {name!r}")
