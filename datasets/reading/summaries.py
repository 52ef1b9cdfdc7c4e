"""Rows whose numbers summarise other rows, whatever they are called.

A row is judged by how unlikely it is that an ordinary row would match so well.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from shrinklab.datasets.columns import Column, Flags, Floats, Indices
from shrinklab.datasets.decisions import Log
from shrinklab.datasets.reading.rows import lines_named

_CERTAIN, _DOUBTFUL = 1e-5, 2e-4
_SHEET_ROWS = 2**20  # summaries come from spreadsheets, which hold no more
_MOST_CELLS = 2**21
_MOST_COLUMNS = 12
_MOST_BELOW, _MOST_ABOVE = 12, 6
_SORTED_ROWS = 2000  # in longer tables, medians and quartiles are not looked for
_LONGEST_GROUP = 20_000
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
    digits = _decimals(X[len(X) // 4 :][: min(20, len(X) // 2)]).max(axis=0)
    subtotals, chance = _subtotals(X, digits)
    if chance < _DOUBTFUL:
        found["subtotals"] = subtotals, chance
        rows = np.delete(rows, subtotals)
        X = X[rows]
    chance, explained, others = min(_ends(X, digits), key=lambda end: end[0], default=(1, [], []))
    if chance < 0.05:
        chance *= min(_rarity(column, rows[row]) for column in labels for row in explained)
    if chance < (_CERTAIN if others else _DOUBTFUL):
        found["summary"] = rows[explained], chance
        if others:
            found["after-summary"] = rows[others], 1
    return found


def _rarity(column: Column, row: int) -> float:
    """The share of cells that are as unusual as this one: blank, or a level of their own."""
    if np.isnan(column.values[row]):
        return column.missing / len(column.values)
    if column.numeric:
        return 1
    counts = np.bincount(column.present.astype(np.intp))
    alone = counts[int(column.values[row])] == 1
    return np.count_nonzero(counts == 1) / len(column.values) if alone else 1


def _decimals(values: Floats) -> Floats:
    """How many decimals each number needs; nine for all that need more."""
    scaled = np.nan_to_num(values)[..., None] * 10.0 ** np.arange(9)
    return np.asarray((abs(scaled - np.rint(scaled)) > 1e-12 * abs(scaled)).sum(axis=-1), float)


def _tolerance(rows: Floats, digits: Floats) -> Floats:
    """Half of the last place that is written."""
    return np.asarray(0.51 * 10 ** -np.maximum(_decimals(rows), digits) + 1e-12 * abs(rows))


def _chance(row: Floats, hits: Flags, tolerance: Floats, body: Floats) -> float:
    """How likely an ordinary row is to match in the columns `hits`."""
    body = body[:: 1 + len(body) // 5000]
    near = abs(body - row) <= tolerance
    filled = ~np.isnan(row)
    if near[:, filled].all(axis=1).any() and filled.sum() > 1:
        return 1  # it is a copy of another row
    mean = np.nansum(body, axis=0) / (~np.isnan(body)).sum(axis=0)
    spread = np.sqrt(np.nansum((body - mean) ** 2, axis=0) / len(body))
    density = tolerance / np.maximum(spread, abs(row - mean))
    outside = ~((body >= row).any(axis=0) & (body <= row).any(axis=0))
    chances = np.maximum(near.mean(axis=0), density / np.where(outside, len(body), 1))
    telling = hits & (chances <= 0.2)
    return min(1.0, float(chances[telling].prod()) * 30.0 ** np.count_nonzero(filled & ~hits))


def _ends(X: Floats, digits: Floats) -> Iterator[tuple[float, list[int], list[int]]]:
    """Ways to take rows off the ends: their chance, those that summarise the rest, the others."""
    n = len(X)
    edges = np.unique(np.r_[: min(n, _MOST_ABOVE), max(0, n - _MOST_BELOW) : n])
    tolerances = dict(zip(edges.tolist(), _tolerance(X[edges], digits), strict=True))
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
        chance = 1.0
        for i in np.flatnonzero(explained & (filled > 0)):
            best = int(hits[i].sum(axis=1).argmax())
            # Taking off a real row must not pay, even where it happens to match.
            chance *= 20 * _chance(X[rows[i]], hits[i, best], tolerance[i] * slack[best], body)
        others = [row for row, known in zip(rows, explained, strict=True) if not known]
        yield chance / 20 * 20 ** len(others), [row for row in rows if row not in others], others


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


def _subtotals(X: Floats, digits: Floats) -> tuple[Indices, float]:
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
    enough = len(telling) >= max(2, len(totals) / 2) and start >= len(X) - _MOST_BELOW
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
            chance = _chance(
                run[size], hits[size - 1], np.maximum(tolerance, 0.5 * (digits == 0)), run[:size]
            )
            if size > 1 and size * chance < 0.1:  # each row of the run had that chance
                return start + int(size), size * chance
    return None
