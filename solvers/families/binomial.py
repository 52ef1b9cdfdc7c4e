"""Yes or no, by logistic regression: the loss of a row is log(1 + exp(η)) − yη."""

import math

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.arrays import Floats, Indices, cached_blocks
from shrinklab.solvers.families.family import Family, Loss, Metric, bounded_exp, by_name
from shrinklab.solvers.families.ranking import area_under_curve
from shrinklab.solvers.inputs import InputError

# As in cv.glmnet, a scored probability is kept 1e-5 from 0 and 1, so no one row decides the score.
_SUREST = math.log(1e5 - 1)


def _probability(eta: ArrayLike) -> Floats:
    return 1 / (1 + bounded_exp(np.negative(eta)))


class LogisticLoss(Loss):
    def __init__(self, y: Floats, weights: Floats) -> None:
        super().__init__(y, weights)
        self._signs = 2 * y - 1
        self._signed_weights = self._signs * self.weights

    def deviances(self, etas: Floats) -> Floats:
        margins = etas * self._signs
        losses: Floats = np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0.0)
        return 2 * (losses @ self.weights)

    def residuals(self, etas: Floats) -> Floats:
        # y − μ = ±1 / (1 + exp(±η)), which keeps its digits where μ is near y.
        etas *= self._signs
        with np.errstate(over="ignore"):
            np.exp(etas, out=etas)
        etas += 1
        return np.divide(self._signed_weights, etas, out=etas)

    def curvatures(self, eta: Floats) -> Floats:
        odds: Floats = np.exp(-np.abs(eta))
        return self.weights * odds / (1 + odds) ** 2

    @property
    def has_minimum(self) -> bool:
        return bool(self.y.min() < self.y.max())

    def intercept_guess(self, offset: Floats) -> float:
        half_a_row = 0.5 / len(self.y)
        yes, no = self.weights @ self.y, self.weights @ (1 - self.y)
        return math.log((yes or half_a_row) / (no or half_a_row)) - float(self.weights @ offset)


def _deviance(y: Floats, etas: Floats, weights: Floats) -> Floats:
    signs, shares = 1 - 2 * y, 2 * weights / weights.sum()
    misses = (np.clip(some * signs, -_SUREST, _SUREST) for some in cached_blocks(etas))
    return np.concatenate([np.log1p(np.exp(miss, out=miss), out=miss) @ shares for miss in misses])


def _brier_score(y: Floats, etas: Floats, weights: Floats) -> Floats:
    return (y - _probability(etas)) ** 2 @ (weights / float(weights.sum()))


def _error_rate(y: Floats, etas: Floats, weights: Floats) -> Floats:
    wrong: Floats = np.abs((etas > 0) - y)
    return wrong @ (weights / float(weights.sum()))


class Binomial(Family):
    name = "binomial"
    metrics = by_name(
        Metric("deviance", "deviance", False, _deviance),
        Metric("auc", "AUC", True, area_under_curve),
        Metric("brier", "Brier score", False, _brier_score),
        Metric("error", "error rate", False, _error_rate),
    )
    loss = LogisticLoss
    nothing_to_fit = "y holds only one class, so there is nothing to predict."
    unbounded_when = "separate the two classes, in some rows or in all"

    def mean(self, eta: ArrayLike) -> Floats:
        """The probability of a 1."""
        return _probability(eta)

    def outcome(self, y: ArrayLike, n: int) -> Floats:
        values = super().outcome(y, n)
        if not ((values == 0) | (values == 1)).all():
            raise InputError("For the binomial family, every y must be 0 or 1.")
        return values

    def strata(self, y: ArrayLike) -> Indices:
        return np.asarray(y).astype(np.intp)

    def most_folds(self, y: ArrayLike) -> int:
        return int(np.bincount(self.strata(y), minlength=2).min())
