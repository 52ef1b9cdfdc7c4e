"""From a table's columns to the columns of X, for the training table and for new rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

import numpy as np

from shrinklab.datasets.columns import Column, Floats, Indices
from shrinklab.datasets.table import Table
from shrinklab.datasets.transforms import PLAIN, Transform

MISSING_LEVEL = "(missing)"
_COLUMNS_AT_ONCE = 16  # enough to fill whole cache lines of X


@dataclass(frozen=True)
class Feature:
    """A column of X: a table column's numbers, or 1 where that column has `level`."""

    column: str
    level: str | None = None
    baseline: str | None = None  # a level of the column that has no feature of its own
    transform: Transform = PLAIN
    missing: bool = False  # the level is an empty cell, whatever the real levels are called

    @property
    def name(self) -> str:
        return (
            self.transform.name(self.column)
            if self.level is None
            else f"{self.column}={self.level}"
        )


def categorise(column: Column, rows: Indices) -> tuple[list[str], Indices]:
    """The levels that occur in `rows`, missing last, and each row's position among them."""
    if column.levels is None:
        values, codes = np.unique(column.values[rows], return_inverse=True)
        return [MISSING_LEVEL if np.isnan(v) else column.label(v) for v in values], codes
    labels = (*column.levels, MISSING_LEVEL)
    codes = np.fmin(column.values[rows], len(column.levels)).astype(np.intp)
    occurs = np.bincount(codes) > 0
    return [labels[code] for code in np.flatnonzero(occurs)], (np.cumsum(occurs) - 1)[codes]


def level_features(column: Column, rows: Indices, penalised: bool = True) -> list[Feature]:
    """One feature for two levels; one for each of more, as a penalty needs no baseline."""
    levels, gaps = categorise(column, rows)[0], bool(np.isnan(column.values[rows]).any())
    baseline = levels[0] if len(levels) <= 2 or not penalised else None
    return [
        Feature(column.name, level, baseline, missing=gaps and place == len(levels) - 1)
        for place, level in enumerate(levels)
        if place or baseline is None
    ]


def encode(table: Table, features: Sequence[Feature], rows: Indices) -> Floats:
    """X, row-major as the solvers take it, so that they need no copy."""
    X = np.empty((len(rows), len(features)))
    columns = feature_values(table, features, rows)
    for start in range(0, len(features), _COLUMNS_AT_ONCE):
        X[:, start : start + _COLUMNS_AT_ONCE] = np.array([*islice(columns, _COLUMNS_AT_ONCE)]).T
    return X


def feature_values(table: Table, features: Sequence[Feature], rows: Indices) -> Iterator[Floats]:
    """A level that no feature knows is NaN in all of its column's features."""
    for name, grouped in groupby(features, lambda feature: feature.column):
        group, column = list(grouped), table.column(name)
        if group[0].level is None:
            values = column.values if len(rows) == table.n_rows else column.values[rows]
            yield from (feature.transform(values) for feature in group)
            continue
        levels, codes = categorise(column, rows)
        slots = {(feature.level, feature.missing): j for j, feature in enumerate(group)}
        slots[group[0].baseline, False] = -1
        last = len(levels) - 1 if np.isnan(column.values[rows]).any() else None
        slot = np.array([slots.get((level, i == last), np.nan) for i, level in enumerate(levels)])
        for j in range(len(group)):
            yield np.where(np.isnan(slot), np.nan, slot == j)[codes]
