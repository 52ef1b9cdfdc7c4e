"""Which method predicts best as the truth gets denser, and as features outnumber rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from shrinklab.analysis import progress
from shrinklab.analysis.lessons.refits import (
    Sample,
    draw_samples,
    expected_error,
    prediction_variance,
    refit,
    shared_grid,
)
from shrinklab.datasets import Simulation
from shrinklab.solvers.arrays import Flags, Floats, Indices

SAMPLES = 40
LAMS = 30
DENSITIES = 10
# Features per row. Most of the story is told close to 1.
_SHAPES = np.array([0.25, 0.5, 0.65, 0.8, 0.9, 0.95, 1, 1.05, 1.1, 1.2, 1.35, 1.5, 1.75, 2])


@dataclass(frozen=True)
class Results:
    """One method through a series of settings."""

    errors: Floats  # (settings, samples)
    coefs: Floats  # (settings, samples, features), padded with NaN
    converged: Flags

    @property
    def mean(self) -> Floats:
        return np.asarray(self.errors.mean(axis=1))

    def example(self, judge: "Results") -> Floats:
        """For each setting, the coefficients of the sample with `judge`'s median error."""
        typical = np.argsort(judge.errors, axis=1)[:, SAMPLES // 2]
        return self.coefs[np.arange(len(typical)), typical]

    def differs_from(self, other: "Results") -> Flags:
        """Where the gap between the means is over two standard errors, on the same samples."""
        gaps = self.errors - other.errors
        noise = gaps.std(axis=1, ddof=1) / np.sqrt(gaps.shape[1])
        return np.asarray(np.abs(gaps.mean(axis=1)) > 2 * noise)


def _tuned(
    settings: Sequence[tuple[Simulation, list[Sample]]],
    l1_ratio: float | None,
    report: Callable[[float], None],
) -> Results:
    """A penalty at the λ with the least mean test error in each setting; None is least squares."""
    errors = np.empty((len(settings), SAMPLES))
    tuned = np.full((len(settings), SAMPLES, settings[-1][0].p), np.nan)
    converged = np.empty(len(settings), np.bool_)
    for row, (simulation, samples) in enumerate(settings):
        lams = np.zeros(1) if l1_ratio is None else shared_grid(samples, l1_ratio, LAMS)
        within = _stage(report, row, len(settings))
        coefs, certified = refit(samples, l1_ratio or 0.0, lams, within)
        at_each = expected_error(simulation, coefs)
        best = np.argmin(at_each.mean(axis=0))
        errors[row], converged[row] = at_each[:, best], certified[best]
        tuned[row, :, : simulation.p] = coefs[:, best]
    return Results(errors, tuned, converged)


def _stage(report: Callable[[float], None], index: int, stages: int) -> Callable[[float], None]:
    return lambda done: report((index + done) / stages)


@dataclass(frozen=True)
class DensitySweep:
    nonzero: Indices
    truths: Floats
    results: dict[float, Results]  # by ρ


def sweep_density(simulation: Simulation, l1_ratios: Sequence[float]) -> DensitySweep:
    """The simulation's signal, at the same strength, spread over one feature, …, all of them."""
    counts = np.unique(np.geomspace(1, simulation.p, DENSITIES).round().astype(np.intp))
    truths = [replace(simulation, nonzero=int(count)).truth for count in counts]
    signals = prediction_variance(simulation, np.array([simulation.truth, *truths]))
    scales = np.sqrt(signals[1:] / signals[0])
    # A simulation's coefficients have a fixed size. So its noise grows with the signal instead,
    # and the results are scaled back.
    louder = [
        replace(simulation, nonzero=int(count), noise=simulation.noise * scale)
        for count, scale in zip(counts, scales, strict=True)
    ]
    settings = [(each, draw_samples(each, SAMPLES)) for each in louder]
    report, results, column = progress.task("Refitting"), {}, scales[:, None]
    for index, l1_ratio in enumerate(l1_ratios):
        loud = _tuned(settings, l1_ratio, _stage(report, index, len(l1_ratios)))
        errors, coefs = loud.errors / column**2, loud.coefs / column[:, None]
        results[l1_ratio] = Results(errors, coefs, loud.converged)
    return DensitySweep(counts, np.array(truths) / column, results)


@dataclass(frozen=True)
class WidthSweep:
    features: Indices
    truth: Floats
    least_squares: Results
    penalised: Results


def sweep_width(simulation: Simulation, l1_ratio: float) -> WidthSweep:
    """The same rows with ever more useless features, up to twice as many as there are rows."""
    n = simulation.n
    widest = replace(simulation, p=2 * n, nonzero=min(simulation.nonzero, n // 4))
    widths = np.unique(np.maximum((n * _SHAPES).round().astype(np.intp), widest.nonzero))
    samples = draw_samples(widest, SAMPLES)
    settings = [(replace(widest, p=int(p)), [(X[:, :p], y) for X, y in samples]) for p in widths]
    report = progress.task("Refitting")
    return WidthSweep(
        widths,
        widest.truth,
        _tuned(settings, None, _stage(report, 0, 2)),
        _tuned(settings, l1_ratio, _stage(report, 1, 2)),
    )


def least_squares_theory(n: int, p: Indices, noise: float) -> Floats:
    """The expected test error on normal columns, σ²(n − 1)/(n − p − 1), for p < n − 1."""
    return np.asarray(noise**2 * (n - 1) / (n - p - 1))
