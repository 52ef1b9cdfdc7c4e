"""Why a coefficient is zero: the account of one feature's correlation with the residual."""

from dataclasses import dataclass

import numpy as np

from shrinklab.analysis.study import Study
from shrinklab.solvers import Path
from shrinklab.solvers.arrays import Floats, Indices


@dataclass(frozen=True)
class Account:
    """On the working scale, one row a λ: `left = signal − taken.sum(axis=1)`.

    The coefficient is 0 exactly where |left| ≤ threshold. Signs are turned so that `signal` ≥ 0.
    """

    signal: float  # xⱼᵀy/n
    others: Indices  # the other features that are ever selected
    taken: Floats  # (xⱼᵀxₖ/n)·βₖ for each of them
    left: Floats  # xⱼᵀr/n, where r is what the others leave of y
    threshold: Floats


def account_for(study: Study, path: Path, feature: int) -> Account:
    problem = study.problem
    column = problem.X[:, feature] / len(problem.y)
    signal = float(column @ problem.y)
    others = np.setdiff1d(np.flatnonzero(path.std_coefs.any(axis=0)), [feature])
    taken = np.copysign(1, signal) * (column @ problem.X)[others] * path.std_coefs[:, others]
    threshold = path.lams * path.l1_ratio * problem.factors[feature]
    return Account(abs(signal), others, taken, abs(signal) - taken.sum(axis=1), threshold)


def puzzling_feature(study: Study) -> int:
    """The feature most correlated with the target among those that cross-validation drops."""
    problem = study.problem
    dropped = study.path.std_coefs[study.cv.index_min] == 0
    signal = np.abs(problem.y @ problem.X) * (problem.factors > 0)
    if (signal * dropped).any():
        return int(np.argmax(signal * dropped))
    return int(np.count_nonzero(study.path.std_coefs, axis=0).argmin())
