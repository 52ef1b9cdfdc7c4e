"""Lasso and elastic net without all of XᵀX: solve on a few features, then check the rest.

Each round solves a stretch of the path on the selected features and those nearest to entering,
and keeps the points up to the first one that some other feature would have changed.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from shrinklab.solvers.arrays import Floats, Indices
from shrinklab.solvers.jobs import Meter
from shrinklab.solvers.products import padded, product
from shrinklab.solvers.quadratic.active_set import solve_active_set
from shrinklab.solvers.quadratic.dual_newton import solve_dual
from shrinklab.solvers.quadratic.moments import Gram
from shrinklab.solvers.quadratic.rows import solve_on_rows
from shrinklab.solvers.quadratic.screen import Screen
from shrinklab.solvers.results import Solution, join
from shrinklab.solvers.scaling import Sample

_SPARE = 100  # candidates beside the selected features, and up to one more for each of those
_SPAN = 0.34  # a stretch runs down to this share of its first λ₁,
_REACH = 0.7  # or on to this share of the largest correlation that is left out
_POINTS = 16  # that are checked at the cost of one; a stretch has at most twice as many
_MOST_FEATURES = 0.7  # share of all, beyond which the rest of the path is solved on all
_LARGEST_SECOND_TRY = 3000  # features


class Stretch(NamedTuple):
    """Some points of a path, solved on a working set."""

    solution: Solution
    residuals: Floats  # a column a point; mean products with the sample's are the correlations
    magnitudes: Floats  # as `magnitude`


# From features, their coefficients and residual at the start, and each λ₁ and λ₂.
StretchSolver = Callable[[Indices, Floats, Floats, Floats, Floats], Stretch]


def solve_working_set(
    sample: Sample,
    screen: Screen,
    solver: StretchSolver,
    ratios: Floats,
    l1s: Floats,
    l2s: Floats,
    asked: Indices,
    meter: Meter,
) -> Solution:
    """Solve at each (λ₁, λ₂). `ratios`, of correlation to threshold, ranks the first candidates.

    Only the points in `asked` are certified; the others merely lead up to them.
    """
    factors = sample.data.factors
    coef, residual = np.zeros(len(factors)), sample.target
    kept = np.flatnonzero((factors == 0) & (sample.x_norms > 0))
    usable = np.flatnonzero(sample.x_norms > 0)
    parts: list[Solution] = []
    done, level = 0, 1.0  # the λ₁ that a ratio of 1 stands for
    while done < len(l1s):
        meter.check()
        features, runner_up = _with_candidates(kept, ratios)
        lowest = min(_SPAN * l1s[done], _REACH * runner_up * level)
        points = int(np.count_nonzero(l1s[done : done + 2 * _POINTS] >= lowest))
        whole = points - (done + points - len(l1s)) % _POINTS  # leaves no short stretch for the end
        end = done + (whole if whole > 0 else points)
        if len(features) > _MOST_FEATURES * len(usable):
            features, end = usable, len(l1s)
        l1, l2 = l1s[done:end], l2s[done:end]
        if features is usable:
            rest = solver(features, coef[features], residual, l1, l2).solution
            return join([*parts, _selected(rest, features, len(l1))])
        with meter.paused():
            stretch = solver(features, coef[features], residual, l1, l2)
        part, residuals, magnitudes = stretch
        passed, ratios = screen.check(residuals, l1, magnitudes, features)

        level = l1[-1] if passed == len(l1) else np.inf
        if passed < len(l1):
            passed = min(int(asked[np.searchsorted(asked, done + passed)]), end) - done
        resume = min(passed, len(l1) - 1)
        coef[features], residual = part.coefs[resume], residuals[:, resume].copy()
        if passed:
            parts.append(_selected(part, features, passed))
            kept = features[(part.coefs[resume] != 0) | (factors[features] == 0)]
        else:
            kept = features  # the set only grows until it passes, so the rounds end
        done += passed
        meter.advance(passed)
    return join(parts)


def least_squares_stretch(
    sample: Sample,
    meter: Meter,
    features: Indices,
    coef: Floats,
    residual: Floats,
    l1s: Floats,
    l2s: Floats,
) -> Stretch:
    stored = sample.columns(features, out=padded(len(sample.rows), len(features)))
    X = stored[:, : len(features)]
    part = _solve_stretch(sample, features, stored, l1s, l2s, coef, residual, meter)
    residuals = sample.target[:, None] - product(X, part.coefs.T)
    magnitudes = sample.y_norm + np.abs(part.coefs) @ sample.x_norms[features]
    return Stretch(part, residuals, magnitudes)


def _solve_stretch(
    sample: Sample,
    features: Indices,
    stored: Floats,
    l1s: Floats,
    l2s: Floats,
    coef: Floats,
    residual: Floats,
    meter: Meter,
) -> Solution:
    """Solve from `coef`, in the space of features or that of rows, whichever is smaller."""
    factors, X = sample.data.factors[features], stored[:, : len(features)]
    if l2s[-1] > 0 and np.count_nonzero(coef) > max(1.5 * len(X), 100):
        dual = partial(
            solve_dual, l1s=l1s, l2s=l2s, meter=meter, l1_factors=np.sqrt(factors), start=residual
        )
        solution = solve_on_rows(sample, features, X, l1s, l2s, dual)
        # XXᵀ loses the small columns beside huge ones; XᵀX does not, where there is room for it.
        if solution.converged.all() or len(features) > _LARGEST_SECOND_TRY:
            return solution
    return solve_active_set(
        Gram.of(stored, len(features), sample.target), factors, l1s, l2s, meter, coef
    )


def _with_candidates(kept: Indices, ratios: Floats) -> tuple[Indices, float]:
    """The kept features and the others nearest to entering; and a bound on the rest's."""
    ratios[kept] = 0.0
    near = int(np.count_nonzero(ratios > _REACH))
    count = min(_SPARE + min(len(kept), near), len(ratios))
    best = np.argpartition(ratios, -count)[-count:]
    features = np.sort(np.concatenate((kept, best[ratios[best] > 0])))
    return features, max(float(ratios[best[0]]), 1e-300)


def _selected(part: Solution, features: Indices, count: int) -> Solution:
    """The first points of a stretch, on the features that they use."""
    first = part.take(np.arange(count))
    used = first.coefs.any(axis=0)
    return replace(first, features=features[used], coefs=first.coefs[:, used])
