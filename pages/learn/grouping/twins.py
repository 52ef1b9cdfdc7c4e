"""Noisy copies of one signal, and how penalties divide its weight among them.

Penalties here are nλ₁ and nλ₂, those of ½‖y − Xβ‖² with no 1/n. Pictures show them divided
by n. Nothing is scaled or centred.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from shrinklab.analysis import progress
from shrinklab.datasets.builtin.simulation import twin_example
from shrinklab.solvers import Order, Trace, trace_descent
from shrinklab.solvers.arrays import Flags, Floats
from shrinklab.solvers.reference.pairs import fit_pairs

SAMPLES = 120


def _log_grid(multiples: list[float], most: float) -> Floats:
    values = np.outer([0.01, 0.1, 1, 10, 100, 1000], multiples).round(4).ravel()
    return np.append(0.0, values[(values >= 0.02) & (values <= most)])


L1S = _log_grid([1, 1.5, 2, 3, 5, 7], 100)
L2S = _log_grid([1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8], 1000)


@dataclass(frozen=True)
class Twins:
    """`size` twins, then columns of pure noise. A negative correlation flips every second twin."""

    correlation: float = 0.9975
    size: int = 2
    rows: int = 80
    seed: int = 9

    @property
    def signs(self) -> Floats:
        return np.resize([1.0, -1.0 if self.correlation < 0 else 1.0], self.size)

    @property
    def identical(self) -> bool:
        return self._noise == 0

    @property
    def _noise(self) -> float:
        # Copies with noise σ correlate at 1 / (1 + σ²), which only tends to 0.
        return round(math.sqrt(1 / max(abs(self.correlation), 0.01) - 1), 3)

    def draw(self, features: int = 0) -> tuple[Floats, Floats]:
        """More noise columns bring the count up to `features`."""
        X, y = twin_example(self.rows, self._noise, self.size, self.seed)
        X[:, : self.size] *= self.signs
        extra = max(features - X.shape[1], 0), self.rows
        return np.hstack([X, np.random.default_rng([self.seed, 1]).standard_normal(extra).T]), y


def along_l2(X: Floats, y: Floats, l1: float) -> tuple[Floats, Flags]:
    """One row of coefficients for each of `L2S`, and whether it is certified."""
    coefs, converged = fit_pairs(X, y, l1 / len(y), L2S[::-1] / len(y))
    return coefs[::-1], converged[::-1]


def cut_short(
    X: Floats, y: Floats, l1: float, order: Order, sweeps: int, l2s: Iterable[float] = L2S
) -> list[Trace]:
    """Plain coordinate descent from 0 at each of `l2s`, for at most this many sweeps."""
    rows = len(y)
    return [trace_descent(X, y, l1 / rows, l2 / rows, order=order, max_sweeps=sweeps) for l2 in l2s]


def over_fresh_samples(twins: Twins, l1: float, count: int = SAMPLES) -> tuple[Floats, Flags]:
    """The twins' coefficients, (λ₂, sample, twin), and whether all at each λ₂ are certified."""
    samples = (replace(twins, seed=twins.seed * SAMPLES + i).draw() for i in range(count))
    coefs, converged = zip(*(along_l2(X, y, l1) for X, y in samples), strict=True)
    return np.stack(coefs, axis=1)[..., : twins.size], np.all(converged, axis=0)


def over_the_plane(X: Floats, y: Floats, l1s: Floats) -> tuple[Floats, Flags]:
    """Coefficients, (λ₂, λ₁, feature), and whether each fit is certified. `l1s` ascends."""
    report, fits = progress.task("Fitting the plane"), []
    for done, l2 in enumerate(L2S):
        report(done / len(L2S))
        fits.append(fit_pairs(X, y, l1s[::-1] / len(y), l2 / len(y)))
    coefs, converged = zip(*fits, strict=True)
    return np.stack(coefs)[:, ::-1], np.stack(converged)[:, ::-1]
