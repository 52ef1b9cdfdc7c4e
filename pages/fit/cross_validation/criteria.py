"""AIC and BIC along the path, as in Zou, Hastie and Tibshirani (2007)."""

from dataclasses import dataclass

import numpy as np

from shrinklab.analysis.off_grid import fit_along, path_through
from shrinklab.analysis.study import Study
from shrinklab.datasets import DataError
from shrinklab.solvers import Path, Problem
from shrinklab.solvers.arrays import Floats

ROWS_AT_ONCE = 8192
_INSTEAD = "Cross-validation needs no such estimate."


@dataclass(frozen=True)
class Criteria:
    """Deviance + price·df. For a number the deviance is RSS/σ², with σ² from least squares."""

    path: Path
    freedom: Floats
    scores: dict[str, Floats]  # by name
    best: dict[str, int]  # the point of `path` that each prefers among those of the grid


def information_criteria(study: Study, extra_lam: float | None = None) -> Criteria:
    """Raises DataError where σ² cannot be estimated."""
    design, path = study.design, path_through(study, extra_lam)
    weights = np.ones(len(design.y)) if design.weights is None else design.weights
    if (weights != np.rint(weights)).any():
        weights = weights / weights.mean()
    n = float(weights.sum())  # whole weights count as repeated rows
    if study.quadratic:
        misfit = n * _mean_squares(study.problem, path) / _noise_variance(study, n)
    else:
        linear = path.linear_predictor(design.X, design.offset).T
        misfit = n * np.array(
            [study.family.deviance(design.y, each, design.weights) for each in linear]
        )
    # A partial likelihood grows with its events, not its rows (Volinsky and Raftery 2000).
    size = n if design.outcome.time is None else float(weights @ design.y[:, 1])
    freedom = study.freedom(path)
    scores = {"AIC": misfit + 2 * freedom, "BIC": misfit + np.log(size) * freedom}
    on_grid = np.isin(path.lams, study.path.lams)
    best = {name: int(np.where(on_grid, score, np.inf).argmin()) for name, score in scores.items()}
    return Criteria(path, freedom, scores, best)


def _noise_variance(study: Study, n: float) -> float:
    problem, (rows, features) = study.problem, study.design.X.shape
    if features + study.spec.intercept >= rows:
        raise DataError(
            "AIC and BIC are not defined here. They need the noise variance of least squares, "
            f"which {rows:,} rows cannot give for {features:,} features. {_INSTEAD}"
        )
    full = fit_along(study, [0.0])
    least = _mean_squares(problem, full)[0]
    if least <= 1e-20 * np.mean(problem.y**2):
        raise DataError(
            "AIC and BIC are not defined here. They divide by the noise variance, and least "
            f"squares fits these data exactly. {_INSTEAD}"
        )
    return float(n * least / (n - study.freedom(full)[0] - study.spec.intercept))


def _mean_squares(problem: Problem, path: Path) -> Floats:
    total = np.zeros(len(path.lams))
    for start in range(0, len(problem.y), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        fitted = problem.columns.of_rows(rows).fitted(path.std_coefs)
        total += np.sum((problem.y[rows] - fitted) ** 2, axis=1)
    return total / len(problem.y)
