"""A table as the Data page describes it: one row a column."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from shrinklab.datasets import Column, Design, Floats, Kind, Role, Table
from shrinklab.datasets.wording import counted

BINS = 12


@dataclass(frozen=True)
class ColumnProfile:
    name: str
    kind: Kind
    missing: int
    shares: list[float]  # a histogram of numbers, or the commonest levels
    values: str
    correlation: float  # with the target; NaN where there is none


def profile(table: Table, target: str, names: tuple[str, ...]) -> list[ColumnProfile]:
    response = table.column(target).values
    return [_profile(table.columns[name], response) for name in names]


def _profile(column: Column, response: Floats) -> ColumnProfile:
    present = column.present
    if not len(present):
        counts, values = np.zeros(1, np.intp), ""
    elif column.levels is None:
        low, high = present.min(), present.max()
        places = (present / 2 - low / 2) / (high / 2 - low / 2 or 1)  # halved against overflow
        counts = np.bincount(np.minimum(places * BINS, BINS - 1).astype(np.intp), minlength=BINS)
        ends = (f"{end:.15g}" if end.is_integer() else f"{end:.6g}" for end in sorted({low, high}))
        values = " to ".join(ends)
    else:
        counts = np.bincount(present.astype(np.intp))
        commonest = np.argsort(-counts, kind="stable")[:BINS]
        counts = np.pad(counts[commonest], (0, BINS - len(commonest)))
        values = ", ".join(column.levels[level] for level in commonest[:4])
        values += ", …" * (len(column.levels) > 4)
    shares = (counts / counts.max(initial=1)).round(3).tolist()
    correlation = _correlation(column, response)
    return ColumnProfile(column.name, column.kind, column.missing, shares, values, correlation)


def _correlation(column: Column, response: Floats) -> float:
    """Pearson's r; for three or more levels, that of the target with its mean in each level."""
    x, levels = column.values, len(column.levels or ())
    if levels and column.missing:
        x, levels = np.nan_to_num(x, nan=levels), levels + 1  # missing is a level, as in the fit
    both = ~np.isnan(x) & ~np.isnan(response)
    x, y = x[both], response[both]
    if len(x) < 3 or not (column.numeric or column.kind is Kind.CATEGORY):
        return math.nan
    if levels > 2:
        codes = x.astype(np.intp)
        x = (np.bincount(codes, y) / np.maximum(np.bincount(codes), 1))[codes]
    if x.min() == x.max() or y.min() == y.max():
        return math.nan
    with np.errstate(all="ignore"):
        return float(np.corrcoef(x, y)[0, 1])


def uses(table: Table, design: Design) -> dict[str, str]:
    """What becomes of each column in the fit."""
    widths = Counter(feature.column for feature in design.features)
    firsts = {feature.column: feature for feature in reversed(design.features)}

    def use(name: str, role: Role) -> str:
        column = table.columns[name]
        if name in design.left_out:
            return f"Left out: {design.left_out[name]}"
        if role is Role.TARGET:
            levels = design.target_levels
            return f"Predicted; 1 is {levels[1]}, 0 is {levels[0]}" if levels else "Predicted"
        if role is Role.WEIGHT:
            return "Weights the rows"
        feature = firsts[name]
        gaps = int(np.isnan(column.values[design.rows]).sum()) if column.missing else 0
        if feature.level is None:
            doubt = "; codes?" * column.looks_like_codes
            return f"1 feature{doubt}" + f"; {gaps:,} filled with the mean" * bool(gaps)
        made = (
            f"1 feature, {feature.name}" if feature.baseline else counted(widths[name], "feature")
        )
        return made + "; missing is a level" * bool(gaps)

    return {name: use(name, role) for name, role in design.roles.items()}
