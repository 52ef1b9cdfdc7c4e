"""A number, by squared error."""

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.arrays import Floats
from shrinklab.solvers.families.family import Family, Loss, Metric, by_name, rows_with_weight
from shrinklab.solvers.inputs import SMALLEST_SPREAD


class SquaredError(Loss):
    def deviances(self, etas: Floats) -> Floats:
        return (self.y - etas) ** 2 @ self.weights

    def residuals(self, etas: Floats) -> Floats:
        return self.weights * (self.y - etas)

    def curvatures(self, eta: Floats) -> Floats:
        return self.weights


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
