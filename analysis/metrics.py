"""How good predictions are, in each family's own measures."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shrinklab.analysis.terms import capitalised
from shrinklab.datasets import Floats, Indices
from shrinklab.datasets.outcome import OutcomeKind
from shrinklab.datasets.transforms import PLAIN, Transform
from shrinklab.datasets.wording import number
from shrinklab.solvers import FAMILIES, Family, Metric


@dataclass(frozen=True)
class Criterion:
    """What a cross-validation measures, with the words for it."""

    metric: Metric
    weighted: bool = False
    logged: bool = False  # of the target's log

    @property
    def label(self) -> str:
        return "weighted " * self.weighted + self.metric.label + " of the log" * self.logged

    @property
    def title(self) -> str:
        return capitalised(self.label)

    @property
    def noun(self) -> str:
        """The short name, for a sentence."""
        return "error" if self.metric.name == "mse" else self.metric.label

    @property
    def optimum(self) -> str:
        return "maximum" if self.metric.higher_is_better else "minimum"

    @property
    def best(self) -> str:
        return "highest" if self.metric.higher_is_better else "least"

    @property
    def worse(self) -> str:
        return "below" if self.metric.higher_is_better else "above"

    def loss(self, values: Floats | float) -> Floats:
        """Values that are 0 at best. The metrics that rise with merit all end at 1."""
        return np.asarray(1 - values if self.metric.higher_is_better else values)


@dataclass(frozen=True)
class Measure:
    label: str
    value: float

    @property
    def text(self) -> str:
        """A share near 1 gets the digits that tell it from 1."""
        if not self.label.startswith(("R²", "deviance explained")):
            return number(self.value)
        digits = 5 if self.value > 0.999 else 3
        return number(round(self.value, digits), digits)


@dataclass(frozen=True)
class Score:
    """Predictions for some rows, beside what happened."""

    kind: OutcomeKind
    actual: Floats  # in the target's own units; for survival, time and event
    linear: Floats  # the linear predictor; for a number, the prediction in the target's units
    null: Floats  # the same from a model without predictors
    rows: Indices  # positions in the table
    weights: Floats | None = None
    converged: bool = True
    transform: Transform = PLAIN
    hazards: Callable[[Floats], Floats] | None = None
    """For survival: each row's cumulative hazard at some times, as (rows, times)."""

    @property
    def family(self) -> Family:
        return FAMILIES[self.kind]

    @property
    def predicted(self) -> Floats:
        return self.family.mean(self.linear)

    @property
    def error(self) -> float:
        """The mean deviance, which for a number is the mean squared error."""
        return self.family.deviance(self.actual, self.linear, self.weights)

    @property
    def baseline(self) -> float:
        return self.family.deviance(self.actual, self.null, self.weights)

    @property
    def explained(self) -> float:
        """The share of the baseline's deviance that is gone; for a number, R²."""
        return 1 - self.error / self.baseline if self.baseline else math.nan

    @property
    def dispersion(self) -> float:
        """For counts: the squared misses, as a multiple of what Poisson noise would give."""
        pearson = (self.actual - self.predicted) ** 2 / np.maximum(self.predicted, 1e-300)
        return float(np.average(pearson, weights=self.weights))

    def by(self, name: str) -> Measure:
        metric = self.family.metrics[name]
        return Measure(metric.label, metric.score(self.actual, self.linear, self.weights))

    def measures(self) -> dict[str, Measure]:
        """The main one first. The keys appear in saved models and in the command's JSON."""
        return _MEASURES[self.kind](self)

    def summary(self) -> str:
        measures = ", ".join(f"{one.label} {one.text}" for one in self.measures().values())
        return "weighted " * (self.weights is not None) + measures


def _of_a_number(score: Score) -> dict[str, Measure]:
    measures = {
        "r2": Measure("R²", score.explained),
        "rmse": Measure("RMSE", math.sqrt(score.error)),
    }
    if score.transform.log:
        logs = score.transform(score.actual), score.transform(score.linear)
        error = score.family.deviance(*logs, score.weights)
        measures["rmse_log"] = Measure("RMSE of the log", math.sqrt(error))
    return measures


_MEASURES: dict[OutcomeKind, Callable[[Score], dict[str, Measure]]] = {
    OutcomeKind.NUMBER: _of_a_number,
    OutcomeKind.YES_NO: lambda score: {
        name: score.by(name) for name in ("auc", "brier", "deviance")
    },
    OutcomeKind.COUNT: lambda score: {
        "deviance_explained": Measure("deviance explained", score.explained),
        "deviance": score.by("deviance"),
        "dispersion": Measure("dispersion", score.dispersion),
    },
    OutcomeKind.SURVIVAL: lambda score: {"concordance": score.by("concordance")},
}
