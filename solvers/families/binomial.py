"""Yes or no, by logistic regression: the loss of a row is log(1 + exp(η)) − yη."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.arrays import Array, Floats, Indices, row_blocks
from shrinklab.solvers.families.family import Family, Loss, Metric, Terms, bounded_exp, by_name
from shrinklab.solvers.families.ranking import area_under_curve
from shrinklab.solvers.inputs import InputError
from shrinklab.solvers.jit import kernel_method, lean_kernel
from shrinklab.solvers.lanes import absolute, exp, load, store

# As in cv.glmnet, a scored probability is kept 1e-5 from 0 and 1, so no one row decides the score.
_SUREST = math.log(1e5 - 1)


def _probability(eta: ArrayLike) -> Floats:
    return 1 / (1 + bounded_exp(np.negative(eta)))


class _BinomialTerms(NamedTuple):
    signs: Floats
    weights: Floats

    @kernel_method
    def residuals(self, first: int, etas: Array) -> None:
        # y − μ = ±1 / (1 + exp(±η)), which keeps its digits where μ is near y.
        signs, weights = self.signs[first:], self.weights[first:]
        for i in range(len(etas)):
            store(etas, i, signs[i] * weights[i] / (1 + exp(signs[i] * load(etas, i))))


@lean_kernel
def _curvatures(weights: Floats, etas: Array, out: Array) -> None:
    for i in range(len(etas)):
        odds = exp(0 - absolute(load(etas, i)))
        store(out, i, weights[i] * odds / ((1 + odds) * (1 + odds)))


class LogisticLoss(Loss):
    def __init__(self, y: Floats, weights: Floats) -> None:
        super().__init__(y, weights)
        self._signs = 2 * y - 1

    def deviances(self, etas: Floats) -> Floats:
        margins = etas.T * self._signs
        losses: Floats = np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0.0)
        return 2 * (losses @ self.weights)

    def terms(self, *lanes: int) -> Terms:
        return _BinomialTerms(self._signs, self.weights)

    def curvatures(self, etas: Array) -> Array:
        _curvatures(self.weights, etas, out := np.empty_like(etas))
        return out

    @property
    def has_minimum(self) -> bool:
        return bool(self.y.min() < self.y.max())

    def intercept_guess(self, offset: Floats) -> float:
        half_a_row = 0.5 / len(self.y)
        yes, no = self.weights @ self.y, self.weights @ (1 - self.y)
        return math.log((yes or half_a_row) / (no or half_a_row)) - float(self.weights @ offset)


def _deviance(y: Floats, etas: Floats, weights: Floats) -> Floats:
    signs, total = 1 - 2 * y[:, None], np.zeros(etas.shape[1])
    for rows in row_blocks(etas):
        misses = etas[rows] * signs[rows]
        np.exp(misses.clip(-_SUREST, _SUREST, out=misses), out=misses)
        total += weights[rows] @ np.log(np.add(misses, 1, out=misses), out=misses)
    return total * (2 / float(weights.sum()))


def _brier_score(y: Floats, etas: Floats, weights: Floats) -> Floats:
    return (y - _probability(etas.T)) ** 2 @ (weights / float(weights.sum()))


def _error_rate(y: Floats, etas: Floats, weights: Floats) -> Floats:
    wrong: Floats = np.abs((etas.T > 0) - y)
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
