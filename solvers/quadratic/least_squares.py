"""λ = 0: least squares, and the shortest answer where there are many."""

import numpy as np
from scipy.linalg import cho_solve

from shrinklab.solvers.arrays import Floats, Indices
from shrinklab.solvers.optimality import certify
from shrinklab.solvers.quadratic.moments import Gram
from shrinklab.solvers.results import Solution
from shrinklab.solvers.scaling import Sample
from shrinklab.solvers.working_columns import WorkingColumns, pivoted_cholesky

_WELL_CONDITIONED = 1e-5  # least ratio of eigenvalues at which XᵀX keeps 10 digits
_CLEARLY_THERE = 1e-7  # and 8, which is worth sparing a dense copy


def thin_svd(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """The singular value decomposition without the directions that are rounding error."""
    left, values, right = np.linalg.svd(matrix, full_matrices=False)
    cutoff = max(1e-13, 2e-16 * max(matrix.shape)) * values.max(initial=0.0)
    rank = int(np.count_nonzero(values > cutoff))
    return left[:, :rank], values[:rank], right[:rank]


def solve_least_squares(sample: Sample, gram: Gram | None) -> Solution:
    # Rank is judged on columns of equal length, so that units cannot hide a column.
    features = np.flatnonzero(sample.x_norms)
    norms = sample.x_norms[features]
    if gram is not None and len(features):
        xx, xy = gram.xx[np.ix_(features, features)], gram.xy[features]
        values, vectors = np.linalg.eigh(xx / np.outer(norms, norms))
        if values[0] > _WELL_CONDITIONED * values[-1]:
            coef = vectors @ (xy / norms @ vectors / values) / norms
            correlations = xy - xx @ coef
            error = max(gram.yy - float(coef @ (xy + correlations)), 0.0)
            return _certified(sample, coef, correlations, error, unique=True)
    y, columns = sample.target, sample.working(sample.rows, sample.root_weights, features)
    if (quick := _interpolating(sample, columns, features)) and quick.converged.all():
        return quick
    right, scores = _from_sparse(columns, norms, y) or _from_rows(sample, features)
    coef, unique = scores @ right / norms, len(scores) == len(features)
    if not unique and len(scores) and not np.allclose(norms, norms[0], rtol=1e-12, atol=0):
        order = np.argsort(-norms)  # QR is accurate on graded rows when the largest come first
        basis, triangle = np.linalg.qr((right * norms).T[order])
        coef[order] = basis @ np.linalg.solve(triangle.T, scores)
    return _certified_on_rows(sample, columns, coef, unique)


def _interpolating(sample: Sample, columns: WorkingColumns, features: Indices) -> Solution | None:
    """Xᵀ(XXᵀ)⁻¹y, where there are more columns than rows and the rows are well conditioned."""
    y, roots = sample.target, sample.root_weights
    if len(features) <= len(y):
        return None
    X = columns.dense()
    products = X @ X.T
    if sample.data.intercept:  # put back the direction that centring took out
        products += np.outer(roots, roots * products.trace() / len(y) ** 2)
    upper, order = pivoted_cholesky(products, _WELL_CONDITIONED * products.diagonal().max())
    if len(upper) < len(y):
        return None
    shares = np.empty(len(y))
    shares[order] = cho_solve((upper, False), y[order])
    return _certified_on_rows(sample, columns, shares @ X, unique=False)


def _certified_on_rows(
    sample: Sample, columns: WorkingColumns, coef: Floats, unique: bool
) -> Solution:
    residual = sample.target - columns.fitted(coef)
    correlations = columns.products(residual) / len(residual)
    return _certified(sample, coef, correlations, float(np.mean(residual**2)), unique)


def _from_rows(sample: Sample, features: Indices) -> tuple[Floats, Floats]:
    """The right singular vectors of the unit columns, and the answer along each."""
    X, y = sample.columns(features, unit=True), sample.target
    if sample.data.intercept:  # what rounding left of the means would pass for a direction
        X -= np.outer(sample.root_weights, sample.root_weights @ X / len(y))
    left, values, right = thin_svd(X)
    return right, y @ left / values


def _from_sparse(columns: WorkingColumns, norms: Floats, y: Floats) -> tuple[Floats, Floats] | None:
    """The same from XᵀX, if each direction is clearly there or, on the rows, clearly not."""
    if isinstance(columns.stored, np.ndarray) or not 0 < len(norms) <= 2 * len(y):
        return None
    values, vectors = np.linalg.eigh(columns.gram() / np.outer(norms, norms))
    there = values > _CLEARLY_THERE * values[-1]
    for block in map(columns.of_rows, columns.in_blocks()):
        if np.abs(block.fitted(vectors[:, ~there].T / norms)).max(initial=0.0) > 1e-7:
            return None
    right = vectors[:, there].T
    return right, right @ (columns.products(y) / norms) / values[there]


def _certified(
    sample: Sample, coef: Floats, correlations: Floats, error: float, unique: bool
) -> Solution:
    features, zero = np.flatnonzero(sample.x_norms), np.zeros(1)
    norms = sample.x_norms[features]
    converged = certify(
        correlations[None], coef[None], zero, zero, np.ones(len(coef)), norms, sample.y_norm
    )
    return Solution(features, coef[None], converged, np.array([error]), not unique)
