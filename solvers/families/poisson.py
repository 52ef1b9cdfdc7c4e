"""A count, by Poisson regression: the loss of a row is exp(η) − yη. Log exposure is an offset."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.arrays import Array, Floats, row_blocks
from shrinklab.solvers.families.family import Family, Loss, Metric, Terms, bounded_exp, by_name
from shrinklab.solvers.inputs import InputError
from shrinklab.solvers.jit import kernel_method
from shrinklab.solvers.lanes import exp, load, store


class _PoissonTerms(NamedTuple):
    y: Floats
    weights: Floats

    @kernel_method
    def residuals(self, first: int, etas: Array) -> None:
        y, weights = self.y[first:], self.weights[first:]
        for i in range(len(etas)):
            store(etas, i, weights[i] * (y[i] - exp(load(etas, i))))


class PoissonLoss(Loss):
    @cached_property
    def _deviance_terms(self) -> tuple[Floats, Floats, Floats]:
        counted = self.y > 0
        sizes = np.where(counted, self.y, 1.0)
        return counted.astype(np.float64), np.log(sizes), 2 * self.weights * sizes

    def deviances(self, etas: Floats) -> Floats:
        # With d = log(μ/y), half the deviance is y·(exp(d) − 1 − d), or μ where y is 0.
        counted, log_sizes, weights = self._deviance_terms
        total = np.zeros(etas.shape[1:])
        for rows in row_blocks(etas):
            logs = etas[rows].T - log_sizes[rows]
            total += (bounded_exp(logs) - counted[rows]) @ weights[rows]
            total -= logs @ (counted[rows] * weights[rows])
        return total

    def terms(self, *lanes: int) -> Terms:
        return _PoissonTerms(self.y, self.weights)

    def curvatures(self, etas: Array) -> Array:
        means = bounded_exp(etas)
        return np.multiply(means.T, self.weights, out=means.T).T

    @property
    def has_minimum(self) -> bool:
        return bool(self.y.any())

    def intercept_guess(self, offset: Floats) -> float:
        count, largest = self.weights @ self.y or 0.5 / len(self.y), float(offset.max())
        return math.log(count / (self.weights @ np.exp(offset - largest))) - largest


def _deviance(y: Floats, etas: Floats, weights: Floats) -> Floats:
    return PoissonLoss(y, weights).deviances(etas)


class Poisson(Family):
    name = "poisson"
    metrics = by_name(Metric("deviance", "deviance", False, _deviance))
    loss = PoissonLoss
    unbounded_when = "single out rows whose counts are all 0"

    def mean(self, eta: ArrayLike) -> Floats:
        """The expected count."""
        return bounded_exp(eta)

    def outcome(self, y: ArrayLike, n: int) -> Floats:
        values = super().outcome(y, n)
        if values.min() < 0:
            raise InputError("For the poisson family, every y must be 0 or more.")
        return values
