"""The lasso's penalty on an absolute loss (Wang, Li and Jiang 2007), for small problems."""

import numpy as np

from shrinklab.solvers.arrays import Floats
from shrinklab.solvers.inputs import InputError


def fit_absolute_loss(X: Floats, y: Floats, l1: float) -> tuple[Floats, float]:
    """The coefficients and intercept that minimise mean|y − b0 − Xβ| + λ₁‖β‖₁."""
    from scipy.optimize import linprog  # slow to import, and seldom needed

    n, p = X.shape
    # A linear program: each of β, b0 and the residuals is a difference of two positive parts.
    parts, prices = np.c_[X, np.ones(n), np.eye(n)], np.r_[np.full(p, l1), 0, np.full(n, 1 / n)]
    answer = linprog(np.r_[prices, prices], A_eq=np.c_[parts, -parts], b_eq=y)
    if answer.x is None or not answer.success:
        raise InputError(f"The absolute loss could not be minimised: {answer.message}")
    positive, negative = answer.x.reshape(2, -1)
    signed = positive - negative
    return signed[:p], float(signed[p])
