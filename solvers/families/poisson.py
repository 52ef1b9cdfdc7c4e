"""A count, by Poisson regression: the loss of a row is exp(η) − yη. Log exposure is an offset."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.arrays import Floats, cached_blocks
from shrinklab.solvers.families.family import Family, Loss, Metric, bounded_exp, by_name
from shrinklab.solvers.inputs import InputError


class PoissonLoss(Loss):
    @cached_property
    def _deviance_terms(self) -> tuple[Floats, Floats, Floats]:
        counted = self.y > 0
        sizes = np.where(counted, self.y, 1.0)
        return counted.astype(np.float64), np.log(sizes), 2 * self.weights * sizes

    def deviances(self, etas: Floats) -> Floats:
        # With d = log(μ/y), half the deviance is y·(exp(d) − 1 − d), or μ where y is 0.
        counted, log_sizes, weights = self._deviance_terms
        logs = etas - log_sizes
        ratios = bounded_exp(logs)
        ratios -= counted
        logs *= counted
        ratios -= logs
        return ratios @ weights

    def residuals(self, etas: Floats) -> Floats:
        with np.errstate(over="ignore"):
            means = np.exp(etas, out=etas)
        np.subtract(self.y, means, out=means)
        return np.multiply(means, self.weights, out=means)

    def curvatures(self, eta: Floats) -> Floats:
        return self.weights * bounded_exp(eta)

    @property
    def has_minimum(self) -> bool:
        return bool(self.y.any())

    def intercept_guess(self, offset: Floats) -> float:
        count, largest = self.weights @ self.y or 0.5 / len(self.y), float(offset.max())
        return math.log(count / (self.weights @ np.exp(offset - largest))) - largest


def _deviance(y: Floats, etas: Floats, weights: Floats) -> Floats:
    loss = PoissonLoss(y, weights)
    return np.concatenate([loss.deviances(some) for some in cached_blocks(etas)])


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
