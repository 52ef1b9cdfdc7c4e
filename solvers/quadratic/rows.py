"""Runs the solvers that work on rows, not on XᵀX, and certifies what they return."""

from collections.abc import Callable

import numpy as np

from shrinklab.solvers.arrays import Floats, Indices
from shrinklab.solvers.optimality import certify
from shrinklab.solvers.products import product
from shrinklab.solvers.quadratic.least_squares import thin_svd
from shrinklab.solvers.results import Solution
from shrinklab.solvers.scaling import Sample


class Unpenalised:
    """The span of the columns whose penalty factor is 0, to project out (Frisch–Waugh–Lovell)."""

    def __init__(self, columns: Floats) -> None:
        lengths = np.linalg.norm(columns, axis=0)
        lengths = np.where(lengths > 0, lengths, np.inf)
        self.basis, values, right = thin_svd(columns / lengths)
        self._inverse = right / values[:, None] / lengths
        self.rank = len(values)

    def removed_from(self, values: Floats) -> Floats:
        """What these columns cannot explain of a vector, or of each column of a matrix."""
        return values - self.basis @ (self.basis.T @ values) if self.rank else values

    def coefs(self, residuals: Floats) -> Floats:
        """Their least-squares coefficients for each row of `residuals`."""
        return residuals @ self.basis @ self._inverse


def without_factors(
    X: Floats, y: Floats, factors: Floats, solver: Callable[[Floats, Floats], Floats]
) -> Floats:
    """The coefficients from a `solver` for which λ₂ must weigh on all columns alike.

    Each column is divided by the root of its factor, and the unpenalised ones are projected out.
    """
    if (factors == 1).all():
        return solver(X, y)
    free, roots = Unpenalised(X[:, factors == 0]), np.sqrt(factors)
    roots[factors == 0] = np.inf
    coefs: Floats = solver(free.removed_from(X / roots), free.removed_from(y)) / roots
    coefs[:, factors == 0] = free.coefs(y - coefs @ X.T)
    return coefs


def solve_on_rows(
    sample: Sample,
    features: Indices,
    X: Floats,
    l1s: Floats,
    l2s: Floats,
    solver: Callable[[Floats, Floats], Floats],
) -> Solution:
    """Solve `without_factors` on these features, whose working columns are X, and certify."""
    y, factors = sample.target, sample.data.factors[features]
    with np.errstate(all="ignore"):
        coefs = without_factors(X, y, factors, solver)
        residuals = y[:, None] - product(X, coefs.T)
        correlations = product(X.T, residuals / len(y)).T
    norms = sample.x_norms[features]
    converged = certify(correlations, coefs, l1s, l2s, factors, norms, sample.y_norm)
    return Solution(features, coefs, converged, np.mean(residuals**2, axis=0))
