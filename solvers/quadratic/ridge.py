"""Ridge in closed form, β = (XᵀX/n + λ₂I)⁻¹Xᵀy/n, from one decomposition for the whole path.

The decomposition is A = QTQᵀ with T tridiagonal, built by Lanczos's method from the right-hand
side. Each λ₂ then costs one tridiagonal solve, and Q stops growing once they are all exact to
rounding: mostly long before the full size that an eigendecomposition would need.
"""

import math

import numpy as np

from shrinklab.solvers.arrays import Floats, Indices, dot, subtract_multiple
from shrinklab.solvers.jit import lean_kernel
from shrinklab.solvers.jobs import Meter, is_stopped
from shrinklab.solvers.optimality import ROUNDING, certify
from shrinklab.solvers.products import cross_products, holding, padded
from shrinklab.solvers.quadratic.active_set import solve_active_set
from shrinklab.solvers.quadratic.moments import Gram
from shrinklab.solvers.results import Solution
from shrinklab.solvers.scaling import Sample

_COLUMNS_AT_ONCE = 250


@lean_kernel
def _tridiagonalise(
    matrix: Floats, least_shift: float, basis: Floats, bands: Floats, counters: Floats
) -> int:
    """Grow `basis` from its unit first row. T's diagonal and off-diagonal go to `bands`."""
    pivot, residual, size = 1.0, 1.0, 0
    while size < len(matrix) and residual > 2e-15 and not is_stopped(counters):
        last, new = basis[size], basis[size + 1]
        for j in range(len(matrix)):
            new[j] = dot(matrix[j], last)
        bands[0, size] = dot(new, last)
        before = bands[1, size - 1] if size else 0.0
        # The two large components first; then all of them, or rounding would undo orthogonality.
        subtract_multiple(new, bands[0, size], last)
        subtract_multiple(new, before, basis[max(size - 1, 0)])
        for i in range(size + 1):
            subtract_multiple(new, dot(new, basis[i]), basis[i])
        length = bands[1, size] = math.sqrt(dot(new, new))
        # The relative residual at the least shift, which is the last to converge.
        pivot = bands[0, size] + least_shift - before * before / pivot
        residual *= length / abs(pivot)
        size += 1
        if length <= 1e-15 * (abs(bands[0, size - 1]) + before):
            break
        for j in range(len(new)):
            new[j] /= length
    return size


@lean_kernel
def _solve_tridiagonal(bands: Floats, shifts: Floats, pivots: Floats, out: Floats) -> None:
    """Solve (T + shift·I)x = e₁ for every shift, one column of `out` each."""
    size = len(out)
    for i in range(size - 1, -1, -1):
        for k in range(len(shifts)):
            below = bands[1, i] ** 2 / pivots[i + 1, k] if i + 1 < size else 0.0
            pivots[i, k] = bands[0, i] + shifts[k] - below
    for i in range(size):
        for k in range(len(shifts)):
            out[i, k] = (-bands[1, i - 1] * out[i - 1, k] if i else 1.0) / pivots[i, k]


def _solve_shifted(matrix: Floats, vector: Floats, shifts: Floats, meter: Meter) -> Floats:
    """(matrix + shift·I)⁻¹·vector for each of the descending shifts, one row each."""
    dimension, length = len(vector), float(np.linalg.norm(vector))
    if length == 0:
        return np.zeros((len(shifts), dimension))
    basis, bands = np.empty((dimension + 1, dimension)), np.empty((2, dimension))
    basis[0] = vector / length
    size = _tridiagonalise(matrix, shifts[-1], basis, bands, meter.counters)
    meter.check()
    pivots, weights = np.empty((size, len(shifts))), np.empty((size, len(shifts)))
    _solve_tridiagonal(bands, shifts, pivots, weights)
    return length * weights.T @ basis[:size]


def ridge_from_gram(gram: Gram, factors: Floats, l2s: Floats, meter: Meter) -> Solution:
    """Ridge through XᵀX, for data with more rows than columns."""
    zeros, norms = np.zeros(len(l2s)), gram.x_norms
    if factors.all():
        roots = np.sqrt(factors)
        matrix = gram.xx if (factors == 1).all() else gram.xx / np.outer(roots, roots)
        with np.errstate(all="ignore"):
            coefs = _solve_shifted(matrix, gram.xy / roots, l2s, meter) / roots
            correlations = gram.xy - coefs @ gram.xx
        converged = certify(correlations, coefs, zeros, l2s, factors, norms, gram.y_norm)
        if converged.all():
            errors = gram.yy - np.einsum("kj,kj->k", coefs, gram.xy + correlations)
            return Solution(np.arange(len(norms)), coefs, converged, np.maximum(errors, 0.0))
    # Unpenalised columns, or columns of wildly different sizes, need a Cholesky factor.
    return solve_active_set(gram, factors, zeros, l2s, meter)


def ridge_from_rows(X: Floats, y: Floats, l2s: Floats, meter: Meter) -> Floats:
    """Coefficients through XXᵀ, for wide data: β = Xᵀ(XXᵀ/n + λ₂I)⁻¹y/n."""
    return _solve_shifted(X @ X.T / len(y), y / len(y), l2s, meter) @ X


def _row_products(sample: Sample, rows: Indices, roots: Floats) -> Floats:
    """XXᵀ, padded, from a few columns at a time."""
    p = len(sample.x_norms)
    room, total = padded(_COLUMNS_AT_ONCE, len(rows)), None
    for start in range(0, p, len(room)):
        features = np.arange(start, min(start + len(room), p))
        room[: len(features), : len(rows)] = sample.transform(rows, roots, features).T
        total = cross_products(room[: len(features)], total, keep=start > 0)
    assert total is not None
    return total


def wide_ridge_errors(
    sample: Sample, validation: Indices, l2s: Floats, meter: Meter
) -> tuple[Floats, Floats] | None:
    """A fold's training and validation errors from XXᵀ alone; None unless that certifies them.

    With β = Xᵀa/n, no violation exceeds its column's norm times that of y − (XXᵀ/n + λ₂I)a.
    """
    data, n, y = sample.data, len(sample.rows), sample.target
    rows, weights = np.concatenate((sample.rows, validation)), data.weights[validation]
    roots = np.concatenate((sample.root_weights, np.sqrt(weights / weights.sum())))
    products = _row_products(sample, rows, roots)[:n, : len(rows)] / n
    own = np.ascontiguousarray(products[:, :n])
    with np.errstate(all="ignore"):
        duals = _solve_shifted(own, y, l2s, meter)
        residuals = roots * (data.y[rows] - sample.scaling.y_mean) - duals @ products
        misses = np.linalg.norm(residuals[:, :n] - l2s[:, None] * duals, axis=1)
        rounding = np.finfo(np.float64).eps * own.trace() * np.linalg.norm(duals, axis=1)
    if not (misses + rounding <= ROUNDING * np.linalg.norm(y)).all():
        return None
    return np.mean(residuals[:, :n] ** 2, axis=1), np.sum(residuals[:, n:] ** 2, axis=1)


def ridge_from_row_space(X: Floats, y: Floats, l2s: Floats, meter: Meter) -> Floats:
    """As `ridge_from_rows`: slower, but accurate where XXᵀ loses the small columns or λ₂."""
    order = np.argsort(-np.linalg.norm(X, axis=0))  # QR is accurate with the largest rows first
    basis, triangle = np.linalg.qr(X.T[order])
    gram = Gram.of(holding(triangle.T), len(triangle), y)
    reduced = solve_active_set(gram, np.ones(len(triangle)), np.zeros(len(l2s)), l2s, meter)
    coefs: Floats = reduced.coefs @ basis[np.argsort(order)].T
    return coefs
