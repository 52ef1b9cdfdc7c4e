"""Preparing the data before splitting them, beside preparing them inside each fold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from shrinklab.analysis import progress
from shrinklab.analysis.lessons.refits import Sample, draw_samples
from shrinklab.datasets import Simulation, build_design, load_builtin
from shrinklab.datasets.encoding import dense
from shrinklab.solvers import assign_folds, fit_path, lambda_grid, standardized
from shrinklab.solvers.arrays import Floats, Indices

# From training rows, their targets and validation rows to predictions (rows, λ), and certified.
Recipe = Callable[[Floats, Floats, Floats], tuple[Floats, bool]]

FOLDS = 5
ROWS = (20, 25, 30, 40, 50, 70, 100, 150, 200, 300, 442)
CANDIDATES = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
KEPT = 10
NOISE_ROWS = 50
_LAMS = 40


@dataclass(frozen=True)
class Validation:
    """Each row predicted from the other folds, at the λ with the least validation error."""

    actual: Floats
    predicted: Floats
    certified: bool

    @property
    def r2(self) -> float:
        return float(1 - np.mean((self.actual - self.predicted) ** 2) / self.actual.var())


@dataclass(frozen=True)
class Leak:
    sizes: Sequence[int]
    wrong: list[Validation]
    right: list[Validation]


def validate(X: Floats, y: Floats, recipe: Recipe, seed: int) -> Validation:
    folds, predictions, certified = assign_folds(len(y), FOLDS, seed), np.empty((len(y), _LAMS)), []
    for fold in range(FOLDS):
        out = folds == fold
        predictions[out], converged = recipe(X[~out], y[~out], X[out])
        certified.append(converged)
    best = np.argmin(((predictions - y[:, None]) ** 2).sum(axis=0))
    return Validation(y, predictions[:, best], all(certified))


def diabetes() -> Sample:
    design = build_design(load_builtin("diabetes"), "Y")
    return dense(design.X), design.y


def _fitted(
    l1_ratio: float, lams: Floats, standardize: bool, X: Floats, y: Floats, new: Floats
) -> tuple[Floats, bool]:
    path = fit_path(X, y, l1_ratio, lams=lams, standardize=standardize)
    return path.predict(new), bool(path.converged.all())


def scaling_first(l1_ratio: float, seed: int) -> Leak:
    """On ever more of the diabetes rows. The wrong way scales X and y once, on all of them."""
    all_X, all_y = diabetes()
    order = np.random.default_rng(seed).permutation(len(all_y))
    wrong, right = [], []
    for n in ROWS:
        X, y = all_X[order[:n]], all_y[order[:n]]
        lams, problem = lambda_grid(X, y, l1_ratio, count=_LAMS), standardized(X, y)
        s = problem.scaling.y_scale
        scaled = validate(problem.X, y / s, partial(_fitted, l1_ratio, lams / s, False), seed)
        wrong.append(Validation(y, s * scaled.predicted, scaled.certified))
        right.append(validate(X, y, partial(_fitted, l1_ratio, lams, True), seed))
    return Leak(ROWS, wrong, right)


def most_correlated(X: Floats, y: Floats) -> Indices:
    strength = np.abs((y - y.mean()) @ X) / X.std(axis=0)
    return np.sort(np.argsort(-strength)[:KEPT])


def _selecting(recipe: Recipe, X: Floats, y: Floats, new: Floats) -> tuple[Floats, bool]:
    kept = most_correlated(X, y)
    return recipe(X[:, kept], y, new[:, kept])


def selecting_first(l1_ratio: float, seed: int) -> Leak:
    """y is pure noise. The wrong way picks its best-correlated features once, on all rows."""
    noise = Simulation(NOISE_ROWS, CANDIDATES[-1], 0, "independent", seed=seed)
    all_X, y = draw_samples(noise, 1)[0]
    wrong, right, report = [], [], progress.task("Cross-validating")
    for p in CANDIDATES:
        report(p / CANDIDATES[-1])
        X = all_X[:, :p]
        picked = X[:, most_correlated(X, y)]
        recipe = partial(_fitted, l1_ratio, lambda_grid(picked, y, l1_ratio, count=_LAMS), True)
        wrong.append(validate(picked, y, recipe, seed))
        right.append(validate(X, y, partial(_selecting, recipe), seed))
    return Leak(CANDIDATES, wrong, right)
