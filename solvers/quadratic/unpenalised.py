"""Takes unpenalised columns out of a problem by projection (Frisch–Waugh–Lovell)."""

import numpy as np

from shrinklab.solvers.arrays import Floats
from shrinklab.solvers.quadratic.least_squares import thin_svd


class Unpenalised:
    """The span of the columns whose penalty factor is 0."""

    def __init__(self, columns: Floats) -> None:
        lengths = np.linalg.norm(columns, axis=0)
        lengths = np.where(lengths > 0, lengths, np.inf)
        self._basis, values, right = thin_svd(columns / lengths)
        self._inverse = right / values[:, None] / lengths
        self.rank = len(values)

    def removed_from(self, values: Floats) -> Floats:
        """What these columns cannot explain of a vector, or of each column of a matrix."""
        return values - self._basis @ (self._basis.T @ values) if self.rank else values

    def coefs(self, residuals: Floats) -> Floats:
        """Their least-squares coefficients for each row of `residuals`."""
        return residuals @ self._basis @ self._inverse
