"""One coefficient with all others held: its objective, its slope, and the rule for its best."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.analysis.lessons.fitted import Fitted, correlations
from shrinklab.analysis.lessons.plane import best_alone
from shrinklab.analysis.study import Study
from shrinklab.solvers import split_penalty
from shrinklab.solvers.arrays import Floats

EXAMPLE_REACH = 3.0
EXAMPLE_INPUTS = np.round(np.linspace(-EXAMPLE_REACH, EXAMPLE_REACH, 121), 2)
EXAMPLE_LAMS = EXAMPLE_INPUTS[EXAMPLE_INPUTS >= 0]


@dataclass(frozen=True)
class Coordinate:
    """m·β²/2 − z·β + l1·|β| + l2·β²/2, where m is the column's mean square. One row a frame.

    Values of β have shape (points,) or (frames, points).
    """

    z: Floats
    mean_square: float
    l1: Floats
    l2: Floats
    best: Floats

    @property
    def least_squares(self) -> Floats:
        return self.z / (self.mean_square or 1.0)

    @property
    def jump(self) -> Floats:
        """The slope just left of zero and just right of it: the ends of the subgradient."""
        return np.stack([-self.z - self.l1, -self.z + self.l1], axis=1)

    def loss(self, beta: ArrayLike) -> Floats:
        """Measured from its least value."""
        misses: Floats = np.subtract(beta, self.least_squares[:, None])
        return self.mean_square * misses**2 / 2

    def penalty(self, beta: ArrayLike) -> Floats:
        return self.l1[:, None] * np.abs(beta) + self.l2[:, None] * np.square(beta) / 2

    def objective(self, beta: ArrayLike) -> Floats:
        return self.loss(beta) + self.penalty(beta)

    def slope(self, beta: Floats) -> Floats:
        curvature = self.mean_square + self.l2[:, None]
        return curvature * beta - self.z[:, None] + self.l1[:, None] * np.sign(beta)


def example_coordinate(z: Floats, lams: Floats, l1_ratio: float) -> Coordinate:
    # Rounded, so that an input on the edge of the dead zone is on it and not 1e-16 outside.
    l1, l2 = np.round(np.outer(split_penalty(1.0, l1_ratio, 1.0), lams), 12)
    return Coordinate(z, 1.0, l1, l2, best_alone(z, 1.0, l1, l2))


def rule(l1: Floats, l2: Floats, reach: float) -> tuple[Floats, Floats]:
    """The corners (frames, 4) of the map from z to the estimate, for a unit mean square."""
    z = np.outer(np.minimum(l1, reach), [0, -1, 1, 0]) + np.array([-reach, 0, 0, reach])
    return z, best_alone(z, 1.0, l1[:, None], l2[:, None])


def hard_threshold(z: ArrayLike, cut: ArrayLike) -> Floats:
    return np.where(np.abs(z) > np.asarray(cut), z, 0.0)


@dataclass(frozen=True)
class Features:
    """Some features of a study at each λ; `z` and `coefs` are (frames, features)."""

    fitted: Fitted
    z: Floats  # the mean product with the partial residual, which leaves the feature out
    coefs: Floats
    mean_squares: Floats
    factors: Floats

    @classmethod
    def of(cls, study: Study, fitted: Fitted, features: ArrayLike) -> "Features":
        problem, chosen = study.problem, np.asarray(features, np.intp)
        mean_squares = problem.columns.take(chosen).squares() / len(problem.y)
        coefs = fitted.coefs[:, chosen]
        z = correlations(study, fitted, chosen) + mean_squares * coefs
        return cls(fitted, z, coefs, mean_squares, problem.factors[chosen])

    @property
    def share_a_rule(self) -> bool:
        varying = self.mean_squares > 0
        return np.allclose(self.mean_squares[varying], 1) and np.allclose(self.factors, 1)

    def on_one_rule(self) -> tuple[Floats, Floats]:
        """`z` and `coefs`, rescaled where a feature's size or penalty gives it a rule of its own.

        A feature without a penalty has no place on the curve, and gets NaN.
        """
        l2, factors = self.fitted.l2[:, None], np.where(self.factors > 0, self.factors, np.nan)
        return self.z / factors, self.coefs * (self.mean_squares / factors + l2) / (1 + l2)

    def coordinate(self, place: int) -> Coordinate:
        l1, l2 = self.factors[place] * self.fitted.l1, self.factors[place] * self.fitted.l2
        return Coordinate(self.z[:, place], self.mean_squares[place], l1, l2, self.coefs[:, place])
