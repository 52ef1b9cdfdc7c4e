"""Rows that are copies of each other, and so flatter a model that has seen one of them."""

from collections.abc import Sequence

import numpy as np

from shrinklab.datasets import Floats, Indices
from shrinklab.datasets.repeats import first_equal_rows

# Fewer copies than this share of the rows hardly move an error.
FEWEST = 0.005


def flattering_copies(outcome: Sequence[Floats], predictors: Sequence[Floats]) -> Indices | None:
    """For each row the first that equals it; None if copies are few, or as common as by chance."""
    first = first_equal_rows([*outcome, *predictors])
    if (copies := _count(first)) < max(3, FEWEST * len(first)):
        return None
    # A few columns of few values repeat by chance, whichever outcome a row is given.
    rng = np.random.default_rng(0)
    order = rng.permutation(len(first))
    if copies > 2 * _count(first_equal_rows([*(part[order] for part in outcome), *predictors])) + 2:
        return first
    # A yes or no often survives that shuffle, so ask whether the predictors repeat by chance.
    always_agree = _count(first_equal_rows(predictors)) <= 1.05 * copies
    if always_agree and 20 * _count(first_equal_rows([*map(rng.permutation, predictors)])) < copies:
        return first
    return None


def _count(first: Indices) -> int:
    return int(np.count_nonzero(first != np.arange(len(first))))
