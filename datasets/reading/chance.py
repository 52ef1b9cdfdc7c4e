"""How likely it is that an ordinary row would match a statistic as well as this one does."""

import numpy as np

from shrinklab.datasets.columns import Flags, Floats

MISS = 30.0  # what a cell that speaks against a summary multiplies its chance by
NEIGHBOURS = 5


def decimals(values: Floats) -> Floats:
    """How many decimals each number needs; nine for all that need more."""
    scaled = np.nan_to_num(values)[..., None] * 10.0 ** np.arange(9)
    return np.asarray((abs(scaled - np.rint(scaled)) > 1e-12 * abs(scaled)).sum(axis=-1), float)


def tolerance_of(rows: Floats, digits: Floats) -> Floats:
    """Half of the last place that is written. A summary may be rounded more than its column."""
    own = decimals(rows)
    places = np.maximum(own, np.minimum(digits, own.max(axis=1, keepdims=True).clip(min=1)))
    return np.asarray(0.51 * 10**-places + 1e-12 * abs(rows))


def chance_of(row: Floats, hits: Flags, tolerance: Floats, body: Floats, beside: Floats) -> float:
    """How likely an ordinary row is to match in the columns `hits`.

    Sorted rows resemble the rows `beside` them more than the rest, so both are consulted.
    """
    filled, chances = ~np.isnan(row), np.zeros(len(row))
    for rows in (beside, body[:: 1 + len(body) // 5000]):
        near = abs(rows - row) <= tolerance
        if near[:, filled].all(axis=1).any() and filled.sum() > 1:
            return 1  # it is a copy of another row
        distance = np.sqrt(np.nansum((rows - row) ** 2, axis=0) / (~np.isnan(rows)).sum(axis=0))
        outside = ~((body >= row).any(axis=0) & (body <= row).any(axis=0))
        density = tolerance / distance / np.where(outside, len(body), 1)
        chances = np.fmax(chances, np.fmax(near.mean(axis=0), density))
    telling = hits & (chances <= 0.2)
    return min(1.0, float(chances[telling].prod() * MISS ** np.count_nonzero(filled & ~hits)))
