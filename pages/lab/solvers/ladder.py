"""The implementation ladder: one lasso, solved by ever better code, as p grows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from time import perf_counter

import numpy as np

from shrinklab.analysis import progress
from shrinklab.analysis.lessons.refits import draw_samples
from shrinklab.datasets import Simulation
from shrinklab.pages.lab.solvers.race import distance
from shrinklab.pages.lab.solvers.stopwatch import on_one_thread, timed
from shrinklab.solvers import fit
from shrinklab.solvers.arrays import Floats, Indices
from shrinklab.solvers.reference import implementations

Solver = Callable[[Floats, Floats], Floats]

# With fewer rows, the interpreter's overhead hides what the layout in memory costs.
PROBLEM = Simulation(n=4000, nonzero=10, correlation=0.7)
FEATURES = (10, 20, 50, 100, 200, 500, 1000)
LAM = 0.05
TOLERANCE = 1e-7
BUDGET = 5.0  # seconds
RECOMPUTED, SINGLE, OWN = "Recomputed residual", "float32, fixed sweeps", "Shrinklab"
NAMES = RECOMPUTED, "Updated residual", "Column-major", "numba", SINGLE, OWN, "scikit-learn"
_MOST_SWEEPS = 1000


@dataclass(frozen=True)
class Ladder:
    """One entry a value of p for each implementation; NaN where it was out of time."""

    features: Indices
    fixed_sweeps: int
    seconds: dict[str, Floats]
    distance: dict[str, Floats]  # from the optimum, relative to its length
    rounding: Floats  # between single and double precision after the fixed sweeps


def _in_precision(dtype: type, tolerance: float, sweeps: int, X: Floats, y: Floats) -> Floats:
    columns: Floats = X.T.astype(dtype, order="C")
    return implementations.compiled(columns, y.astype(dtype), LAM, 0.0, tolerance, sweeps).astype(
        np.float64
    )


def solvers(fixed_sweeps: int) -> dict[str, Solver]:
    """Each is given row-major doubles, and pays for any copy that it makes."""
    rule = LAM, 0.0, TOLERANCE, _MOST_SWEEPS
    ladder: list[Solver] = [
        lambda X, y: implementations.recomputing(X, y, *rule),
        lambda X, y: implementations.updating(X, y, *rule),
        lambda X, y: implementations.updating(np.asfortranarray(X), y, *rule),
        partial(_in_precision, np.float64, TOLERANCE, _MOST_SWEEPS),
        partial(_in_precision, np.float32, 0.0, fixed_sweeps),
        lambda X, y: fit(X, y, LAM, standardize=False, intercept=False).coef,
    ]
    if find_spec("sklearn"):
        from sklearn.linear_model import Lasso  # takes over a second

        ladder.append(lambda X, y: Lasso(LAM, fit_intercept=False).fit(X, y).coef_)
    return dict(zip(NAMES, ladder, strict=False))


def _sample(p: int) -> tuple[Floats, Floats]:
    X, y = draw_samples(replace(PROBLEM, p=p), 1)[0]
    return np.ascontiguousarray(X), y


def _warm_up(ladder: dict[str, Solver], report: Callable[[float], None]) -> None:
    """Shrinklab picks its kernels by the data's shape, so it sees both ends."""
    X, y = _sample(FEATURES[0])
    for done, solver in enumerate(ladder.values()):
        report(done / len(ladder))
        solver(X, y)
    ladder[OWN](*_sample(FEATURES[-1]))


@on_one_thread()
def time_ladder(fixed_sweeps: int, budget: float = BUDGET) -> Ladder:
    """All solve the smallest problem. One that would overrun its share then drops out."""
    preparing = progress.task("Loading and compiling, which is not timed")
    preparing(0.0)
    ladder = solvers(fixed_sweeps)
    _warm_up(ladder, preparing)

    seconds = {name: np.full(len(FEATURES), np.nan) for name in ladder}
    distances = {name: np.full(len(FEATURES), np.nan) for name in ladder}
    rounding: list[float] = []
    deadline = perf_counter() + budget

    def has_time(name: str, i: int) -> bool:
        """No time grows much faster than p². After a NaN the answer stays no."""
        expected = seconds[name][i - 1] * (FEATURES[i] / FEATURES[i - 1]) ** 2
        return i == 0 or bool(expected < min(budget / 4, deadline - perf_counter()))

    for i, p in enumerate(FEATURES):
        able = [name for name in ladder if has_time(name, i)]
        if not able:
            break
        X, y = _sample(p)
        optimum = _in_precision(np.float64, 1e-13, _MOST_SWEEPS, X, y)
        double = _in_precision(np.float64, 0.0, fixed_sweeps, X, y)
        rounding.append(distance(ladder[SINGLE](X, y), double))
        report = progress.task(f"Timing {p:,} features")
        # From the top of the ladder down, so that the deadline cuts off the fewest.
        for done, name in enumerate(reversed(able)):
            report((i + done / len(able)) / len(FEATURES))
            if done == 0 or has_time(name, i):
                coef, seconds[name][i] = timed(partial(ladder[name], X, y))
                distances[name][i] = distance(coef, optimum)
    reached = len(rounding)
    return Ladder(
        np.array(FEATURES[:reached]),
        fixed_sweeps,
        {name: values[:reached] for name, values in seconds.items()},
        {name: values[:reached] for name, values in distances.items()},
        np.array(rounding),
    )
