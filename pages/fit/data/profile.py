"""A table as the Data page describes it: one row a column."""

import math
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from shrinklab.datasets import Column, Design, Feature, Floats, Kind, Role, Table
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
    column = table.column(target)
    # The codes of three or more classes have no order to correlate with.
    response = column.values * (np.nan if len(column.levels or ()) > 2 else 1)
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
    features = {name: [*group] for name, group in groupby(design.features, lambda f: f.column)}

    def use(name: str, role: Role) -> str:
        if job := design.outcome.columns.get(name):
            return job.capitalize()
        if name in design.left_out:
            return f"Left out: {design.left_out[name]}"
        if role is Role.TARGET:
            return _as_target(design)
        if role is Role.WEIGHT:
            return "Weights the rows"
        column = table.columns[name]
        gaps = int(np.isnan(column.values[design.rows]).sum()) if column.missing else 0
        return _as_features(column, features[name], gaps)

    return {name: use(name, role) for name, role in design.roles.items()}


def _as_target(design: Design) -> str:
    if design.outcome.event is not None:
        return f"Predicted; the event is {design.outcome.event}"
    fitted = design.target_transform.name(design.target)
    return "Predicted" + f", as {fitted}" * (fitted != design.target)


def _as_features(column: Column, features: list[Feature], gaps: int) -> str:
    made = counted(len(features), "feature")
    if features[0].level is not None:
        return (
            made
            + f", {features[0].name}" * (len(features) == 1)
            + "; missing is a level" * bool(gaps)
        )
    if (last := features[-1].name) != column.name:
        made += f", {'up to ' * (len(features) > 1)}{last}"
    elif column.looks_like_codes:
        made += "; codes?"
    return made + f"; {gaps:,} filled with the mean" * bool(gaps)
