"""Finds predictors from which the target can be read off."""

import math
from dataclasses import dataclass

import numpy as np

from shrinklab.solvers.arrays import Floats

MOST_TERMS = 30
MOST_LEAKS = 3
# The share of the target's variance that rounding the cells could leave unexplained.
ROUNDING = 1e-5
# A search through many columns finds good fits by luck; this much luck is ruled out.
LUCK = 1e-6
SEARCHED_ROWS = 1000
SEARCHED_CELLS = 4_000_000
RANKED_COLUMNS = 20


@dataclass(frozen=True)
class Leak:
    """y = constant + Σ slopes·features; or, without slopes, y rises or falls with one feature."""

    features: tuple[int, ...]
    slopes: tuple[float, ...] = ()
    constant: float = 0.0


@dataclass(frozen=True)
class _Regression:
    slopes: Floats
    constant: float
    unexplained: float  # share of the target's variance
    spare: int  # residual degrees of freedom


def find_leaks(X: Floats, y: Floats) -> list[Leak]:
    """Searches a sample of the rows, and confirms on all that have the columns in question."""
    most = min(SEARCHED_ROWS, max(100, SEARCHED_CELLS // X.shape[1]))
    rows = np.random.default_rng(0).choice(len(y), min(len(y), most), replace=False)
    sample, target = X[rows], y[rows]
    columns = _unit_columns(sample)
    leaks: list[Leak] = []
    while len(leaks) < MOST_LEAKS:
        suspects = _forward_search(sample, target, columns)
        leak = _linear_leak(X, y, suspects) or _monotone_leak(X, y, columns, target)
        if leak is None:
            break
        leaks.append(leak)
        columns[:, leak.features] = 0.0
    return leaks


def _unit_columns(X: Floats) -> Floats:
    """Centred and of length 1, with 0 for a missing cell."""
    absent = np.isnan(X)
    columns = np.where(absent, 0.0, X)
    columns -= columns.sum(axis=0) / np.maximum(len(X) - absent.sum(axis=0), 1)
    columns[absent] = 0.0
    lengths = np.sqrt(np.einsum("ij,ij->j", columns, columns))
    columns /= np.where(lengths > 0, lengths, 1.0)
    return columns


def _forward_search(X: Floats, y: Floats, columns: Floats) -> list[int]:
    """Add the column that helps most until the fit is exact, then drop all it can do without."""
    residual = y - y.mean()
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
        if _regress(X, y, chosen).unexplained <= ROUNDING:
            for feature in chosen[::-1]:
                fewer = [other for other in chosen if other != feature]
                chosen = fewer if _regress(X, y, fewer).unexplained <= ROUNDING else chosen
            return sorted(chosen)
    return []


def _complete(X: Floats, y: Floats, features: list[int]) -> tuple[Floats, Floats]:
    part = X[:, features]
    present = ~np.isnan(part).any(axis=1)
    return part[present], y[present]


def _regress(X: Floats, y: Floats, features: list[int]) -> _Regression:
    part, target = _complete(X, y, features)
    spare = len(target) - len(features) - 1
    if not features or spare < 2 or np.ptp(target) == 0:
        return _Regression(np.empty(0), 0.0, 1.0, spare)
    centred, scales = target - target.mean(), np.ptp(part, axis=0)
    scales[scales == 0] = 1.0
    scaled = (part - part.mean(axis=0)) / scales
    slopes = np.linalg.lstsq(scaled, centred)[0]
    unexplained = np.sum((centred - scaled @ slopes) ** 2) / (centred @ centred)
    slopes /= scales
    intercept = float(target.mean() - part.mean(axis=0) @ slopes)
    return _Regression(slopes, intercept, float(unexplained), spare)


def _linear_leak(X: Floats, y: Floats, features: list[int]) -> Leak | None:
    """Both the whole sum and its weakest term must explain more than luck could."""
    if not features or (fit := _regress(X, y, features)).unexplained > ROUNDING:
        return None
    columns, terms = X.shape[1], len(features)
    rows = slice(None, None, max(1, len(y) // SEARCHED_ROWS))
    without_one = min(
        _regress(X[rows], y[rows], features[:i] + features[i + 1 :]).unexplained
        for i in range(terms)
    )
    for before, tries in ((1.0, math.comb(columns, terms)), (without_one, columns)):
        # A random direction leaves less than a share s with a chance of about s^(spare/2).
        if fit.unexplained > before * math.exp((math.log(LUCK) - math.log(tries)) * 2 / fit.spare):
            return None
    constant = float(fit.constant) if abs(fit.constant) > 1e-2 * y.std() else 0.0
    return Leak(tuple(features), tuple(fit.slopes.tolist()), constant)


def _monotone_leak(X: Floats, y: Floats, columns: Floats, target: Floats) -> Leak | None:
    """The target in another form, such as its logarithm or its rank."""
    closeness = np.abs((target - target.mean()) @ columns)
    closest = np.argsort(-closeness)[:RANKED_COLUMNS]
    for feature in closest[closeness[closest] > 0].tolist():
        for step in (max(1, len(y) // SEARCHED_ROWS), 1):
            if not _same_order(*_complete(X[::step], y[::step], [feature])):
                break
        else:
            return Leak((feature,))
    return None


def _same_order(column: Floats, y: Floats) -> bool:
    x = column[:, 0]
    if min(len(np.unique(x)), len(np.unique(y))) < 20:
        return False
    return any((np.diff(side[np.lexsort((side, y))]) >= 0).all() for side in (x, -x))
