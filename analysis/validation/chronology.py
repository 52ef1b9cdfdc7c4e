"""The order in time that a column gives to rows."""

import re
import warnings

import numpy as np
from numpy.typing import NDArray

from shrinklab.datasets import Column, DataError
from shrinklab.datasets.wording import quoted
from shrinklab.solvers.arrays import Indices

_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]")


def time_ranks(column: Column, rows: Indices) -> Indices:
    """0 for the earliest of `rows`, and so on; rows of the same moment share a rank."""
    values = column.values[rows]
    if column.levels is None:
        return _ranks(values)
    readings = [_ranks(dates[values.astype(np.intp)]) for dates in _readings(column.levels)]
    if not readings:
        raise DataError(
            f"Not every cell of {quoted(column.name)} can be read as a date, so it cannot order "
            "the folds. Write its dates as 2024-12-31."
        )
    # Where 03/04 could be March or April, a file that is sorted by one reading settles it.
    in_order = [ranks for ranks in readings if _is_sorted(ranks)]
    if not in_order and not np.array_equal(readings[0], readings[-1]):
        raise DataError(
            f"The dates in {quoted(column.name)} could have the day or the month first, so their "
            "order is unknown. Write them as 2024-12-31."
        )
    return (in_order or readings)[0]


def _ranks(values: NDArray[np.generic]) -> Indices:
    ranks: Indices = np.unique(values, return_inverse=True)[1]
    return ranks


def _is_sorted(ranks: Indices) -> bool:
    steps = np.diff(ranks)
    return bool((steps >= 0).all() or (steps <= 0).all())


def _readings(levels: tuple[str, ...]) -> list[NDArray[np.datetime64]]:
    """Each way, day first or month first, in which all of `levels` are dates."""
    import pandas as pd

    texts = pd.Series(levels).str.replace(r"[年月]", "-", regex=True).str.rstrip("日-")
    pairs = [match.groups() for match in map(_DAY_AND_MONTH.match, levels) if match]
    first, second = np.array(pairs, int).reshape(-1, 2).max(axis=0, initial=0)
    day_first = [False] * int(second > 12 or first <= 12) + [True] * int(0 < second <= 12)
    readings = []
    for dayfirst in day_first:
        # One inferred format is fast; "mixed" reads each cell on its own.
        for form in (None, "mixed"):
            with warnings.catch_warnings(action="ignore"):
                dates = pd.to_datetime(texts, "coerce", dayfirst, utc=True, format=form)
            if dates.notna().all():
                readings.append(dates.dt.tz_localize(None).to_numpy())
                break
    return readings
