"""Two classes on a plane, and their logistic regression along λ."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linprog
from scipy.special import expit

from shrinklab.analysis.lessons.errors import Unsuited
from shrinklab.analysis.lessons.fitted import Stops, rounded
from shrinklab.analysis.study import Study
from shrinklab.solvers import fit_path
from shrinklab.solvers.arrays import Flags, Floats

LAMS = rounded(np.geomspace(1e-6, 10, 57), 2)
PER_CLASS = 12
# How far the classes' centres lie from the origin in each example.
EXAMPLES = {"mixed": 0.75, "apart": 1.7}


@dataclass(frozen=True)
class Classes:
    X: Floats  # (points, 2)
    is_yes: Flags
    features: tuple[str, ...] = ("x₁", "x₂")
    names: tuple[str, str] = ("No", "Yes")
    weights: Floats | None = None
    editable: bool = True

    @classmethod
    def of(cls, yes: ArrayLike, no: ArrayLike) -> "Classes":
        first, second = np.asarray(yes, float), np.asarray(no, float)
        return cls(np.r_[first, second], np.arange(len(first) + len(second)) < len(first))

    def separable(self) -> bool:
        """Whether some straight line has each class strictly on a side of its own."""
        signed = np.c_[self.X, np.ones(len(self.X))] * np.where(self.is_yes, 1, -1)[:, None]
        return bool(
            linprog(np.zeros(3), -signed, -np.ones(len(signed)), bounds=(None, None)).success
        )


def example_points(example: str) -> tuple[Floats, Floats]:
    """Those of Yes, and those of No."""
    scatter = np.random.default_rng(3).uniform(-1, 1, (2, PER_CLASS, 2)) * (1.5, 1.8)
    centre = EXAMPLES[example] * np.array([1, 0.4])
    return (scatter[0] + centre).round(2), (scatter[1] - centre).round(2)


def data_classes(study: Study, names: tuple[str, ...]) -> Classes:
    """Two features of a yes/no outcome, standardised."""
    design = study.design
    if design.target_levels is None or len(names) < 2:
        raise Unsuited(
            "This lesson needs a yes/no outcome and two features. "
            "Choose such an outcome or other data in the sidebar."
        )
    X = design.cells([design.names.index(name) for name in names])
    X = np.nan_to_num(X - np.nanmean(X, axis=0))
    X /= np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    return Classes(X, design.y == 1, names, design.target_levels, design.weights, editable=False)


@dataclass(frozen=True)
class Logistic:
    """One row a λ, ascending."""

    classes: Classes
    lams: Floats
    coefs: Floats
    intercepts: Floats
    converged: Flags

    @property
    def steepness(self) -> Floats:
        return np.asarray(np.linalg.norm(self.coefs, axis=1))

    def scores(self, X: Floats) -> Floats:
        return self.coefs @ X.T + self.intercepts[:, None]

    def probabilities(self, X: Floats) -> Floats:
        return np.asarray(expit(self.scores(X)))

    @property
    def mistakes(self) -> Floats:
        wrong = (self.scores(self.classes.X) > 0) != self.classes.is_yes
        return np.asarray(np.count_nonzero(wrong, axis=1))


def logistic(classes: Classes, l1_ratio: float, lams: Stops) -> Logistic:
    path = fit_path(
        classes.X,
        classes.is_yes.astype(float),
        l1_ratio,
        lams=lams,
        family="binomial",
        standardize=False,
        weights=classes.weights,
    )
    return Logistic(
        classes, path.lams[::-1], path.coefs[::-1], path.intercepts[::-1], path.converged[::-1]
    )
