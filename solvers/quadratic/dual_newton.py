"""Elastic net with many more selected features than rows, by Newton's method on the residual.

Given the residual r, optimality fixes β(r) = soft_threshold(Xᵀr/n, λ₁)/λ₂. What is left is n
equations, r = y − Xβ(r): the gradient of a convex, piecewise quadratic function. Nothing larger
than n × n is ever factored. (Semismooth Newton; Li, Sun and Toh 2018.)
"""

import numpy as np

from shrinklab.solvers.arrays import Floats, dot
from shrinklab.solvers.jit import lean_kernel
from shrinklab.solvers.jobs import Meter
from shrinklab.solvers.optimality import AIM, ROUNDING, TOLERANCE, soft_threshold


def solve_dual(
    X: Floats,
    y: Floats,
    l1s: Floats,
    l2s: Floats,
    meter: Meter,
    *,
    l1_factors: Floats,
    start: Floats,
) -> Floats:
    """Coefficients at each (λ₁, λ₂), from the residual `start`. Only λ₁ has factors here."""
    n, p = X.shape
    coefs, residual, earlier = np.empty((len(l1s), p)), start, start
    signs, outer = np.zeros(p), np.zeros((n, n))  # XXᵀ/n over the columns that have a sign
    longest = np.sqrt(np.einsum("ij,ij->j", X, X).max() / n)
    for k, (l1, l2) in enumerate(zip(l1s, l2s, strict=True)):
        reach = (l1s[k - 1] - l1) / (l1s[k - 2] - l1s[k - 1] or np.inf) if k >= 2 else 0.0
        residual, earlier = residual + min(reach, 2.0) * (residual - earlier), residual
        correlations, thresholds = residual @ X / n, l1 * l1_factors
        # No violation exceeds the root mean square of the mismatch times the column's.
        enough = AIM * max(TOLERANCE * l1 / longest, ROUNDING * np.sqrt(np.mean(y**2)))
        last_miss = np.inf
        for _ in range(100 + 2 * n):
            meter.check()
            coefs[k] = (correlations - np.clip(correlations, -thresholds, thresholds)) / l2
            mismatch = y - X @ coefs[k] - residual
            miss, new_signs = np.sqrt(np.mean(mismatch**2)), np.sign(coefs[k])
            if not miss > enough or (miss > last_miss / 2 and (new_signs == signs).all()):
                break
            entered, signs = np.abs(new_signs) - np.abs(signs), new_signs
            for change in (1, -1):
                columns = X.take(np.flatnonzero(entered == change), axis=1)
                outer += columns @ columns.T * (change / n)
            hessian = outer / l2
            hessian.flat[:: n + 1] += max(1.0, 1e-15 * hessian.trace())  # 1, unless rounded away
            step = np.linalg.solve(hessian, mismatch)
            shift = step @ X / n
            length = _line_search(correlations, shift, thresholds, l2 / n, step, mismatch)
            residual = residual + length * step
            correlations += length * shift
            last_miss = miss if length == 1 else np.inf
    return coefs


@lean_kernel
def _line_search(
    correlations: Floats,
    shift: Floats,
    thresholds: Floats,
    scale: float,
    step: Floats,
    mismatch: Floats,
) -> float:
    """A length, at most 1, that ends near the minimum along the step."""
    descent, low, high, length = dot(step, mismatch), 0.0, 1.0, 1.0
    for _ in range(60):
        slope = length * dot(step, step) - descent
        for j in range(len(shift)):
            here = soft_threshold(correlations[j], thresholds[j])
            there = soft_threshold(correlations[j] + length * shift[j], thresholds[j])
            slope += shift[j] * (there - here) * (1 / scale)
        if slope > 0.1 * descent:
            high = length
        elif slope < -0.1 * descent and length < 1:
            low = length
        else:
            break
        length = (low + high) / 2
    return length
