"""A number, by squared error."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.arrays import Array, Floats
from shrinklab.solvers.families.family import Family, Loss, Metric, Terms, by_name, rows_with_weight
from shrinklab.solvers.inputs import SMALLEST_SPREAD
from shrinklab.solvers.jit import kernel_method
from shrinklab.solvers.lanes import load, store


class _GaussianTerms(NamedTuple):
    y: Floats
    weights: Floats

    @kernel_method
    def residuals(self, first: int, etas: Array) -> None:
        y, weights = self.y[first:], self.weights[first:]
        for i in range(len(etas)):
            store(etas, i, weights[i] * (y[i] - load(etas, i)))


class SquaredError(Loss):
    def deviances(self, etas: Floats) -> Floats:
        misses = self.y - etas.T
        return np.square(misses, out=misses) @ self.weights

    def terms(self, *lanes: int) -> Terms:
        return _GaussianTerms(self.y, self.weights)

    def curvatures(self, etas: Array) -> Array:
        """One vector, since they are the same at any η."""
        return self.weights.astype(etas.dtype)


def _mean_squared_error(y: Floats, etas: Floats, weights: Floats) -> Floats:
    return SquaredError(y, weights).deviances(etas)


class Gaussian(Family):
    name = "gaussian"
    metrics = by_name(Metric("mse", "mean squared error", False, _mean_squared_error))
    loss = SquaredError
    is_quadratic = True

    def mean(self, eta: ArrayLike) -> Floats:
        return np.asarray(eta, np.float64)

    def is_constant(self, y: ArrayLike, weights: ArrayLike | None = None) -> bool:
        """Whether y varies by rounding alone."""
        values = rows_with_weight(y, weights)
        if not len(values):
            return True
        low, high = float(values.min()), float(values.max())
        return high - low <= max(1e-15 * abs(high), SMALLEST_SPREAD)
