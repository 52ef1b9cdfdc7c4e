"""Fits on all rows: at one λ, or along a grid."""

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.arrays import Floats
from shrinklab.solvers.data import check_data
from shrinklab.solvers.families import Family
from shrinklab.solvers.grid import POINTS, default_grid
from shrinklab.solvers.inputs import InputError, MatrixLike, as_lams, as_penalty, as_ratio
from shrinklab.solvers.jobs import Job, Meter, Progress
from shrinklab.solvers.quadratic.training import wants_gram
from shrinklab.solvers.results import Fit, Path, path_from
from shrinklab.solvers.training import is_heavy, training_on


def fit(
    X: MatrixLike,
    y: ArrayLike,
    lam: float,
    l1_ratio: float = 1.0,
    *,
    family: str | Family = "gaussian",
    offset: ArrayLike | None = None,
    standardize: bool = True,
    intercept: bool = True,
    weights: ArrayLike | None = None,
    penalty_factors: ArrayLike | None = None,
) -> Fit:
    """The lasso (`l1_ratio` 1), ridge (0) or elastic net at one λ; no penalty at λ = 0.

    `family` names the loss: "gaussian", "binomial" (y is 0 or 1), "poisson", or "cox" (y has the
    columns time and event). `offset` is added to each row's linear predictor.

    NaN in X is a missing value and takes its column's mean. `weights` (one a row) and
    `penalty_factors` (one a column) mean what they mean in glmnet.
    """
    return fit_path(
        X,
        y,
        l1_ratio,
        lams=[as_penalty(lam, "λ")],
        family=family,
        offset=offset,
        standardize=standardize,
        intercept=intercept,
        weights=weights,
        penalty_factors=penalty_factors,
    ).at(0)


def fit_path(
    X: MatrixLike,
    y: ArrayLike,
    l1_ratio: float = 1.0,
    *,
    lams: ArrayLike | None = None,
    family: str | Family = "gaussian",
    offset: ArrayLike | None = None,
    standardize: bool = True,
    intercept: bool = True,
    weights: ArrayLike | None = None,
    penalty_factors: ArrayLike | None = None,
    progress: Progress | None = None,
) -> Path:
    """`fit` at each of `lams`, in descending order; by default at those of `lambda_grid`.

    `progress` is called on this thread with the share done. If it raises, the work stops.
    """
    data = check_data(X, y, standardize, intercept, weights, penalty_factors, family, offset)
    ratio, given = as_ratio(l1_ratio), None if lams is None else as_lams(lams)
    with_gram = wants_gram(data, ratio, POINTS if given is None else len(given))

    def work(meter: Meter) -> Path:
        training = training_on(data, data.rows, with_gram, meter)
        grid = (
            default_grid(training.sample, training.null_model(), ratio) if given is None else given
        )
        return path_from(training.solve(grid, ratio, meter), grid, ratio, training.sample)

    return Job(progress, threads=1, heavy=is_heavy(data)).run([work], until=1.0)[0]


def lambda_grid(
    X: MatrixLike,
    y: ArrayLike,
    l1_ratio: float = 1.0,
    *,
    count: int = POINTS,
    family: str | Family = "gaussian",
    offset: ArrayLike | None = None,
    standardize: bool = True,
    intercept: bool = True,
    weights: ArrayLike | None = None,
    penalty_factors: ArrayLike | None = None,
) -> Floats:
    """The default grid: log-spaced and descending, from the null model to nearly least squares."""
    data = check_data(X, y, standardize, intercept, weights, penalty_factors, family, offset)
    if not isinstance(count, int | np.integer) or count < 1:
        raise InputError("count must be a whole number, 1 or more.")
    training = training_on(data, data.rows, False, Meter())
    return default_grid(training.sample, training.null_model(), as_ratio(l1_ratio), count)
