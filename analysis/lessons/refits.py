"""One model refitted on many samples from a known truth.

Simulated columns have mean 0 and variance 1, so nothing is standardised and no intercept is
fitted. Test errors are exact expectations over new rows: they need no test set.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from shrinklab.analysis import progress
from shrinklab.datasets import Simulation
from shrinklab.solvers import Path, fit_path
from shrinklab.solvers.arrays import Flags, Floats

Sample = tuple[Floats, Floats]

SAMPLES = 200
LAMS = 60


def plain_path(X: Floats, y: Floats, l1_ratio: float, lams: Floats) -> Path:
    """The path of the arrays as they are."""
    return fit_path(X, y, l1_ratio, lams=lams, standardize=False, intercept=False)


def draw_samples(simulation: Simulation, count: int) -> list[Sample]:
    rng = np.random.default_rng(simulation.seed)
    return [simulation.draw(rng) for _ in range(count)]


def shared_grid(samples: Sequence[Sample], l1_ratio: float, count: int) -> Floats:
    """Descending λ, from where every sample's model is empty (or nearly) to almost no penalty."""
    pull = max(float(np.abs(y @ X).max()) / len(y) for X, y in samples)
    return np.geomspace(1.01 * pull / max(l1_ratio, 0.05), 1e-3 * pull, count)


def refit(
    samples: Sequence[Sample], l1_ratio: float, lams: Floats, report: Callable[[float], None]
) -> tuple[Floats, Flags]:
    """Coefficients (samples, descending λ, features), and where all of them are certified."""
    coefs, converged = [], np.ones(len(lams), np.bool_)
    for done, (X, y) in enumerate(samples):
        report(done / len(samples))
        path = plain_path(X, y, l1_ratio, lams)
        coefs.append(path.coefs)
        converged &= path.converged
    return np.array(coefs), converged


def prediction_variance(simulation: Simulation, coefs: Floats) -> Floats:
    """The mean square of x·coef over new rows x, for each row of coefficients."""
    return np.asarray(np.einsum("...j,...j->...", coefs @ simulation.covariance(), coefs))


def expected_error(simulation: Simulation, coefs: Floats) -> Floats:
    """The mean squared error on new rows, for each row of coefficients."""
    return simulation.noise**2 + prediction_variance(simulation, coefs - simulation.truth)


def split_error(simulation: Simulation, coefs: Floats) -> tuple[Floats, Floats]:
    """Squared bias and variance over the samples on axis 0. With the noise they sum to the error.

    The samples' mean itself scatters, by variance / samples, which would pass for bias.
    """
    mean = coefs.mean(axis=0)
    drift = prediction_variance(simulation, mean - simulation.truth)
    spread = prediction_variance(simulation, coefs - mean).mean(axis=0)
    scatter = np.minimum(spread / (len(coefs) - 1), drift)
    return drift - scatter, spread + scatter


@dataclass(frozen=True)
class Tradeoff:
    """Everything has one entry a λ, in ascending order."""

    lams: Floats
    coefs: Floats  # (samples, λ, features)
    converged: Flags
    squared_bias: Floats
    variance: Floats
    error: Floats
    least_squares: Floats  # (samples, features)
    least_squares_error: float

    @property
    def best(self) -> int:
        return int(np.argmin(self.error))


def tradeoff(simulation: Simulation, l1_ratio: float, count: int = SAMPLES) -> Tradeoff:
    samples = draw_samples(simulation, count)
    lams = shared_grid(samples, l1_ratio, LAMS)
    coefs, converged = refit(samples, l1_ratio, np.r_[lams, 0], progress.task("Refitting"))
    penalised = coefs[:, -2::-1]
    squared_bias, variance = split_error(simulation, penalised)
    return Tradeoff(
        lams[::-1],
        penalised,
        converged[-2::-1],
        squared_bias,
        variance,
        simulation.noise**2 + squared_bias + variance,
        coefs[:, -1],
        float(expected_error(simulation, coefs[:, -1]).mean()),
    )


@dataclass(frozen=True)
class Selections:
    """Averages over the samples, one entry or row a λ."""

    frequency: Floats  # of each feature
    true: Floats
    false: Floats
    exact: Floats  # the share of samples that keep the true features and no others


def count_selections(truth: Floats, coefs: Floats) -> Selections:
    kept, matters = coefs != 0, truth != 0
    frequency = kept.mean(axis=0)
    return Selections(
        frequency,
        frequency[:, matters].sum(axis=1),
        frequency[:, ~matters].sum(axis=1),
        np.asarray((kept == matters).all(axis=2)).mean(axis=0),
    )
