"""Rows throughout a table that each add up a group of its rows."""

import math

import numpy as np

from shrinklab.datasets.columns import Floats, Indices
from shrinklab.datasets.reading.chance import NEIGHBOURS, chance_of

_LONGEST_GROUP = 20_000
_MOST_LEFT_OVER = 12  # rows after the last group, such as a grand total


def find_subtotals(X: Floats, digits: Floats) -> tuple[Indices, float]:
    """Rows that each add up the run of rows above them, or else the run below."""
    rows, chance = _running_totals(X, digits)
    from_end, other_chance = _running_totals(X[::-1], digits)
    if other_chance < chance:
        return len(X) - 1 - from_end[::-1], other_chance
    return rows, chance


def _running_totals(X: Floats, digits: Floats) -> tuple[Indices, float]:
    totals, chances, start = [], [], 0
    while True:
        # One row may stand between two groups: a total of totals, or a group's title.
        tries = (_next_total(X, first, digits) for first in (start, start + 1))
        if (found := next(filter(None, tries), None)) is None:
            break
        totals.append(found[0])
        chances.append(found[1])
        start = found[0] + 1
    telling = [chance for chance in chances if chance < 1]
    enough = len(telling) >= max(2, len(totals) / 2) and start >= len(X) - _MOST_LEFT_OVER
    return np.array(totals, np.intp), math.prod(telling) * 100 if enough else 1


def _next_total(X: Floats, start: int, digits: Floats) -> tuple[int, float] | None:
    tolerance = 1.01 * 10**-digits * (digits > 0) + 1e-9
    for length in (200, _LONGEST_GROUP):
        run = X[start : start + length]
        if len(run) < 2:
            return None
        filled = (np.nan_to_num(run[1:]) != 0).sum(axis=1)
        hits = (abs(run[1:] - np.nancumsum(run[:-1], axis=0)) <= tolerance) & (run[1:] != 0)
        for size in np.flatnonzero(2 * hits.sum(axis=1) >= np.maximum(filled, 1))[:3] + 1:
            if size == 1 and start > 1 and hits[0].sum() == filled[0] > 1:
                return start + 1, 1  # a group of one row is no evidence, and none against
            group, written = run[:size], np.maximum(tolerance, 0.5 * (digits == 0))
            chance = chance_of(run[size], hits[size - 1], written, group, group[-NEIGHBOURS:])
            if size > 1 and size * chance < 0.1:  # each row of the run had that chance
                return start + int(size), size * chance
    return None
