"""One coefficient under a Gaussian or a Laplace prior. Arrays have one row a frame."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_ndtr

from shrinklab.analysis.lessons.fitted import rounded
from shrinklab.analysis.lessons.plane import best_alone
from shrinklab.solvers.arrays import Floats

REACH = 3.0
ESTIMATES = np.round(np.linspace(-REACH, REACH, 61), 2)
WIDTHS = rounded(np.geomspace(0.2, 5, 61), 2)


@dataclass(frozen=True)
class Belief:
    """The least-squares value `z` has this `variance`; the prior has mean 0 and SD `width`.

    Values of β have shape (points,) or (frames, points).
    """

    z: Floats
    variance: float
    width: Floats
    laplace: bool

    @property
    def lam(self) -> Floats:
        """The λ whose penalty is `variance` times the prior's negative log."""
        return self.variance * (np.sqrt(2) / self.width if self.laplace else 1 / self.width**2)

    @property
    def mode(self) -> Floats:
        l1, l2 = (self.lam, 0.0) if self.laplace else (0.0, self.lam)
        return np.asarray(best_alone(self.z, 1.0, l1, l2), float)

    @property
    def mean(self) -> Floats:
        if not self.laplace:
            return self.mode
        # Each side of zero is a piece of a normal curve, about z − λ or z + λ.
        right, left = self._log_sides()
        return np.asarray(self.z - self.lam * np.tanh((right - left) / 2))

    def prior(self, beta: Floats) -> Floats:
        width = self.width[:, None]
        if self.laplace:
            return np.asarray(np.exp(-np.sqrt(2) * np.abs(beta) / width) / (np.sqrt(2) * width))
        return np.exp(_log_normal(beta, width**2))

    def likelihood(self, beta: Floats) -> Floats:
        return np.exp(_log_normal(beta - self.z[:, None], self.variance))

    def posterior(self, beta: Floats) -> Floats:
        if not self.laplace:
            variance = self.variance / (1 + self.lam[:, None])
            return np.exp(_log_normal(beta - self.mode[:, None], variance))
        penalty = self.lam[:, None] * np.abs(beta) / self.variance
        total = np.logaddexp(*self._log_sides())[:, None]
        return np.exp(_log_normal(beta - self.z[:, None], self.variance) - penalty - total)

    def _log_sides(self) -> tuple[Floats, Floats]:
        """The log of ∫ likelihood × exp(−λ|β| / variance), over β > 0 and over β < 0."""

        def side(z: Floats) -> Floats:
            tilt = self.lam * (self.lam / 2 - z) / self.variance
            return np.asarray(tilt + log_ndtr((z - self.lam) / np.sqrt(self.variance)))

        return side(self.z), side(-self.z)


def _log_normal(deviation: Floats, variance: Floats | float) -> Floats:
    return -(deviation**2 / variance + np.log(2 * np.pi * variance)) / 2
