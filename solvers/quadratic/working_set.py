"""Lasso and elastic net without all of XᵀX: solve on a few features, then check the rest.

Each round solves a stretch of the path on the selected features and those nearest to entering,
and keeps the points up to the first one that some other feature would have changed.
"""

from functools import partial

import numpy as np

from shrinklab.solvers.arrays import Floats, Indices
from shrinklab.solvers.jobs import Meter
from shrinklab.solvers.quadratic.active_set import solve_active_set
from shrinklab.solvers.quadratic.dual_newton import solve_dual
from shrinklab.solvers.quadratic.moments import Gram
from shrinklab.solvers.quadratic.rows import solve_on_rows
from shrinklab.solvers.quadratic.screen import Screen
from shrinklab.solvers.results import Solution, join
from shrinklab.solvers.scaling import Sample

_SPARE = 100  # candidates beside the selected features, and up to one more for each of those
_SPAN = 0.4  # a stretch runs down to this share of its first λ₁,
_REACH = 0.7  # or on to this share of the largest correlation that is left out
_LARGEST_SECOND_TRY = 3000  # features


def solve_working_set(
    sample: Sample,
    screen: Screen,
    pressure: Floats,
    l1s: Floats,
    l2s: Floats,
    asked: Indices,
    meter: Meter,
) -> Solution:
    """Solve at each (λ₁, λ₂). `pressure` ranks the features as candidates at the start.

    Only the points in `asked` are certified; the others merely lead up to them.
    """
    factors, n = sample.data.factors, len(sample.rows)
    coef, residual = np.zeros(len(factors)), sample.target
    kept = free = np.flatnonzero((factors == 0) & (sample.x_norms > 0))
    parts: list[Solution] = []
    done, level = 0, 1.0  # the λ₁ that a pressure of 1 stands for
    while done < len(l1s):
        meter.check()
        features, runner_up = _with_candidates(kept, pressure)
        lowest = min(_SPAN * l1s[done], _REACH * runner_up * level)
        end = done + int(np.count_nonzero(l1s[done : done + 32] >= lowest))
        l1, l2, X = l1s[done:end], l2s[done:end], sample.columns(features)
        with meter.paused():
            part = _solve_stretch(sample, features, X, l1, l2, coef[features], residual, meter)
        residuals = sample.target - part.coefs @ X.T
        magnitudes = sample.y_norm + np.abs(part.coefs) @ sample.x_norms[features]
        passed, pressure = screen.check(residuals, l1, magnitudes, features)

        level = l1[-1] if passed == len(l1) else np.inf
        if passed < len(l1):
            passed = min(int(asked[np.searchsorted(asked, done + passed)]), end) - done
        resume = min(passed, len(l1) - 1)
        coef[features], residual = part.coefs[resume], residuals[resume]
        if passed:
            parts.append(_selected(part, features, passed))
            # A selected feature presses with 1; the others in the set compete as candidates.
            correlations = np.abs(residuals[-1] @ X) / (n * l1[-1])
            pressure[features] = correlations / np.where(factors[features], factors[features], 1)
            kept = np.union1d(free, features[part.coefs[resume] != 0])
        else:
            kept = features  # the set only grows until it passes, so the rounds end
        done += passed
        meter.advance(passed)
    return join(parts)


def _solve_stretch(
    sample: Sample,
    features: Indices,
    X: Floats,
    l1s: Floats,
    l2s: Floats,
    coef: Floats,
    residual: Floats,
    meter: Meter,
) -> Solution:
    """Solve from `coef`, in the space of features or that of rows, whichever is smaller."""
    factors = sample.data.factors[features]
    if l2s[-1] > 0 and np.count_nonzero(coef) > max(1.5 * len(X), 100):
        dual = partial(
            solve_dual, l1s=l1s, l2s=l2s, meter=meter, l1_factors=np.sqrt(factors), start=residual
        )
        solution = solve_on_rows(sample, features, X, l1s, l2s, dual)
        # XXᵀ loses the small columns beside huge ones; XᵀX does not, where there is room for it.
        if solution.converged.all() or len(features) > _LARGEST_SECOND_TRY:
            return solution
    return solve_active_set(Gram.of(X, sample.target), factors, l1s, l2s, meter, coef)


def _with_candidates(kept: Indices, pressure: Floats) -> tuple[Indices, float]:
    """The kept features and the others under most pressure; and a bound on the rest's."""
    pressure[kept] = 0.0
    pressing = int(np.count_nonzero(pressure > _REACH))
    count = min(_SPARE + min(len(kept), pressing), len(pressure))
    best = np.argpartition(pressure, -count)[-count:]
    return np.union1d(kept, best[pressure[best] > 0]), max(float(pressure[best[0]]), 1e-300)


def _selected(part: Solution, features: Indices, count: int) -> Solution:
    """The first points of a stretch, on the features that they use."""
    coefs = part.coefs[:count]
    used = coefs.any(axis=0)
    return Solution(features[used], coefs[:, used], part.converged[:count], part.errors[:count])
