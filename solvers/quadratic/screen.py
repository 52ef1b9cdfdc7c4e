"""Checks every feature against many residuals in one single-precision matrix product.

Single precision halves the time and the memory. Its rounding error has a known bound, and a
feature that falls within that bound of its threshold is checked again in double precision.
"""

import numpy as np
from numpy.typing import NDArray

from shrinklab.solvers.arrays import Floats, Indices
from shrinklab.solvers.columns import Columns
from shrinklab.solvers.jit import lean_kernel
from shrinklab.solvers.optimality import ROUNDING, TOLERANCE
from shrinklab.solvers.scaling import Sample

_RECHECKED_AT_ONCE = 32


@lean_kernel
def _scan(
    products: NDArray[np.float32], gains: Floats, error: float, scale: float, ratios: Floats
) -> int:
    """Raise `ratios` to each |correlation| / threshold; count those that might exceed 1."""
    doubtful = 0
    for j in range(len(products)):
        ratio = (abs(products[j]) + error) * gains[j] * scale
        ratios[j] = ratio if ratio > ratios[j] else ratios[j]
        doubtful += ratio > 1
    return doubtful


class Screen:
    """A sample's columns, kept for finding the features that a working set lacks."""

    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._unit_rows = Columns.empty(len(sample.rows), len(sample.x_norms), np.float32)
        sample.columns(unit=True, out=self._unit_rows.padded)
        self._error = (len(sample.rows) + 8) * 2.0**-24  # in a mean product of unit vectors
        factors = sample.data.factors
        self._gains = sample.x_norms / np.where(factors > 0, factors, np.inf)

    def _products(self, residuals: Floats) -> tuple[NDArray[np.float32], Floats]:
        """Mean products of unit columns and unit residuals, and the residuals' sizes."""
        sizes = np.sqrt(np.mean(residuals**2, axis=1)) + 1e-300
        units = residuals / (residuals.shape[1] * sizes[:, None])
        return self._unit_rows.combined(units).values, sizes

    def largest_correlations(self, residual: Floats) -> Floats:
        """Each |correlation|; those that could be the largest for their factor are exact."""
        sample = self._sample
        products, sizes = self._products(residual[None])
        unit = np.abs(products[0]).astype(np.float64)
        surely = np.max((unit - self._error) * self._gains)
        leaders = np.flatnonzero(((unit + self._error) * self._gains >= surely) & (self._gains > 0))
        correlations: Floats = unit * sizes[0] * sample.x_norms
        correlations[leaders] = np.abs(residual @ sample.columns(leaders)) / len(residual)
        return correlations

    def check(
        self, residuals: Floats, l1s: Floats, magnitudes: Floats, known: Indices
    ) -> tuple[int, Floats]:
        """Whether the features outside `known` may stay at 0, for one residual a λ₁.

        Returns how many leading residuals pass, and each feature's ratio of correlation to
        threshold, at the last residual or any that failed. A feature that
        broke the first failure has a higher ratio than all others. `magnitudes` set the
        rounding allowance, as in `worst_violation`.
        """
        products, sizes = self._products(residuals)
        gains, ratios = self._gains.copy(), np.zeros(len(self._gains))
        gains[known] = 0.0
        passed, violators = len(l1s), np.empty(0, np.intp)
        for k, l1 in enumerate(l1s):
            if not len(violators):
                ratios[:] = 0.0
            doubtful = _scan(products[k], gains, self._error, sizes[k] / l1, ratios)
            if doubtful and not len(violators):
                suspects = np.flatnonzero(ratios > 1)
                suspects = suspects[np.argsort(-ratios[suspects])]
                violators = self._confirmed(suspects, residuals[k], l1, magnitudes[k])
                passed = k if len(violators) else passed
        ratios[violators] += ratios.max()
        return passed, ratios

    def _confirmed(
        self, suspects: Indices, residual: Floats, l1: float, magnitude: float
    ) -> Indices:
        """Some suspects that truly violate the certificate, if any do."""
        sample = self._sample
        for start in range(0, len(suspects), _RECHECKED_AT_ONCE):
            group = np.sort(suspects[start : start + _RECHECKED_AT_ONCE])
            excess = np.abs(residual @ sample.columns(group)) / len(residual)
            excess -= l1 * sample.data.factors[group]
            allowed = np.maximum(TOLERANCE * l1, ROUNDING * magnitude * sample.x_norms[group])
            if (excess > allowed / 2).any():
                return group.compress(excess > allowed / 2)
        return suspects[:0]
