"""Leave-one-out ridge from one decomposition, by the formula eᵢ / (1 − hᵢᵢ) (Allen 1974).

The formula holds only where leaving a row out changes nothing but the rows: no column's scale, no
value that fills a gap, and the same λ₂ for the sum of squares in every fold.
"""

import numpy as np

from shrinklab.solvers.arrays import Floats
from shrinklab.solvers.data import Data
from shrinklab.solvers.products import cross_products, holding, product
from shrinklab.solvers.scaling import Sample

_LARGEST_ERROR = 1e-9  # from rounding, as a share of a residual


def formula_holds(data: Data, l1_ratio: float) -> bool:
    if l1_ratio > 0 or data.standardize or data.is_sparse or not data.family.is_quadratic:
        return False
    alike = np.ptp(data.weights[data.rows]) == 0 and data.factors.all()
    return bool(alike and len(data.rows) > 2 and not np.isnan(data.X.sum()))


def leave_one_out_errors(sample: Sample, l2s: Floats) -> tuple[Floats, Floats] | None:
    """Each row's fold's training and validation errors, unless rounding could spoil them."""
    X, y, n = sample.columns(), sample.target, len(sample.rows)
    X /= np.sqrt(sample.data.factors)
    side = min(X.shape)
    values, vectors = np.linalg.eigh(cross_products(holding(X if side < n else X.T))[:side, :side])
    values = np.maximum(values, 0.0)
    # The hat matrix is scores·diag(shrinkage)·scoresᵀ, plus 1/n for an intercept.
    scores = product(X, vectors) if side < n else vectors * np.sqrt(values)
    with np.errstate(all="ignore"):
        shrinkage, mean_share = 1 / np.add.outer(values, (n - 1) * l2s), sample.data.intercept / n
        squares = scores**2
        residuals = y[:, None] - product(scores, shrinkage * (y @ scores)[:, None])
        unexplained = 1 - mean_share - product(squares, shrinkage)
        amplification = values[-1] * shrinkage.max() + 1 / np.abs(unexplained).min()
    if not amplification * np.finfo(np.float64).eps < _LARGEST_ERROR:
        return None
    misses = residuals / unexplained
    # Without row i, the residuals are those of all rows plus its miss times column i of the hat.
    overlaps = product(scores, shrinkage * product(scores.T, residuals))
    lengths = mean_share + product(squares, values[:, None] * shrinkage**2)
    totals = (residuals**2).sum(axis=0) + misses * (2 * overlaps + misses * (lengths - 1))
    return np.maximum(totals, 0.0) / (n - 1), misses**2
