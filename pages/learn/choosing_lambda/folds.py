"""Cross-validation of a polynomial, with the curve of every fold."""

from dataclasses import dataclass

import numpy as np

from shrinklab.analysis.lessons.fitted import rounded
from shrinklab.analysis.lessons.polynomial import Polynomials, Scatter, along_lam
from shrinklab.solvers import assign_folds, cross_validate
from shrinklab.solvers.arrays import Flags, Floats, Indices

POINTS, SEED = 30, 11
FEWEST_POINTS, MOST_FOLDS = 10, 10


@dataclass(frozen=True)
class Folded:
    """Arrays have one entry a λ, ascending, along their last axis."""

    scatter: Scatter
    lams: Floats
    fold_of: Indices  # each point's
    without: list[Polynomials]  # each fold
    whole: Polynomials
    fold_errors: Floats
    error: Floats
    standard_error: Floats
    training_error: Floats
    converged: Flags
    lowest: int
    one_se: int

    def predictions(self) -> Floats:
        """(λ, points): each point's height on the curve that was fitted without it."""
        every = np.array([curve.at(self.scatter.x) for curve in self.without])
        return every[self.fold_of, :, np.arange(len(self.fold_of))].T


def lam_grid(scatter: Scatter) -> Floats:
    return rounded(scatter.unit * np.geomspace(1e-6, 100, 49), 2)


def fold_ids(points: int, folds: int) -> Indices:
    """Dealt like cards, in shuffled rounds, so that adding a point moves no other."""
    rounds = [assign_folds(folds, folds, seed) for seed in range(-(-points // folds))]
    return np.concatenate(rounds)[:points]


def folded(scatter: Scatter, degree: int, l1_ratio: float, folds: int, lams: Floats) -> Folded:
    fold_of = fold_ids(len(scatter.x), min(folds, len(scatter.x)))
    X = scatter.powers(scatter.x, degree)
    cv = cross_validate(X, scatter.y, l1_ratio, lams=lams, folds=fold_of, threads=1)
    rests = [scatter.with_points(scatter.points[fold_of != k]) for k in range(fold_of.max() + 1)]
    return Folded(
        scatter,
        lams,
        fold_of,
        [along_lam(rest, degree, l1_ratio, lams) for rest in rests],
        along_lam(scatter, degree, l1_ratio, lams),
        cv.fold_errors[:, ::-1],
        cv.val_error[::-1],
        cv.val_se[::-1],
        cv.train_error[::-1],
        cv.converged[::-1],
        len(lams) - 1 - cv.index_min,
        len(lams) - 1 - cv.index_1se,
    )
