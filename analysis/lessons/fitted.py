"""The values that a lesson's scrubber stops at, and a study's fits at each of them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.analysis import progress
from shrinklab.analysis.cache import cached
from shrinklab.analysis.study import Analysis, Study
from shrinklab.solvers import Fit, fit_path, split_penalty
from shrinklab.solvers.arrays import Flags, Floats, Indices

Stops = tuple[float, ...]

SOURCES = {"example": "Example", "data": "My data"}
_CLOSE = [0.97, 0.98, 0.99, 0.995, 0.999]
CORRELATIONS = [*(-c for c in _CLOSE[::-1]), *(k / 20 for k in range(-19, 20)), *_CLOSE]


def stops(grid: ArrayLike, current: float, most: int = 125) -> Stops:
    """About `most` values of `grid`, its ends among them, and `current`; ascending."""
    values = np.asarray(grid, float).tolist()
    stride = -(-len(values) // most)
    return tuple(sorted({*values[::stride], values[-1], current}))


def rounded(values: ArrayLike, digits: int = 3) -> Floats:
    """Values that a link or a readout can give in full."""
    return np.unique([float(f"{value:.{digits}g}") for value in np.ravel(values)])


@dataclass(frozen=True)
class Fitted:
    """One row a λ, ascending. Coefficients are on the scale of `Study.problem`."""

    fingerprint: Hashable
    l1_ratio: float
    lams: Floats
    l1: Floats
    l2: Floats
    coefs: Floats
    converged: Flags
    minimum_norm: Flags
    fits: Sequence[Fit]


def fitted_at(study: Study, l1_ratio: float, lams: Stops) -> Fitted:
    if l1_ratio == study.spec.l1_ratio:
        fits = [study.fit_at(lam) for lam in lams]
    else:
        X, y, report = study.design.X, study.design.y, progress.task("Fitting another penalty")
        path = fit_path(X, y, l1_ratio, lams=lams, progress=report, **study.options)
        fits = [path.at(index) for index in reversed(range(len(lams)))]
    unit = split_penalty(1.0, l1_ratio, study.problem.scaling.y_scale)
    l1, l2 = np.outer(unit, lams)
    return Fitted(
        (study.fingerprint, l1_ratio, lams),
        l1_ratio,
        np.array(lams),
        l1,
        l2,
        np.array([fit.std_coef for fit in fits]),
        np.array([fit.converged for fit in fits]),
        np.array([fit.minimum_norm for fit in fits]),
        fits,
    )


def correlations(study: Study, fitted: Fitted, features: Indices) -> Floats:
    """(λ, feature): minus the slope of the real loss at each fit.

    With `Study.problem`'s curvature it makes a least-squares problem whose minimum is that fit.
    """
    design, problem = study.design, study.problem
    chosen, rows = problem.columns.take(features), len(design.y)
    if study.quadratic:
        products = problem.columns.products(chosen.dense().T)
        return np.asarray((chosen.products(problem.y) - fitted.coefs @ products.T) / rows)
    weights = np.ones(rows) if design.weights is None else design.weights
    shares = weights / weights.sum() / chosen.roots
    etas = (fit.linear_predictor(design.X, design.offset) for fit in fitted.fits)
    residuals = (study.family.residuals(design.y, eta, design.weights) for eta in etas)
    return np.array([chosen.products(shares * residual) for residual in residuals])


def stand_in_note(study: Study) -> str:
    """For a lesson about squared error."""
    if study.quadratic:
        return ""
    return (
        f"A weighted least-squares problem stands in for the {study.terms.model}; its minimum is "
        "the real fit."
    )


def strengths(study: Study) -> Floats:
    """In proportion to each feature's |correlation| with the target; −1 if it is constant."""
    columns, y = study.problem.columns, study.problem.y
    sizes = np.sqrt(np.maximum(columns.squares(), 0))
    return np.where(sizes > 0, np.abs(columns.products(y)) / np.where(sizes > 0, sizes, 1), -1)


def strong_and_weak(study: Study) -> tuple[str, str]:
    """The feature most correlated with the target, and one that tends to reach zero well before."""
    sizes = strengths(study)
    ranked = np.argsort(-sizes, kind="stable")[: np.clip(np.count_nonzero(sizes >= 0), 2, 5)]
    return study.design.names[ranked[0]], study.design.names[ranked[-1]]


def fits_near(analysis: Analysis, l1_ratio: float, most: int) -> Fitted:
    """The data at about `most` values of λ, the analysis's own among them."""
    study = analysis.study
    return cached(fitted_at, study, l1_ratio, stops(study.path.lams, analysis.lam, most))


def feature_pair(
    names: Sequence[str], across: str | None, up: str | None, suggested: tuple[str, str]
) -> tuple[str, ...]:
    """Two different features, those asked for where they exist; or the only one there is."""
    first = across if across and across in names else suggested[0]
    if len(names) == 1:
        return (first,)
    return first, up if up and up in names and up != first else suggested[first != suggested[1]]
