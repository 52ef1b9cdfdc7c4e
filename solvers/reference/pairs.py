"""Fits along any line of (λ₁, λ₂), where `fit_path` keeps their ratio fixed."""

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.arrays import Flags, Floats
from shrinklab.solvers.conversions import join_penalty
from shrinklab.solvers.fitting import fit
from shrinklab.solvers.jobs import Meter
from shrinklab.solvers.quadratic.active_set import solve_active_set
from shrinklab.solvers.quadratic.moments import Gram


def fit_pairs(X: Floats, y: Floats, l1s: ArrayLike, l2s: ArrayLike) -> tuple[Floats, Flags]:
    """One row of coefficients a pair, and whether each is certified.

    For small arrays, used as they are. Each fit starts from the one before it, so the strongest
    penalty should come first.
    """
    l1, l2 = (np.array(part, float) for part in np.broadcast_arrays(l1s, l2s))
    coefs, converged = np.zeros((len(l1), X.shape[1])), np.zeros(len(l1), bool)
    if (penalised := l1 + l2 > 0).any():
        factors = np.ones(X.shape[1])
        found = solve_active_set(
            Gram(X.T @ X / len(y), y @ X / len(y), float(y @ y) / len(y)),
            factors,
            l1[penalised],
            l2[penalised],
            Meter(),
        )
        coefs[penalised], converged[penalised] = found.coefs, found.converged
    for i in np.flatnonzero(~converged):
        alone = fit(X, y, *join_penalty(l1[i], l2[i], 1.0), standardize=False, intercept=False)
        coefs[i], converged[i] = alone.coef, alone.converged
    return coefs, converged
