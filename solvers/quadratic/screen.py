"""Checks every feature against many residuals in one single-precision matrix product.

Single precision halves the time and the memory. Its rounding error has a known bound, and a
feature that falls within that bound of its threshold is checked again in double precision.
"""

import numpy as np

from shrinklab.solvers.arrays import Array, Floats, Indices, aligned_matrix
from shrinklab.solvers.jit import lean_kernel
from shrinklab.solvers.lanes import LANES, absolute, filled, load, maximum, store
from shrinklab.solvers.optimality import ROUNDING, TOLERANCE
from shrinklab.solvers.products import holding, multiply, padded, single_precision_error
from shrinklab.solvers.scaling import Sample

_RECHECKED_AT_ONCE = 32


@lean_kernel
def _largest(products: Array, gains: Floats, errors: Array, out: Array) -> None:
    """For each residual, the most that any |correlation| times its gain might be."""
    for start in range(0, products.shape[1], LANES):
        error, largest = load(errors, (0, start)), filled(products, 0)
        for j in range(len(gains)):
            largest = maximum(largest, (absolute(load(products, (j, start))) + error) * gains[j])
        store(out, (0, start), largest)


class Screen:
    """A sample's columns, kept for finding the features that a working set lacks.

    Folds share the columns of their superset. Those differ by a scale, which is undone, and by a
    shift, which hardly matters as the residuals sum to about 0, and counts as error.
    """

    def __init__(self, sample: Sample) -> None:
        self._sample, self._source = sample, sample.superset or sample
        source, weights, factors = self._source, sample.data.weights, sample.data.factors
        self._places = np.searchsorted(source.rows, sample.rows) if sample.superset else slice(None)
        self._weighting = np.sqrt(weights[source.rows].mean() / weights[sample.rows].mean())
        spreads = source.x_norms / np.where(source.multipliers > 0, source.multipliers, np.inf)
        shifts = np.abs(sample.scaling.x_mean - source.scaling.x_mean)
        self._shift = np.max(shifts / np.where(spreads > 0, spreads, np.inf))
        self._norms = spreads * sample.multipliers
        self._gains = self._norms / np.where(factors > 0, factors, np.inf)

    def _products(self, residuals: Floats) -> tuple[Array, Floats, Floats]:
        """For each column of `residuals`: its products with the unit columns, their error, and the
        size that makes them, times the norms, correlations."""
        (n, count), X = residuals.shape, self._source.unit_columns
        lengths = np.sqrt(np.einsum("ik,ik->k", residuals, residuals) * X.shape[1]) + 1e-300
        units = padded(X.shape[1], count, np.float32)
        units[:] = 0.0
        units[self._places, :count] = residuals / lengths
        products = multiply(X, units, aligned_matrix(len(self._gains), units.shape[1], np.float32))
        sums = np.abs(self._sample.root_weights @ residuals) / (lengths * self._weighting)
        return (
            products,
            single_precision_error(X.shape[1]) + self._shift * sums,
            lengths * self._weighting / n,
        )

    def largest_correlations(self, residual: Floats) -> Floats:
        """Each |correlation|; those that could be the largest for their factor are exact."""
        products, (error,), (size,) = self._products(residual[:, None])
        unit = np.abs(products[:, 0]).astype(np.float64)
        surely = np.max((unit - error) * self._gains)
        leaders = np.flatnonzero(((unit + error) * self._gains >= surely) & (self._gains > 0))
        correlations: Floats = unit * size * self._norms
        correlations[leaders] = np.abs(residual @ self._sample.columns(leaders)) / len(residual)
        return correlations

    def check(
        self, residuals: Floats, l1s: Floats, magnitudes: Floats, known: Indices
    ) -> tuple[int, Floats]:
        """Whether the features outside `known` may stay at 0, for a column of residuals a λ₁.

        Returns how many leading residuals pass, and each feature's ratio of correlation to
        threshold, at the last residual or the first that failed. A feature that broke that one has
        a higher ratio than all others. `magnitudes` set the rounding allowance, as in
        `worst_violation`.
        """
        products, errors, sizes = self._products(residuals)
        gains, scales = self._gains.copy(), sizes / l1s
        gains[known] = 0.0
        unit, largest = gains.max() or 1.0, padded(1, len(l1s))  # in which single precision serves
        _largest(products, gains / unit, holding(errors[None], np.float32), largest)

        last = np.abs(products[:, len(l1s) - 1]) * scales[-1] * self._gains
        for k in np.flatnonzero(largest[0, : len(l1s)] * unit * scales > 1 - 1e-6).tolist():
            ratios = (np.abs(products[:, k]) + errors[k]) * gains * scales[k]
            suspects = np.flatnonzero(ratios > 1)
            suspects = suspects[np.argsort(-ratios[suspects])]
            if len(violators := self._confirmed(suspects, residuals[:, k], l1s[k], magnitudes[k])):
                ratios = np.maximum(ratios, last)
                ratios[violators] += ratios.max()
                return k, ratios
        return len(l1s), last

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
