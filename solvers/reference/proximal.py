"""Gradient methods for the elastic net, to set beside coordinate descent.

All start from 0 and take X as `columns`, one contiguous row a feature. A sweep is one gradient,
which costs what a sweep of coordinate descent does: O(np).
"""

import math

import numpy as np

from shrinklab.solvers.arrays import Floats, dot, subtract_multiple
from shrinklab.solvers.jit import kernel
from shrinklab.solvers.optimality import soft_threshold


def safe_step(X: Floats, l2: float) -> float:
    """1/L, where L is the greatest curvature of the objective's smooth part."""
    return float(1 / (np.linalg.norm(X, 2) ** 2 / len(X) + l2))


@kernel
def _gradient(columns: Floats, y: Floats, coef: Floats, l2: float, out: Floats) -> None:
    """Of the smooth part: λ₂β − Xᵀ(y − Xβ)/n."""
    residual = y.copy()
    for j in range(len(coef)):
        if coef[j] != 0:
            subtract_multiple(residual, coef[j], columns[j])
    for j in range(len(coef)):
        out[j] = l2 * coef[j] - dot(columns[j], residual) / len(y)


@kernel
def subgradient_descent(
    columns: Floats, y: Floats, l1: float, l2: float, step: float, sweeps: int
) -> Floats:
    """Treat sign(β) as the slope of |β|. The steps must fade, or it would never settle."""
    coef, gradient = np.zeros(len(columns)), np.empty(len(columns))
    for sweep in range(1, sweeps + 1):
        _gradient(columns, y, coef, l2, gradient)
        for j in range(len(coef)):
            coef[j] -= step / math.sqrt(sweep) * (gradient[j] + l1 * np.sign(coef[j]))
    return coef


@kernel
def ista(columns: Floats, y: Floats, l1: float, l2: float, step: float, sweeps: int) -> Floats:
    """A gradient step on the smooth part, then the soft threshold (Daubechies et al. 2004)."""
    coef, gradient = np.zeros(len(columns)), np.empty(len(columns))
    for _ in range(sweeps):
        _gradient(columns, y, coef, l2, gradient)
        for j in range(len(coef)):
            coef[j] = soft_threshold(coef[j] - step * gradient[j], step * l1)
    return coef


@kernel
def fista(columns: Floats, y: Floats, l1: float, l2: float, step: float, sweeps: int) -> Floats:
    """ISTA's step, taken from a point further along the last move (Beck and Teboulle 2009)."""
    p, t = len(columns), 1.0
    coef, ahead, gradient = np.zeros(p), np.zeros(p), np.empty(p)
    for _ in range(sweeps):
        _gradient(columns, y, ahead, l2, gradient)
        next_t = (1 + math.sqrt(1 + 4 * t * t)) / 2
        for j in range(p):
            new = soft_threshold(ahead[j] - step * gradient[j], step * l1)
            ahead[j] = new + (t - 1) / next_t * (new - coef[j])
            coef[j] = new
        t = next_t
    return coef
