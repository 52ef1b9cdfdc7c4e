"""The least-squares problem that stands for a fit of any family."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.data import check_data
from shrinklab.solvers.inputs import MatrixLike
from shrinklab.solvers.results import Fit
from shrinklab.solvers.scaling import Problem, sample_of

_LEAST_CURVATURE = 1e-10  # of the mean; a row with none could not carry its residual


def working_problem(
    X: MatrixLike,
    y: ArrayLike,
    fit: Fit,
    *,
    offset: ArrayLike | None = None,
    standardize: bool = True,
    intercept: bool = True,
    weights: ArrayLike | None = None,
    penalty_factors: ArrayLike | None = None,
) -> Problem:
    """The weighted least-squares problem that has the loss's gradient and curvature at `fit`.

    Pass the arguments that made the fit. At its λ₁ and λ₂ the answer is `fit.std_coef`. Rows are
    multiplied by the root of their curvature, and columns centred under it, which removes the
    intercept. For squared error this is `standardized`.
    """
    family = fit.family
    data = check_data(X, y, standardize, intercept, weights, penalty_factors, family, offset)
    n = len(data.y)
    sample = sample_of(data, np.arange(n))
    if family.is_quadratic:
        return sample.problem()
    eta = sample.working(sample.rows, np.ones(n)).fitted(fit.std_coef) + fit.std_intercept
    eta += 0.0 if data.offset is None else data.offset
    loss, rows, eta = family.loss_on(data.outcome, eta, data.weights)
    curvatures, residuals = np.zeros(n), np.zeros(n)
    curvatures[rows] = loss.curvatures(eta)
    curvatures[rows] += _LEAST_CURVATURE * (curvatures.sum() or 1.0) * loss.weights
    residuals[rows] = loss.residuals(eta) * np.sqrt(n / curvatures[rows])
    roots = np.sqrt(n * curvatures)
    columns = sample.working(sample.rows, roots)
    if data.intercept:
        means = columns.products(roots) / (roots @ roots)
        columns = replace(columns, centres=columns.centres + means)
    return Problem(columns, columns.fitted(fit.std_coef) + residuals, data.factors, sample.scaling)
