"""Rows whose numbers summarise other rows, whatever they are called."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from shrinklab.datasets.columns import Column, Flags, Floats, Indices
from shrinklab.datasets.decisions import Log
from shrinklab.datasets.reading.chance import MISS, NEIGHBOURS, chance_of, decimals, tolerance_of
from shrinklab.datasets.reading.rows import lines_named
from shrinklab.datasets.reading.subtotals import find_subtotals

_CERTAIN, _DOUBTFUL = 1e-5, 2e-4
_SHEET_ROWS = 2**20  # summaries come from spreadsheets, which hold no more
_MOST_CELLS = 2**21
_MOST_COLUMNS = 12
_MOST_BELOW, _MOST_ABOVE = 12, 6
_SORTED_ROWS = 2000  # in longer tables, medians and quartiles are not looked for
_FINDINGS = {
    "subtotals": "are the sums of groups of rows",
    "summary": "are totals or statistics of the other rows",
    "after-summary": "follow a summary, and may be further statistics",
}


def without_summaries(columns: Sequence[Column], lines: Indices, log: Log) -> Flags:
    """Which rows to keep."""
    kept = np.ones(len(lines), bool)
    if not 3 < len(lines) <= _SHEET_ROWS:
        return kept
    most = min(_MOST_COLUMNS, _MOST_CELLS // len(lines))
    numeric = [c for c in columns if c.numeric and not np.isnan(c.values[:100]).all()][-most:]
    if not numeric:
        return kept
    X = np.array([column.values for column in numeric]).T
    with np.errstate(all="ignore"):
        found = _find(X, columns[:3])
    for key, (rows, chance) in found.items():
        finding = f"The numbers on {lines_named(lines[rows])} {_FINDINGS[key]}"
        kept[rows] = log.decide(key, finding, ("skip", "keep"), chance < _CERTAIN) == "keep"
    return kept


def _find(X: Floats, labels: Sequence[Column]) -> dict[str, tuple[Indices, float]]:
    found = {}
    rows = np.arange(len(X))
    digits = decimals(X[len(X) // 4 :][: min(20, len(X) // 2)]).max(axis=0)
    subtotals, chance = find_subtotals(X, digits)
    if chance < _DOUBTFUL:
        found["subtotals"] = subtotals, chance
        rows = np.delete(rows, subtotals)
        X = X[rows]
    chance, explained, others = min(_ends(X, digits), key=lambda end: end[0], default=(1, [], []))
    if chance < 0.05:
        body = np.delete(rows, explained + others)
        chance *= max(_label_chance(labels, rows[row], body) for row in explained)
    if chance < (_CERTAIN if others else _DOUBTFUL):
        found["summary"] = rows[explained], chance
        if others:
            found["after-summary"] = rows[others], 1
    return found


def _label_chance(labels: Sequence[Column], row: int, body: Indices) -> float:
    """A summary's label is blank or its own, where ordinary rows share theirs."""
    chances = []
    for column in labels:
        cell, cells = column.values[row], column.values[body]
        if np.isnan(cell):
            chances.append((1 + np.isnan(cells).sum()) / len(body))
        elif not column.numeric:
            counts = np.unique(cells, return_counts=True)[1]
            alone = (1 + np.count_nonzero(counts == 1)) / len(body)
            chances.append(MISS if cell in cells and len(counts) > 1 else alone)
    return float(min(chances, default=1))


def _ends(X: Floats, digits: Floats) -> Iterator[tuple[float, list[int], list[int]]]:
    """Ways to take rows off the ends: their chance, those that summarise the rest, the others."""
    n = len(X)
    edges = np.unique(np.r_[: min(n, _MOST_ABOVE), max(0, n - _MOST_BELOW) : n])
    tolerances = dict(zip(edges.tolist(), tolerance_of(X[edges], digits), strict=True))
    centre = np.nan_to_num(X[n // 2])
    core = _moments(X[_MOST_ABOVE : max(0, n - _MOST_BELOW)], centre)
    cuts = [(above, below) for above in (0, 1) for below in range(_MOST_BELOW + 1)][1:]
    for above, below in cuts + [(above, 0) for above in range(2, _MOST_ABOVE + 1)]:
        if len(body := X[above : max(0, n - below)]) < 3:
            continue
        rest = _moments(X[edges[(edges >= above) & (edges < n - below)]], centre)
        statistics = _statistics(core, rest, centre, body)
        rows = [*range(above), *range(n - below, n)]
        tolerance = np.array([tolerances[row] for row in rows])
        slack = np.ones_like(statistics)
        slack[0] += np.sqrt(len(body)) * (digits > 0)  # a sum of numbers that were rounded since
        hits = abs(X[rows, None] - statistics) <= tolerance[:, None] * slack
        hits[:, 0] |= hits[:, 1] & hits[:, 0].any(axis=1)[:, None]  # totals may hold an average
        filled = (~np.isnan(X[rows])).sum(axis=1)
        explained = 2 * hits.sum(axis=2).max(axis=1) >= filled
        # A summary stands next to what it summarises, and nothing unknown stands above the data.
        if not explained[: above + 1].all() or not (filled * explained).any():
            continue
        chances = {}  # by statistic, as a second row of the same is no further evidence
        for i in np.flatnonzero(explained & (filled > 0)):
            best = int(hits[i].sum(axis=1).argmax())
            beside = body[:NEIGHBOURS] if i < above else body[-NEIGHBOURS:]
            chance = chance_of(X[rows[i]], hits[i, best], tolerance[i] * slack[best], body, beside)
            chances[best] = chance
        # Taking off a real row must not pay, even where it happens to match.
        chance = math.prod(chances.values()) * 20.0 ** (np.count_nonzero(filled) - 1)
        if min(chances) > 1:  # neither sum nor mean, but one of many rarer statistics
            if above:
                continue
            chance *= len(statistics) if len(chances) == 1 else 1
        others = [row for row, known in zip(rows, explained, strict=True) if not known]
        yield chance, [row for row in rows if row not in others], others


def _moments(X: Floats, centre: Floats) -> Floats:
    shifted = X - centre
    missing = np.isnan(shifted)
    shifted[missing] = 0
    sums = [
        len(X) - missing.sum(axis=0),
        shifted.sum(axis=0),
        np.einsum("ij,ij->j", shifted, shifted),
    ]
    ends = [np.fmin.reduce(X, initial=np.inf), np.fmax.reduce(X, initial=-np.inf)]
    return np.array(sums + ends)


def _statistics(core: Floats, rest: Floats, centre: Floats, body: Floats) -> Floats:
    """A row a statistic, with the sum first and the mean second."""
    count, total, squares = core[:3] + rest[:3]
    low, high = np.minimum(core[3], rest[3]), np.maximum(core[4], rest[4])
    mean, variance = centre + total / count, (squares - total**2 / count) / (count - 1)
    sds = np.sqrt([variance, variance * (1 - 1 / count)])
    spreads = [*sds, *sds**2, *sds / np.sqrt(count), *100 * sds / mean]
    statistics = [mean * count, mean, *spreads, low, high, high - low, count]
    if len(body) <= _SORTED_ROWS:
        places = np.outer([0.5, 0.25, 0.75], np.maximum(count - 1, 0))
        ordered = np.sort(body, axis=0)
        below, above = (
            np.take_along_axis(ordered, f(places).astype(int), 0) for f in (np.floor, np.ceil)
        )
        statistics += [*(below + places % 1 * (above - below))]
    return np.array(statistics)
