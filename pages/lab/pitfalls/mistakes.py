"""Mistakes that change the fitted model, each beside the right way, as the mistake grows."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from shrinklab.analysis.lessons.refits import draw_samples, expected_error, plain_path
from shrinklab.datasets import Simulation, sparse_example
from shrinklab.solvers import (
    fit,
    fit_path,
    from_textbook,
    join_penalty,
    split_penalty,
    trace_descent,
)
from shrinklab.solvers.arrays import Floats
from shrinklab.solvers.reference.absolute_loss import fit_absolute_loss

ORDINARY = Simulation(n=40, p=16, nonzero=4, pattern="independent", noise=2.0)
COLLINEAR = Simulation(n=100, p=16, nonzero=4, pattern="equal", correlation=0.95, noise=0.5)
LINE = Simulation(n=20, p=1, nonzero=1)

UNITS = 10 ** (np.arange(-12, 13) / 4)
OFFSETS = np.arange(0.0, 51, 2)
ALPHAS = 10 ** (np.arange(-24, 9) / 8)
PUSHES = np.arange(0.0, 31)
COLLINEAR_LAM = 0.01
LINE_LAM = 0.05
STALL = 1e-3  # a common stopping rule: the objective falls by less than this share in a sweep
# Wide enough to hold the best λ in any of the units.
_LAMS = np.geomspace(100, 1e-9, 221)


@dataclass(frozen=True)
class Models:
    """One model for each size of the mistake."""

    coefs: Floats
    intercepts: Floats  # less the true intercept
    errors: Floats  # expected, on new rows

    @classmethod
    def of(cls, simulation: Simulation, rows: Floats) -> "Models":
        """Each row holds the coefficients, then the intercept."""
        coefs, intercepts = rows[:, :-1], rows[:, -1]
        return cls(coefs, intercepts, expected_error(simulation, coefs) + intercepts**2)

    @classmethod
    def through_zero(cls, simulation: Simulation, coefs: Floats) -> "Models":
        return cls.of(simulation, np.c_[coefs, np.zeros(len(coefs))])

    def predict(self, X: Floats) -> Floats:
        return self.coefs @ X.T + self.intercepts[:, None]


@dataclass(frozen=True)
class Mistake:
    sizes: Floats
    wrong: Models
    right: Models
    certified: bool


@dataclass(frozen=True)
class TunedMistake(Mistake):
    """Both ways use the λ that is best for the right one."""

    lam: float
    retuned_errors: Floats  # of the wrong way at its own best λ


def _tuned(
    sizes: Floats, both_paths: Callable[[float], tuple[Floats, Floats, bool]]
) -> TunedMistake:
    """`both_paths` gives the wrong and the right path, as rows for `Models.of`."""
    wrong, right, certified = zip(*(both_paths(size) for size in sizes), strict=True)
    best = int(np.argmin(Models.of(ORDINARY, right[0]).errors))
    return TunedMistake(
        sizes,
        Models.of(ORDINARY, np.array(wrong)[:, best]),
        Models.of(ORDINARY, np.array(right)[:, best]),
        all(certified),
        float(_LAMS[best]),
        np.array([Models.of(ORDINARY, path).errors.min() for path in wrong]),
    )


def sample_of(simulation: Simulation, seed: int) -> tuple[Floats, Floats]:
    return draw_samples(replace(simulation, seed=seed), 1)[0]


def unscaled_column(l1_ratio: float, seed: int) -> TunedMistake:
    """x1 is multiplied by each of `UNITS`. Coefficients come back in its first unit."""
    X, y = sample_of(ORDINARY, seed)

    def both_paths(unit: float) -> tuple[Floats, Floats, bool]:
        # The columns start equal in spread, so the two ways agree until the unit changes.
        units = np.r_[unit, np.ones(ORDINARY.p - 1)] / X.std(axis=0)
        recorded = X * units
        scales = recorded.std(axis=0)
        wrong = plain_path(recorded, y, l1_ratio, _LAMS)
        right = plain_path(recorded / scales, y, l1_ratio, _LAMS)
        return (
            np.c_[wrong.coefs * units, wrong.intercepts],
            np.c_[right.coefs / scales * units, right.intercepts],
            bool(wrong.converged.all() and right.converged.all()),
        )

    return _tuned(UNITS, both_paths)


def penalised_intercept(l1_ratio: float, seed: int) -> TunedMistake:
    """Each of `OFFSETS` is added to y. The wrong way fits it by a penalised column of ones."""
    X, y = sample_of(ORDINARY, seed)

    def both_paths(offset: float) -> tuple[Floats, Floats, bool]:
        wrong = plain_path(np.c_[X, np.ones(len(y))], y + offset, l1_ratio, _LAMS)
        right = fit_path(X, y + offset, l1_ratio, lams=_LAMS, standardize=False)
        return (
            np.c_[wrong.coefs[:, :-1], wrong.coefs[:, -1] - offset],
            np.c_[right.coefs, right.intercepts - offset],
            bool(wrong.converged.all() and right.converged.all()),
        )

    return _tuned(OFFSETS, both_paths)


@dataclass(frozen=True)
class EarlyStop(Mistake):
    stall: int  # the sweep at which the common rule stops
    excess: Floats  # of the objective, as a share of its last value


def early_stop(l1_ratio: float, seed: int) -> EarlyStop:
    X, y = sample_of(COLLINEAR, seed)
    trace = trace_descent(X, y, *split_penalty(COLLINEAR_LAM, l1_ratio, 1.0), max_sweeps=20_000)
    values = trace.objective[COLLINEAR.p - 1 :: COLLINEAR.p]
    stall = 2 + int(np.argmax(values[1:] > (1 - STALL) * values[:-1]))
    sweeps = np.unique([*np.geomspace(1, trace.sweeps, 50).round().astype(int), stall])
    optimum = plain_path(X, y, l1_ratio, np.array([COLLINEAR_LAM]))
    return EarlyStop(
        sweeps.astype(float),
        Models.through_zero(COLLINEAR, trace.coefs_at(sweeps * COLLINEAR.p - 1)),
        Models.through_zero(COLLINEAR, optimum.coefs.repeat(len(sweeps), axis=0)),
        bool(optimum.converged[0]),
        stall,
        values[sweeps - 1] / values[-1] - 1,
    )


def copied_alpha(l1_ratio: float) -> tuple[Floats, Floats, bool]:
    """The sparse example's coefficients, with `ALPHAS` read as a price on ½RSS, then on RSS/2n."""
    X, y, _ = sparse_example()
    misread = [
        join_penalty(*from_textbook(*split_penalty(alpha, l1_ratio, 1.0), len(y)), 1.0)[0]
        for alpha in ALPHAS
    ]
    wrong, right = (plain_path(X, y, l1_ratio, lams) for lams in (np.array(misread), ALPHAS))
    return wrong.coefs[::-1], right.coefs[::-1], bool(wrong.converged.all() & right.converged.all())


@dataclass(frozen=True)
class Outlier(Mistake):
    x: Floats
    y: Floats  # before the push
    row: int


def outlier(seed: int) -> Outlier:
    """One row's y is pushed down. The same L1 penalty sits on a squared and an absolute loss."""
    X, y = sample_of(LINE, seed)
    row = int(np.argsort(X[:, 0])[-3])
    targets = y - np.outer(PUSHES, np.arange(len(y)) == row)
    squared = [fit(X, target, LINE_LAM, standardize=False) for target in targets]
    absolute = [np.append(*fit_absolute_loss(X, target, LINE_LAM)) for target in targets]
    return Outlier(
        PUSHES,
        Models.of(LINE, np.array([np.append(each.coef, each.intercept) for each in squared])),
        Models.of(LINE, np.array(absolute)),
        all(each.converged for each in squared),
        X[:, 0],
        y,
        row,
    )
