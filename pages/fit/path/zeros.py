"""Why a coefficient is zero: the account of one feature's correlation with the residual."""

from dataclasses import dataclass

import numpy as np

from shrinklab.analysis.model import empty_model
from shrinklab.analysis.study import Study
from shrinklab.solvers import Path
from shrinklab.solvers.arrays import Floats, Indices


@dataclass(frozen=True)
class Account:
    """On the working scale, one row a λ: `left = signal − taken.sum(axis=1) − rest`.

    The coefficient is 0 exactly where |left| ≤ threshold. Signs are turned so that `signal` ≥ 0.
    """

    signal: float  # xⱼᵀy/n
    others: Indices  # the other features that are ever selected
    taken: Floats  # (xⱼᵀxₖ/n)·βₖ for each of them
    left: Floats  # xⱼᵀr/n, where r is what the others leave of y
    threshold: Floats
    rest: Floats  # 0 for squared error; otherwise what the loss's changing curvature adds


def account_for(study: Study, path: Path, feature: int) -> Account:
    others = np.setdiff1d(np.flatnonzero(path.std_coefs.any(axis=0)), [feature])
    shares = _of_squared_error if study.quadratic else _of_any_loss
    signal, taken, left = shares(study, path, feature, others)
    sign, threshold = (
        np.copysign(1, signal),
        path.lams * path.l1_ratio * study.problem.factors[feature],
    )
    rest = sign * (signal - taken.sum(axis=1) - left)
    return Account(abs(signal), others, sign * taken, sign * left, threshold, rest)


def _of_squared_error(
    study: Study, path: Path, feature: int, others: Indices
) -> tuple[float, Floats, Floats]:
    problem = study.problem
    column = problem.columns.take(np.array([feature])).dense()[:, 0] / len(problem.y)
    signal = float(column @ problem.y)
    taken = problem.columns.products(column)[others] * path.std_coefs[:, others]
    return signal, taken, signal - taken.sum(axis=1)


def _of_any_loss(
    study: Study, path: Path, feature: int, others: Indices
) -> tuple[float, Floats, Floats]:
    """What is left is exact: the loss's slope, with the feature's own part put back.

    The shares weigh each row by its curvature, half way between the empty model and this one.
    """
    design, family, weights = study.design, study.family, _shares_of_rows(study)
    Z = study.problem.columns.take(np.r_[feature, others])  # its rows are multiplied by `roots`
    x, empty = (
        Z.take(np.zeros(1, np.intp)).dense()[:, 0] / Z.roots,
        (design.y, empty_model(study), design.weights),
    )
    centred = study.spec.intercept or not family.has_intercept
    taken, left = [], []
    for linear, coef in zip(
        path.linear_predictor(design.X, design.offset).T, path.std_coefs, strict=True
    ):
        at = design.y, linear, design.weights
        curvature = weights * (family.curvature(*at) + family.curvature(*empty)) / 2
        own = x - centred * (curvature @ x) / curvature.sum()
        products = Z.products(curvature * own / Z.roots)
        taken.append(products[1:] * coef[others])
        left.append(x @ (weights * family.residuals(*at)) + products[0] * coef[feature])
    return float(x @ (weights * family.residuals(*empty))), np.array(taken), np.array(left)


def _shares_of_rows(study: Study) -> Floats:
    weights = np.ones(len(study.design.y)) if study.design.weights is None else study.design.weights
    return weights / float(weights.sum())


def puzzling_feature(study: Study) -> int:
    """The feature most correlated with the target among those that cross-validation drops."""
    problem = study.problem
    dropped = study.path.std_coefs[study.cv.index_min] == 0
    signal = np.abs(problem.columns.products(problem.y)) * (problem.factors > 0)
    if (signal * dropped).any():
        return int(np.argmax(signal * dropped))
    return int(np.count_nonzero(study.path.std_coefs, axis=0).argmin())
