"""Runs the solvers that work on rows, not on XᵀX, and certifies what they return."""

from collections.abc import Callable

import numpy as np

from shrinklab.solvers.arrays import Floats, Indices
from shrinklab.solvers.optimality import certify
from shrinklab.solvers.quadratic.unpenalised import Unpenalised
from shrinklab.solvers.results import Solution
from shrinklab.solvers.scaling import Sample


def solve_on_rows(
    sample: Sample,
    features: Indices,
    X: Floats,
    l1s: Floats,
    l2s: Floats,
    solver: Callable[[Floats, Floats], Floats],
) -> Solution:
    """Solve on these features, whose working columns are X.

    `solver` sees a problem in which λ₂ weighs on all columns alike: each is divided by the root
    of its factor, and the unpenalised ones are projected out and left as zeros.
    """
    y, factors = sample.target, sample.data.factors[features]
    with np.errstate(all="ignore"):
        if (factors == 1).all():
            coefs = solver(X, y)
        else:
            free, roots = Unpenalised(X[:, factors == 0]), np.sqrt(factors)
            roots[factors == 0] = np.inf
            coefs = solver(free.removed_from(X / roots), free.removed_from(y)) / roots
            coefs[:, factors == 0] = free.coefs(y - coefs @ X.T)
        residuals = y - coefs @ X.T
        correlations = residuals / len(y) @ X
    norms = sample.x_norms[features]
    converged = certify(correlations, coefs, l1s, l2s, factors, norms, sample.y_norm)
    return Solution(features, coefs, converged, np.mean(residuals**2, axis=1))
