"""Four iterative methods and the exact ones, on one problem."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from shrinklab.analysis import progress
from shrinklab.analysis.lessons.refits import draw_samples
from shrinklab.datasets import Simulation
from shrinklab.pages.lab.solvers.stopwatch import on_one_thread, timed
from shrinklab.solvers import fit, split_penalty
from shrinklab.solvers.arrays import Floats, Indices
from shrinklab.solvers.lars import lars
from shrinklab.solvers.reference import implementations, proximal

SWEEPS: Indices = np.unique(np.geomspace(1, 2000, 36).round().astype(np.intp))
# A method this close to the optimum, relative to the optimum's length, has finished.
FINISH = 1e-8


@dataclass(frozen=True)
class Run:
    """One entry for each of `SWEEPS`, up to the one at which the method finished."""

    coefs: Floats
    distance: Floats
    seconds: Floats

    @property
    def sweeps(self) -> Indices:
        return SWEEPS[: len(self.distance)]

    @property
    def finished(self) -> bool:
        return bool(self.distance[-1] <= FINISH)


@dataclass(frozen=True)
class Exact:
    distance: float
    seconds: float
    steps: int | None = None


@dataclass(frozen=True)
class Race:
    lam: float
    optimum: Floats
    certified: bool
    runs: dict[str, Run]
    exact: dict[str, Exact]


@on_one_thread()
def race(simulation: Simulation, l1_ratio: float, strength: float) -> Race:
    """λ is `strength` times the λ at which the lasso's model becomes empty."""
    X, y = draw_samples(simulation, 1)[0]
    lam = strength * float(np.abs(y @ X).max()) / len(y)
    l1, l2 = split_penalty(lam, l1_ratio, 1.0)
    solve = partial(fit, X, y, lam, standardize=False, intercept=False)
    best = solve(l1_ratio)

    problem, step = (np.ascontiguousarray(X.T), y, l1, l2), proximal.safe_step(X, l2)
    methods: dict[str, Callable[[int], Floats]] = {
        "Coordinate descent": partial(implementations.compiled, *problem, 0.0),
        "FISTA": partial(proximal.fista, *problem, step),
        "ISTA": partial(proximal.ista, *problem, step),
        "Subgradient": partial(proximal.subgradient_descent, *problem, step),
    }
    runs = {}
    for name, method in methods.items():
        runs[name] = _run(method, best.coef, progress.task(f"Timing: {name}"))

    exact = {}
    if l1 > 0:
        (coef, steps), seconds = timed(partial(_by_lars, X, y, l1, l2))
        exact["LARS"] = Exact(distance(coef, best.coef), seconds, steps)
    coef, seconds = timed(partial(_ridge_closed_form, X, y, lam))
    name = "Closed form (for ridge only)" if l1 > 0 else "Closed form"
    exact[name] = Exact(distance(coef, solve(0.0).coef), seconds)
    exact["Shrinklab"] = Exact(0.0, timed(partial(solve, l1_ratio))[1])
    return Race(lam, best.coef, best.converged, runs, exact)


def distance(coef: Floats, optimum: Floats) -> float:
    return float(np.linalg.norm(coef - optimum) / np.linalg.norm(optimum))


def _run(
    method: Callable[[int], Floats],
    optimum: Floats,
    report: Callable[[float], None],
) -> Run:
    """Each point is a run of its own from 0, so no bookkeeping is timed."""
    report(0.0)
    method(1)  # compiles
    coefs, distances, seconds = [], [], []
    for sweeps in SWEEPS.tolist():
        report(sweeps / SWEEPS[-1])
        coef, taken = timed(partial(method, sweeps))
        coefs.append(coef)
        distances.append(distance(coef, optimum))
        seconds.append(taken)
        if distances[-1] <= FINISH:
            break
    # A longer run contains a shorter one, so where it was quicker the shorter was interrupted.
    least = np.minimum.accumulate(seconds[::-1])[::-1]
    return Run(np.array(coefs), np.array(distances), least)


def _by_lars(X: Floats, y: Floats, l1: float, l2: float) -> tuple[Floats, int]:
    n, p = X.shape
    if l2 > 0:  # an elastic net is a lasso on p more rows (Zou and Hastie 2005)
        X, y = np.r_[X, np.sqrt(n * l2) * np.eye(p)], np.r_[y, np.zeros(p)]
    knots = lars(X, y, lam_min=l1 * n / len(y))
    return knots.coefs[-1], len(knots.events)


def _ridge_closed_form(X: Floats, y: Floats, l2: float) -> Floats:
    n, p = X.shape
    return np.asarray(np.linalg.solve(X.T @ X + n * l2 * np.eye(p), y @ X), np.float64)
