"""Problems to run coordinate descent on, and the runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from shrinklab.analysis.admission import Cost, admitted
from shrinklab.analysis.lazy import lazy
from shrinklab.analysis.lessons.fitted import stand_in_note
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.study import Study
from shrinklab.figures.features import feature_colours
from shrinklab.solvers import Fit, Order, Trace, fit, split_penalty, trace_descent
from shrinklab.solvers.arrays import Floats

Start = Literal["cold", "warm"]

# A warm start is the fit at this many times λ: about one step back along a path.
WARM = 1.1
# A run may record this many updates, and take about this many multiplications.
MOST_UPDATES = 4_100_000
MOST_WORK = 3e9
TOY_ROWS = 60
TOY_LEAST_SQUARES = (0.6, 2.0)


@dataclass(frozen=True)
class Task:
    """Minimise ‖y − Xβ‖²/2n + Σ factors[j]·(l1·|β[j]| + l2·β[j]²/2)."""

    names: Sequence[str]
    X: Floats
    y: Floats
    factors: Floats
    lam: float
    l1: float
    l2: float
    penalty: Penalty
    standardized: bool
    best: Floats  # from the fast solver
    best_converged: bool
    warm_start: Callable[[], Floats]
    held: int = 0  # other features, fixed at their fitted values and already taken out of y
    held_penalty: float = 0.0
    colours: Sequence[str] | None = None  # each feature's, where all of a study's are shown
    note: str = ""

    @lazy
    def mean_squares(self) -> Floats:
        return np.asarray(np.einsum("ij,ij->j", self.X, self.X) / len(self.y))

    @lazy
    def _products(self) -> tuple[Floats, Floats]:
        return self.y @ self.X / len(self.y), self.X.T @ self.X / len(self.y)

    def correlations(self, coefs: Floats) -> Floats:
        """Xᵀr/n for each row of coefficients, by way of the shorter side of X."""
        rows, features = self.X.shape
        if features > rows:
            return np.asarray((self.y - coefs @ self.X.T) @ self.X / rows)
        xy, gram = self._products
        return xy - coefs @ gram


@dataclass(frozen=True)
class OnData:
    """The study's own problem at λ or, given a `pair` of features, its slice through the fit."""

    study: Study
    lam: float
    pair: tuple[str, str] | None = None

    @property
    def fingerprint(self) -> object:
        return self.study.fingerprint, self.lam, self.pair

    def task(self) -> Task:
        study, fitted = self.study, self.study.fit_at(self.lam)
        problem = study.problem_of(fitted)
        chosen = np.array([study.design.names.index(name) for name in self.pair or ()], np.intp)
        with admitted("Coordinate descent", Cost(2 * study.size.dense * (not self.pair))):
            X = (problem.columns.take(chosen) if self.pair else problem.columns).dense()
        whole = Task(
            study.design.names,
            X,
            problem.y,
            problem.factors,
            self.lam,
            *study.penalties(self.lam),
            study.penalty,
            study.spec.standardize,
            fitted.std_coef,
            fitted.converged,
            lambda: study.fit_at(WARM * self.lam).std_coef,
            note=stand_in_note(study),
        )
        if self.pair is None:
            return replace(whole, colours=feature_colours(study))
        held = whole.best.copy()
        held[chosen] = 0
        return replace(
            whole,
            names=self.pair,
            y=whole.y - problem.columns.fitted(held),
            factors=whole.factors[chosen],
            best=whole.best[chosen],
            warm_start=lambda: whole.warm_start()[chosen],
            held=len(held) - 2,
            held_penalty=float(whole.factors @ (whole.l1 * abs(held) + whole.l2 * held**2 / 2)),
        )


@dataclass(frozen=True)
class Toy:
    """Two standardised features with exactly this correlation."""

    correlation: float
    lam: float
    l1_ratio: float

    def task(self) -> Task:
        draws = np.random.default_rng(0).standard_normal((TOY_ROWS, 3))
        first, other, noise = np.linalg.qr(draws - draws.mean(axis=0)).Q.T * np.sqrt(TOY_ROWS)
        second = self.correlation * first + np.sqrt(1 - self.correlation**2) * other
        X = np.column_stack([first, second])
        y = X @ TOY_LEAST_SQUARES + 0.6 * noise

        def fit_at(lam: float) -> Fit:
            return fit(X, y, lam, self.l1_ratio, standardize=False, intercept=False)

        fitted = fit_at(self.lam)
        return Task(
            ("x1", "x2"),
            X,
            y,
            np.ones(2),
            self.lam,
            *split_penalty(self.lam, self.l1_ratio, 1.0),
            Penalty.of(self.l1_ratio),
            False,
            fitted.coef,
            fitted.converged,
            lambda: fit_at(WARM * self.lam).coef,
        )


@dataclass(frozen=True)
class Runner:
    order: Order = "cyclic"
    start: Start = "cold"

    def run(self, task: Task, max_sweeps: int) -> Trace:
        """Large problems get fewer sweeps than asked for, so that no run takes long."""
        rows, features = task.X.shape
        work = min(rows, features) + (5 * features if self.order == "greedy" else 0)
        affordable = max(1, int(min(MOST_UPDATES, MOST_WORK / work) / features))
        return trace_descent(
            task.X,
            task.y,
            task.l1,
            task.l2,
            factors=task.factors,
            order=self.order,
            start=task.warm_start() if self.start == "warm" else None,
            max_sweeps=min(max_sweeps, affordable),
        )


def telling_pair(study: Study, lam: float) -> tuple[str, str]:
    """Of the features with the largest coefficients, the two that correlate most."""
    sizes = np.abs(study.fit_at(lam).std_coef)
    leading = np.sort(np.argsort(-sizes, kind="stable")[: np.clip(np.count_nonzero(sizes), 2, 12)])
    columns = study.problem.columns.take(leading).dense()
    columns = columns / np.maximum(np.linalg.norm(columns, axis=0), np.finfo(float).tiny)
    first, second = np.triu_indices(len(leading), 1)
    closest = np.argmax(np.abs(columns.T @ columns)[first, second])
    return study.design.names[leading[first[closest]]], study.design.names[leading[second[closest]]]
