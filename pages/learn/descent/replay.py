"""Which moments of a run of coordinate descent become frames, and how things stand at each."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from shrinklab.analysis import progress
from shrinklab.analysis.lazy import lazy
from shrinklab.pages.learn.descent.runs import Task
from shrinklab.solvers import TOLERANCE, Trace
from shrinklab.solvers.arrays import Flags, Floats, Indices
from shrinklab.solvers.optimality import ROUNDING

Step = Literal["part", "coordinate", "sweep"]

ADD_BACK, CORRELATE, THRESHOLD, DIVIDE, SUBTRACT = PARTS = range(1, 6)
WHOLE = 0  # in place of a part: all five at once
# The share of a thinned run's frames that follow one another without a gap.
UNBROKEN_SHARE = 0.7
# Coefficients are replayed this many numbers at a time.
CHUNK = 1_000_000
# Distances from the optimum below this share of the null objective are rounding error.
RESOLUTION = 1e-20


@dataclass(frozen=True)
class Timeline:
    """One entry a frame. Updates count from 1; 0 is the start."""

    updates: Indices
    parts: Indices
    unbroken: tuple[int, int] | None  # if thinned, the first and last update shown at every step

    @property
    def values(self) -> Floats:
        """How many updates are done, counting each part as a fifth of one."""
        return np.where(self.parts == WHOLE, self.updates, self.updates - 1 + self.parts / 5)

    @property
    def done(self) -> Indices:
        """How many updates have reached the coefficients."""
        return np.where(
            (self.parts == WHOLE) | (self.parts >= DIVIDE), self.updates, self.updates - 1
        )


def plan_timeline(
    lengths: list[int], features: int, step: Step, focus: int, frames: int
) -> Timeline:
    """About `frames` frames over runs of these lengths, with every step around update `focus`."""
    unit, cost = features if step == "sweep" else 1, len(PARTS) if step == "part" else 1
    total = max(lengths) // unit
    first, last, stops = 0, total, np.arange(min(total, frames) + 1)
    thinned = total * cost > frames
    if thinned:
        unbroken = int(UNBROKEN_SHARE * frames) // cost
        first = int(np.clip(focus // unit - unbroken // 5, 0, total - unbroken))
        last, others = first + unbroken, (frames - unbroken * cost) // cost
        # Most happens early, but the long tail must be seen too.
        early = np.geomspace(1 if first else last, total, others // 2)
        spaced = np.rint([*early, *np.linspace(0, total, others // 2)]).astype(np.intp)
        stops = np.union1d(np.arange(first, last + 1), spaced)
    updates = np.union1d(stops * unit, lengths)
    split = (step == "part") & (updates > 0) & (updates <= lengths[0])
    parts = np.concatenate([list(PARTS) if each else [WHOLE] for each in split])
    thinned &= len(updates) <= total
    window = (first * unit + 1, last * unit) if thinned else None
    return Timeline(np.repeat(updates, np.where(split, len(PARTS), 1)), parts, window)


@dataclass(frozen=True)
class Standing:
    """One row a moment. Arrays with columns hold only the features that were asked for."""

    coefs: Floats
    pulls: Floats  # xᵀr/n − λ₂β, which optimality holds to ±λ₁, or within it for a zero
    passing: Flags
    kept: Indices
    failing: Indices
    gaps: Floats  # the objective less its minimum


def _without_dust(task: Task, trace: Trace) -> Trace:
    """At the very edge of the threshold, rounding leaves 1e-15 where the model has an exact 0.

    A value this small passes the check just as 0 does, so it is shown and counted as 0.
    """
    curvatures = task.mean_squares + task.l2 * task.factors
    allowance = TOLERANCE * task.l1 * task.factors / 2

    def cleaned(values: Floats, features: Indices | slice) -> Floats:
        return np.where(np.abs(values) * curvatures[features] < allowance[features], 0.0, values)

    old, new = (cleaned(values, trace.coordinate) for values in (trace.old, trace.new))
    return replace(trace, old=old, new=new, coef=cleaned(trace.coef, slice(None)))


class Replay:
    def __init__(self, task: Task, trace: Trace) -> None:
        self.task, self.trace, self.length = task, _without_dust(task, trace), len(trace.new)
        self.floor = RESOLUTION * float(np.mean(task.y**2) or 1.0)

    @lazy
    def minimum(self) -> float:
        final = self.standing(np.array([self.length]), np.arange(0))
        return max(float(self.trace.objective[-1] - final.gaps[0]), 0.0) + self.task.held_penalty

    @lazy
    def reach(self) -> Floats:
        """The largest size that each coefficient has at any time."""
        reach = np.abs(self.trace.start)
        np.maximum.at(reach, self.trace.coordinate, np.abs(self.trace.new))
        return reach

    @property
    def differs_from_model(self) -> bool:
        """Whether the run ended apart from the fit, as dependent columns allow."""
        best, coef = self.task.best, self.trace.coef
        apart = np.abs(coef - best).max() > 0.01 * np.abs(best).max()
        return bool(apart or ((coef == 0) != (best == 0)).any())

    def coefs(self, done: Indices) -> Floats:
        return self.trace.coefs_at(np.minimum(done, self.length) - 1)

    def standing(self, done: Indices, features: Indices) -> Standing:
        """After each of these ascending counts of updates."""
        chunks = [self._standing(part, features) for part in self._chunks(done)]
        coefs, pulls, passing, kept, failing, gaps = map(np.concatenate, zip(*chunks, strict=True))
        # No update raises the objective, so any rise is rounding.
        gaps = np.maximum(np.minimum.accumulate(gaps), self.floor)
        return Standing(coefs, pulls, passing, kept, failing, gaps)

    def residuals(self, done: Indices, rows: Indices) -> Floats:
        X, y = self.task.X[rows], self.task.y[rows]
        return np.concatenate([y - self.coefs(part) @ X.T for part in self._chunks(done)])

    def _chunks(self, done: Indices) -> list[Indices]:
        return np.array_split(done, min(len(done), 1 + len(done) * len(self.task.names) // CHUNK))

    def _standing(
        self, done: Indices, features: Indices
    ) -> tuple[Floats, Floats, Flags, Indices, Indices, Floats]:
        progress.task("Replaying the run")(min(done[0] / self.length, 1.0))
        task, best = self.task, self.task.best
        coefs, l1 = self.coefs(done), task.l1 * task.factors
        both = np.vstack([best, coefs])
        all_pulls = task.correlations(both) - task.l2 * task.factors * both
        best_pulls, pulls = all_pulls[0], all_pulls[1:]
        # Written in differences, since two objectives would agree to more digits than they have.
        gaps = (l1 * (abs(coefs) - abs(best)) - (pulls + best_pulls) / 2 * (coefs - best)).sum(1)

        wanted = np.where(coefs == 0, np.clip(pulls, -l1, l1), np.sign(coefs) * l1)
        norms = np.sqrt(task.mean_squares)
        rounding = ROUNDING * np.outer(np.sqrt(np.mean(task.y**2)) + abs(coefs) @ norms, norms)
        passing = abs(pulls - wanted) <= np.maximum(TOLERANCE * task.l1, rounding)
        # At the very edge of the allowance, the solver's own verdict stands.
        passing[done >= self.length] |= self.trace.converged
        counts = np.count_nonzero(coefs, axis=1), np.count_nonzero(~passing, axis=1)
        return coefs[:, features], pulls[:, features], passing[:, features], *counts, gaps
