"""From a table's columns to the columns of X, for the training table and for new rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

import numpy as np

from shrinklab.datasets.columns import Column, Floats, Indices
from shrinklab.datasets.errors import DataError
from shrinklab.datasets.limits import LIMITS
from shrinklab.datasets.reading.levels import gist
from shrinklab.datasets.table import Table
from shrinklab.datasets.wording import counted, named, quoted

MISSING_LEVEL = "(missing)"
_COLUMNS_AT_ONCE = 16  # enough to fill whole cache lines of X


@dataclass(frozen=True)
class Feature:
    """A column of X: a table column's numbers, or 1 where that column has `level`."""

    column: str
    level: str | None = None
    baseline: str | None = None  # the other level, where two share this one feature

    @property
    def name(self) -> str:
        return self.column if self.level is None else f"{self.column}={self.level}"


def categorise(column: Column, rows: Indices) -> tuple[list[str], Indices]:
    """The levels that occur in `rows`, missing last, and each row's position among them."""
    if column.levels is None:
        values, codes = np.unique(column.values[rows], return_inverse=True)
        return [MISSING_LEVEL if np.isnan(v) else column.label(v) for v in values], codes
    labels = (*column.levels, MISSING_LEVEL)
    codes = np.fmin(column.values[rows], len(column.levels)).astype(np.intp)
    occurs = np.bincount(codes) > 0
    return [labels[code] for code in np.flatnonzero(occurs)], (np.cumsum(occurs) - 1)[codes]


def level_features(column: Column, rows: Indices) -> list[Feature]:
    """One feature for two levels; one for each of more, as the penalty needs no baseline."""
    levels, _ = categorise(column, rows)
    if len(levels) == 2:
        return [Feature(column.name, levels[1], baseline=levels[0])]
    return [Feature(column.name, level) for level in levels] if len(levels) > 2 else []


def encode(table: Table, features: Sequence[Feature], rows: Indices) -> Floats:
    """X, row-major as the solvers take it, so that they need no copy."""
    X = np.empty((len(rows), len(features)))
    columns = _feature_values(table, features, rows)
    for start in range(0, len(features), _COLUMNS_AT_ONCE):
        X[:, start : start + _COLUMNS_AT_ONCE] = np.array([*islice(columns, _COLUMNS_AT_ONCE)]).T
    return X


def _feature_values(table: Table, features: Sequence[Feature], rows: Indices) -> Iterator[Floats]:
    """A level that no feature knows is NaN in all of its column's features."""
    for name, grouped in groupby(features, lambda feature: feature.column):
        group, column = list(grouped), table.column(name)
        if group[0].level is None:
            yield column.values if len(rows) == table.n_rows else column.values[rows]
            continue
        levels, codes = categorise(column, rows)
        slots = {feature.level: j for j, feature in enumerate(group)} | {group[0].baseline: -1}
        alike = {gist(level): j for level, j in slots.items() if level}
        slot = np.array([slots.get(level, alike.get(gist(level), np.nan)) for level in levels])
        for j in range(len(group)):
            yield np.where(np.isnan(slot), np.nan, slot == j)[codes]


def encode_new_rows(
    table: Table, features: Sequence[Feature], needed: Sequence[bool]
) -> tuple[Floats, tuple[str, ...]]:
    """X for new rows, and notes on what was filled in.

    Only the columns behind `needed` features must be there. NaN stands for the training mean.
    """
    LIMITS.check_shape(table.n_rows, len(features), "Once encoded, the table")
    wanted = dict.fromkeys(f.column for f, used in zip(features, needed, strict=True) if used)
    if absent := [name for name in wanted if table.find(name) is None]:
        raise DataError(f"The model needs {named(absent)}, which the new rows lack.")
    positions = [j for j, feature in enumerate(features) if feature.column in wanted]
    kept = [features[j] for j in positions]
    for feature in kept:
        column = table.column(feature.column)
        if feature.level is None and column.levels:
            raise DataError(
                f"{quoted(column.name)} held numbers in training, but in the new rows it holds "
                f"text such as {quoted(column.levels[-1])}."
            )
    X = np.full((table.n_rows, len(features)), np.nan)
    X[:, positions] = encode(table, kept, np.arange(table.n_rows))
    notes = []
    for name, j in {features[j].column: j for j in positions}.items():
        gaps = np.flatnonzero(np.isnan(X[:, j]))
        if len(gaps) and features[j].level is None:
            cells = counted(len(gaps), "missing cell")
            notes.append(f"{quoted(name)} has {cells}, filled with the training mean.")
        elif len(gaps):
            unseen, _ = categorise(table.column(name), gaps)
            notes.append(
                f"{quoted(name)} has {counted(len(gaps), 'row')} with a level not seen in training "
                f"({named(unseen, 4)}), predicted as the training average of its levels."
            )
    return X, tuple(notes)
