"""Stability selection (Meinshausen and Bühlmann 2010), on complementary half-samples."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shrinklab.analysis import costs, progress
from shrinklab.analysis.admission import Cost, admitted
from shrinklab.analysis.penalties import DEFAULT_MIX, Penalty
from shrinklab.analysis.study import Study
from shrinklab.analysis.validation.folds import Scheme, make_folds
from shrinklab.datasets import DataError, Design
from shrinklab.solvers import fit_path
from shrinklab.solvers.arrays import Flags, Floats, Indices
from shrinklab.solvers.jobs import Job, Meter, single_threaded_blas, thread_count

PENALTIES = (Penalty.LASSO, Penalty.ELASTIC_NET)
FEWEST_ROWS = 6
# On smaller data a fit is mostly Python, which threads cannot share.
THREADED_CELLS = 10_000


@dataclass(frozen=True)
class Resampling:
    count: int = 200
    seed: int = 0
    mix: float = DEFAULT_MIX  # of the elastic net


class _Picks(NamedTuple):
    features: Indices  # those that one half-sample ever selects
    bits: NDArray[np.uint8]  # for each of them, one bit a λ₁
    converged: Flags


@dataclass(frozen=True)
class Selections:
    """What one penalty selects in each half-sample at each λ₁. Unpenalised features are omitted."""

    penalty: Penalty
    l1s: Floats
    halves: tuple[_Picks, ...]

    @property
    def converged(self) -> Flags:
        return np.asarray(np.all([half.converged for half in self.halves], axis=0))

    def frequencies(self, units: Indices) -> Floats:
        """(λ₁, unit): how often at least one of a unit's features is selected.

        `units` gives each feature's unit, numbered from 0.
        """
        counts = np.zeros((units.max() + 1, len(self.l1s)))
        for features, bits, _ in self.halves:
            present, place = np.unique(units[features], return_inverse=True)
            merged = np.zeros((len(present), bits.shape[1]), np.uint8)
            np.bitwise_or.at(merged, place, bits)
            counts[present] += np.unpackbits(merged, axis=1, count=len(self.l1s))
        return counts.T / len(self.halves)


def half_sample(study: Study, seed: int, index: int) -> Indices:
    """Halves 2k and 2k + 1 share a shuffle, and the events. Groups and copies stay together."""
    plan, rows = study.plan, len(study.design.y)
    rng = np.random.default_rng([seed, index // 2])
    if (
        plan.scheme is Scheme.GROUP
        or plan.copies_together
        or study.family.strata(study.design.y) is not None
    ):
        scheme = Scheme.GROUP if plan.scheme is Scheme.GROUP else Scheme.SHUFFLED
        halving = replace(plan, scheme=scheme, count=2, seed=int(rng.integers(2**31)))
        sides = np.asarray(make_folds(halving, study.table, study.design))
    else:
        sides = rng.permutation(rows) // (rows // 2)
    return np.flatnonzero(sides == index % 2)


def select(
    study: Study, resampling: Resampling, lam: float | None = None, some: range | None = None
) -> tuple[Selections, ...]:
    """Lasso and elastic net on the same halves, at the λ₁ of the study's grid or of one `lam`.

    Sharing λ₁ leaves the ridge term as the only difference between the two. `some` picks halves.
    """
    if len(study.design.y) < FEWEST_ROWS:
        raise DataError(f"Stability selection needs at least {FEWEST_ROWS} rows to halve.")
    l1s = (study.path.lams if lam is None else np.array([lam])) * study.spec.l1_ratio

    def refit(index: int, _meter: Meter) -> list[_Picks]:
        half = study.design.take(half_sample(study, resampling.seed, index))
        return [_picks(study, half, l1s, penalty.l1_ratio(resampling.mix)) for penalty in PENALTIES]

    overall, some = (
        progress.task(f"Refitting on {resampling.count} half-samples"),
        some or range(resampling.count),
    )
    job = Job(
        lambda share: overall((some.start + share * len(some)) / resampling.count),
        thread_count(None),
        heavy=study.size.rows * study.size.features > THREADED_CELLS,
    )
    with admitted("Stability selection", cost(study, resampling)), single_threaded_blas.held():
        halves = job.run([partial(refit, index) for index in some], until=1.0)
    return tuple(
        Selections(penalty, l1s, picks)
        for penalty, picks in zip(PENALTIES, zip(*halves, strict=True), strict=True)
    )


def cost(study: Study, resampling: Resampling) -> Cost:
    return costs.stability(study.size, resampling.count, resampling.mix)


def joined(parts: list[tuple[Selections, ...]]) -> tuple[Selections, ...]:
    """Results of `select` on different halves as one."""
    return tuple(
        replace(same[0], halves=tuple(half for part in same for half in part.halves))
        for same in zip(*parts, strict=True)
    )


def _picks(study: Study, half: Design, l1s: Floats, l1_ratio: float) -> _Picks:
    selected, converged = np.zeros((len(l1s), half.X.shape[1]), bool), np.ones(len(l1s), bool)
    if not study.family.is_constant(half.y, half.weights):
        options = study.options_for(half)
        path = fit_path(half.X, half.y, l1_ratio, lams=l1s / l1_ratio, **options)
        selected, converged = path.std_coefs != 0, path.converged
    penalised = half.penalty_factors is None or half.penalty_factors > 0
    ever = np.flatnonzero(selected.any(axis=0) & penalised)
    return _Picks(ever, np.packbits(selected[:, ever].T, axis=1), converged)


def false_selection_bound(frequencies: Floats, candidates: int, threshold: float) -> Floats:
    """E[false selections] ≤ q²/((2π − 1)p) at each λ₁, where q is the mean number selected."""
    return np.asarray(frequencies.sum(axis=-1) ** 2 / ((2 * threshold - 1) * candidates))
