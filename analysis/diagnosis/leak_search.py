"""Finds predictors from which a number can be read off, despite noise and a few bad cells."""

import math
from dataclasses import dataclass, replace

import numpy as np

from shrinklab.datasets.encoding import Matrix, dense
from shrinklab.solvers.arrays import Floats, Indices

MOST_TERMS = 30
MOST_LEAKS = 3
# The share of the target's variance that a leak leaves unexplained. Any good model is a weighted
# sum, so that must be all but exact. One column, or the plain parts of a total, need not be.
EXACT = 5e-5
CLOSE = 1e-2
# This share of the rows, those that fit worst, may be wrong.
BAD_ROWS = 0.02
# A search through many columns finds good fits by luck; this much luck is ruled out.
LUCK = 1e-6
SEARCHED_ROWS = 1000
SEARCHED_CELLS = 4_000_000
RANKED_COLUMNS = 20


@dataclass(frozen=True)
class Leak:
    """y ≈ constant + Σ slopes·features; or, without slopes, y rises or falls with one feature."""

    features: tuple[int, ...]
    slopes: tuple[float, ...] = ()
    constant: float = 0.0
    product: bool = False  # the sum is of logs


@dataclass(frozen=True)
class _Regression:
    slopes: Floats
    constant: float = 0.0
    unexplained: float = 1.0  # share of the target's variance
    rows: int = 0
    bad: int = 0
    plain: bool = False  # one term, or each added or subtracted whole

    @property
    def leaks(self) -> bool:
        return self.unexplained <= (CLOSE if self.plain else EXACT)


def find_leaks(X: Matrix, y: Floats) -> list[Leak]:
    """Searches a sample of the rows, and confirms on all that have the columns in question."""
    leaks = _sums(X, y)
    rows = sampled_rows(*X.shape)
    sample = dense(X[rows])
    positive = np.flatnonzero(np.fmin.reduce(sample, axis=0) > 0)
    if leaks or y.min() <= 0 or not 2 <= len(positive) <= SEARCHED_ROWS:
        return leaks
    found = _sums(np.log(sample[:, positive]), np.log(y[rows]))
    return [
        replace(leak, features=tuple(positive[[*leak.features]].tolist()), product=True)
        for leak in found
        if leak.slopes and np.allclose(np.abs(leak.slopes), 1, atol=0.05)
    ]


def sampled_rows(rows: int, columns: int) -> Indices:
    most = min(SEARCHED_ROWS, max(100, SEARCHED_CELLS // columns))
    return np.random.default_rng(0).choice(rows, min(rows, most), replace=False)


def _sums(X: Matrix, y: Floats) -> list[Leak]:
    rows = sampled_rows(*X.shape)
    sample, target = dense(X[rows]), y[rows]
    columns, direction = unit_columns(sample), unit_columns(target[:, None])[:, 0]
    leaks: list[Leak] = []
    while len(leaks) < MOST_LEAKS:
        suspects = _forward_search(sample, target, columns, direction)
        leak = _linear_leak(X, y, suspects) or _monotone_leak(X, y, direction @ columns)
        if leak is None:
            break
        leaks.append(leak)
        columns[:, leak.features] = 0.0
    return leaks


def unit_columns(X: Floats) -> Floats:
    """Centred and of length 1, with 0 for a missing cell and wild cells pulled in."""
    absent = np.isnan(X)
    columns = np.clip(X, *_fences(X))
    columns[absent] = 0.0
    columns -= columns.sum(axis=0) / np.maximum(len(X) - absent.sum(axis=0), 1)
    columns[absent] = 0.0
    lengths = np.sqrt(np.einsum("ij,ij->j", columns, columns))
    columns /= np.where(lengths > 0, lengths, 1.0)
    return columns


def _fences(X: Floats) -> tuple[Floats, Floats]:
    """Each column's usual range, widened by half. A column of nearly one value has none."""
    ordered, present = np.sort(X, axis=0), np.count_nonzero(~np.isnan(X), axis=0)
    bad, places = _bad_rows(present), np.arange(X.shape[1])
    low, high = ordered[bad, places], ordered[present - 1 - bad, places]
    room = np.where(high > low, (high - low) / 2, np.inf)
    return np.nan_to_num(low) - room, np.nan_to_num(high) + room


def _bad_rows(rows: Indices | int) -> Indices:
    return np.asarray(np.ceil(BAD_ROWS * np.asarray(rows)) * (np.asarray(rows) >= 25), np.intp)


def _forward_search(X: Floats, y: Floats, columns: Floats, residual: Floats) -> list[int]:
    """Add the column that helps most until the fit leaks, then drop all it can do without."""
    basis = np.empty((0, len(y)))
    unspanned = np.ones(columns.shape[1])
    chosen: list[int] = []
    for _ in range(min(MOST_TERMS, len(y) // 2)):
        gains = (residual @ columns) ** 2 / np.where(unspanned > 1e-10, unspanned, np.inf)
        if not gains.any():
            break
        chosen.append(int(gains.argmax()))
        direction = columns[:, chosen[-1]] - (basis @ columns[:, chosen[-1]]) @ basis
        direction /= np.linalg.norm(direction)
        basis = np.vstack([basis, direction])
        residual = residual - direction * (direction @ residual)
        unspanned -= (direction @ columns) ** 2
        if (fit := _regress(X, y, chosen)).leaks:
            for feature in chosen[::-1]:
                fewer = [other for other in chosen if other != feature]
                simpler = _regress(X, y, fewer)
                if simpler.leaks and simpler.unexplained <= max(EXACT, 2 * fit.unexplained):
                    chosen = fewer
            return sorted(chosen)
    return []


def _complete(X: Matrix, y: Floats, features: list[int]) -> tuple[Floats, Floats]:
    part = dense(X[:, features])
    present = ~np.isnan(part).any(axis=1)
    return part[present], y[present]


def _regress(X: Matrix, y: Floats, features: list[int]) -> _Regression:
    """Least trimmed squares, from a start that leaves out the rows with wild cells."""
    part, target = _complete(X, y, features)
    rows, bad = len(target), int(_bad_rows(len(target)))
    if not features or rows - bad - len(features) < 3:
        return _Regression(np.empty(0))
    both = np.column_stack([part, target])
    low, high = _fences(both)
    good = np.flatnonzero(((both >= low) & (both <= high)).all(axis=1))
    for _ in range(3 if bad else 1):
        centre, scales = both[good].mean(axis=0), np.ptp(both[good], axis=0)
        scales[scales == 0] = 1.0
        scaled = (both - centre) / scales
        slopes = np.linalg.lstsq(scaled[good, :-1], scaled[good, -1])[0]
        misses = (scaled[:, -1] - scaled[:, :-1] @ slopes) ** 2
        good = np.argpartition(misses, rows - bad - 1)[: rows - bad]
    spreads = scaled[good].std(axis=0)
    if not spreads[-1]:
        return _Regression(np.empty(0))
    matters = np.abs(slopes) * spreads[:-1] > 0.03 * spreads[-1]
    slopes *= scales[-1] / scales[:-1]
    plain = len(features) == 1 or np.allclose(np.abs(slopes[matters]), 1, atol=0.02)
    unexplained = float(misses[good].mean() / spreads[-1] ** 2)
    return _Regression(
        slopes, float(centre[-1] - centre[:-1] @ slopes), unexplained, rows, bad, plain
    )


def _linear_leak(X: Matrix, y: Floats, features: list[int]) -> Leak | None:
    """Both the whole sum and its weakest term must explain more than luck could."""
    if not features or not (fit := _regress(X, y, features)).leaks:
        return None
    columns, terms = X.shape[1], len(features)
    rows = slice(None, None, max(1, len(y) // SEARCHED_ROWS))
    without_one = min(
        _regress(X[rows], y[rows], features[:i] + features[i + 1 :]).unexplained
        for i in range(terms)
    )
    if not (
        _beyond_luck(fit, 1.0, _log_choices(columns, terms))
        and _beyond_luck(fit, without_one, math.log(columns))
    ):
        return None
    constant = float(fit.constant) if abs(fit.constant) > 3e-2 * y.std() else 0.0
    return Leak(tuple(features), tuple(fit.slopes.tolist()), constant)


def _beyond_luck(fit: _Regression, before: float, log_tries: float) -> bool:
    """A random direction leaves less than a share s with a chance of about s^(spare/2)."""
    spare = fit.rows - fit.bad - len(fit.slopes) - 1
    log_tries += _log_choices(fit.rows, fit.bad)
    return fit.unexplained <= before * math.exp((math.log(LUCK) - log_tries) * 2 / spare)


def _log_choices(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def _monotone_leak(X: Matrix, y: Floats, closeness: Floats) -> Leak | None:
    """The target in another form, such as its logarithm or its rank."""
    closest = np.argsort(-np.abs(closeness))[:RANKED_COLUMNS]
    for feature in closest[np.abs(closeness[closest]) > 0.3].tolist():
        steps = max(1, len(y) // SEARCHED_ROWS), 1
        if all(_same_order(*_complete(X[::step], y[::step], [feature])) for step in steps):
            return Leak((feature,))
    return None


def _same_order(column: Floats, y: Floats) -> bool:
    if min(len(np.unique(column)), len(np.unique(y))) < 20:
        return False
    return _regress(ranks(column[:, 0])[:, None], ranks(y), [0]).leaks


def ranks(values: Floats) -> Floats:
    """From 0; equal values share their mean rank."""
    _, place, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - (counts + 1) / 2)[place])
