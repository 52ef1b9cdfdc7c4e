"""From a table's columns to the columns of X, for the training table and for new rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import coo_array, csr_array

from shrinklab.datasets.columns import Column, Floats, Indices
from shrinklab.datasets.table import Table
from shrinklab.datasets.transforms import PLAIN, Transform

MISSING_LEVEL = "(missing)"
_COLUMNS_AT_ONCE = 16  # enough to fill whole cache lines of X
_FEWEST_SPARSE_FEATURES, _FULLEST = 400, 0.1

if TYPE_CHECKING:
    Matrix = Floats | csr_array[np.float64]
else:  # scipy 1.15 takes no subscript
    Matrix = Floats | csr_array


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


def is_sparse(features: int, cells_a_row: int) -> bool:
    """Whether X is kept as a sparse matrix. A category fills one cell a row."""
    return features >= _FEWEST_SPARSE_FEATURES and cells_a_row <= _FULLEST * features


def dense(X: Matrix) -> Floats:
    return X if isinstance(X, np.ndarray) else X.toarray()


def encode(table: Table, features: Sequence[Feature], rows: Indices) -> Matrix:
    """X, row-major as the solvers take it, so that they need no copy."""
    if is_sparse(len(features), len({(f.column, f.transform) for f in features})):
        return _sparse(table, features, rows)
    X = np.empty((len(rows), len(features)))
    columns = feature_values(table, features, rows)
    for start in range(0, len(features), _COLUMNS_AT_ONCE):
        X[:, start : start + _COLUMNS_AT_ONCE] = np.array([*islice(columns, _COLUMNS_AT_ONCE)]).T
    return X


def _sparse(table: Table, features: Sequence[Feature], rows: Indices) -> Matrix:
    parts: list[tuple[Floats, Indices, Indices]] = []  # values, their rows, their columns
    first, every = 0, np.arange(len(rows))
    for group in _by_column(features):
        places = first + np.arange(len(group))
        if group[0].level is None:
            values = zip(feature_values(table, group, rows), places, strict=True)
            parts += [(x, every, np.full(len(x), j)) for x, j in values]
        else:
            slots = level_slots(table, group, rows)
            known, unknown = every[slots >= 0], every[np.isnan(slots)]
            parts.append((np.ones(len(known)), known, places[slots[known].astype(np.intp)]))
            gaps = np.repeat(unknown, len(places)), np.tile(places, len(unknown))
            parts.append((np.full(len(gaps[0]), np.nan), *gaps))
        first += len(group)
    cells, i, j = map(np.concatenate, zip(*parts, strict=True))
    return coo_array((cells, (i, j)), shape=(len(rows), len(features))).tocsr()


def _by_column(features: Sequence[Feature]) -> Iterator[list[Feature]]:
    return (list(group) for _, group in groupby(features, lambda feature: feature.column))


def feature_values(table: Table, features: Sequence[Feature], rows: Indices) -> Iterator[Floats]:
    """A level that no feature knows is NaN in all of its column's features."""
    for group in _by_column(features):
        if group[0].level is None:
            column = table.column(group[0].column)
            values = column.values if len(rows) == table.n_rows else column.values[rows]
            yield from (feature.transform(values) for feature in group)
        else:
            slots = level_slots(table, group, rows)
            zeros = 0 * slots
            yield from (zeros + (slots == j) for j in range(len(group)))


def level_slots(table: Table, group: Sequence[Feature], rows: Indices) -> Floats:
    """Which of one column's features is 1 in each row: −1 for the baseline, NaN for a new level."""
    column = table.column(group[0].column)
    levels, codes = categorise(column, rows)
    slots = {(feature.level, feature.missing): j for j, feature in enumerate(group)}
    slots[group[0].baseline, False] = -1
    last = len(levels) - 1 if np.isnan(column.values[rows]).any() else None
    found = [slots.get((level, i == last), np.nan) for i, level in enumerate(levels)]
    return np.array(found, np.float64)[codes]
