"""The objective, its minimum in one coordinate, and the certificate that an answer is optimal."""

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.arrays import Flags, Floats
from shrinklab.solvers.inputs import as_matrix, as_vector
from shrinklab.solvers.jit import lean_kernel
from shrinklab.solvers.lanes import Lanes, absolute, filled, load, maximum, where

TOLERANCE = 1e-7  # of λ₁
ROUNDING = 2e-13  # of the terms that cancel in a correlation: about 1,000 units in the last place
AIM = 0.1  # share of the allowance that solvers aim for, so that anyone's recheck agrees


@lean_kernel
def soft_threshold(z: float, t: float) -> float:
    """Move z towards 0 by t, and stop at 0."""
    if z > t:
        return z - t
    if z < -t:
        return z + t
    return 0.0


@lean_kernel
def coordinate_update(z: float, mean_square: float, l1: float, l2: float) -> float:
    """The best value of one coefficient with all others held.

    z is the column's mean product with the partial residual, which leaves this column out.
    """
    curvature = mean_square + l2
    return soft_threshold(z, l1) / curvature if curvature > 0 else 0.0


@lean_kernel
def violation(correlation: Lanes, coef: Lanes, l1: Lanes, l2: Lanes) -> Lanes:
    """How far a feature's correlation with the residual is from what optimality (KKT) asks."""
    if_selected = absolute(correlation - l2 * coef - where(coef > 0, l1, 0 - l1))
    return where(coef == 0, maximum(0.0, absolute(correlation) - l1), if_selected)


@lean_kernel
def magnitude(coef: Floats, x_norms: Floats, y_norm: float) -> Lanes:
    """The size of the terms that cancel in the residual, which sets its rounding error."""
    size = filled(coef, y_norm)
    for j in range(len(x_norms)):
        size += absolute(load(coef, j)) * x_norms[j]
    return size


@lean_kernel
def worst_violation(
    correlations: Floats,
    coef: Floats,
    l1: Lanes,
    l2: Lanes,
    factors: Floats,
    x_norms: Floats,
    y_norm: float,
) -> Lanes:
    """The largest violation as a share of its allowance: at most 1 in a certified answer.

    A feature is allowed TOLERANCE·λ₁ or, where that is more, the rounding error of its
    correlation. The norms are root mean squares. It serves one answer, or one in each lane.
    """
    total = size = magnitude(coef, x_norms, y_norm)
    worst = filled(coef, 0)
    for j in range(len(x_norms)):
        miss = violation(load(correlations, j), load(coef, j), l1 * factors[j], l2 * factors[j])
        allowed = maximum(TOLERANCE * l1, ROUNDING * size * x_norms[j])
        worst, total = maximum(miss / allowed, worst), total + miss
    return where(total < np.inf, worst, np.inf)


@lean_kernel
def _certify_each(
    correlations: Floats,
    coefs: Floats,
    l1s: Floats,
    l2s: Floats,
    factors: Floats,
    x_norms: Floats,
    y_norm: float,
    out: Flags,
) -> None:
    for i in range(len(out)):
        worst = worst_violation(correlations[i], coefs[i], l1s[i], l2s[i], factors, x_norms, y_norm)
        out[i] = worst <= 1


def certify(
    correlations: Floats,
    coefs: Floats,
    l1s: Floats,
    l2s: Floats,
    factors: Floats,
    x_norms: Floats,
    y_norm: float,
) -> Flags:
    """Whether each row of `coefs` is optimal, given its row of correlations with the residual."""
    out = np.empty(len(coefs), np.bool_)
    correlations, coefs = np.ascontiguousarray(correlations), np.ascontiguousarray(coefs)
    _certify_each(correlations, coefs, l1s, l2s, factors, x_norms, y_norm, out)
    return out


def _residual(
    X: ArrayLike, y: ArrayLike, coef: ArrayLike, factors: ArrayLike | None
) -> tuple[Floats, Floats, Floats, Floats]:
    matrix = as_matrix(X)
    n, p = matrix.shape
    beta = as_vector(coef, "coef", p, "columns")
    weights = np.ones(p) if factors is None else as_vector(factors, "factors", p, "columns")
    return matrix, as_vector(y, "y", n, "rows") - matrix @ beta, beta, weights


def objective(
    X: ArrayLike,
    y: ArrayLike,
    coef: ArrayLike,
    l1: float,
    l2: float,
    factors: ArrayLike | None = None,
) -> float:
    """‖y − Xβ‖²/2n + Σ factors[j]·(λ₁|β[j]| + λ₂β[j]²/2), on the arrays as they are."""
    _, residual, beta, weights = _residual(X, y, coef, factors)
    return float(np.mean(residual**2) / 2 + weights @ (l1 * np.abs(beta) + l2 / 2 * beta**2))


def kkt_violations(
    X: ArrayLike,
    y: ArrayLike,
    coef: ArrayLike,
    l1: float,
    l2: float,
    factors: ArrayLike | None = None,
) -> Floats:
    """Each feature's distance from optimality, in the units of λ₁; all 0 at the minimum."""
    matrix, residual, beta, weights = _residual(X, y, coef, factors)
    correlations = residual @ matrix / len(residual)
    terms = zip(correlations, beta, l1 * weights, l2 * weights, strict=True)
    return np.array([violation(*term) for term in terms])
