"""All that it takes to predict new rows, without the training rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

import numpy as np

from shrinklab.analysis.model import (
    INTERCEPT,
    Model,
    coefficient_columns,
    linear_predictor,
    null_linear,
    reference,
)
from shrinklab.analysis.survival import cumulative_hazard, horizon_of
from shrinklab.analysis.terms import TERMS, Terms
from shrinklab.datasets import Column, Feature, Floats, Indices, Rules, categorise
from shrinklab.datasets.outcome import Outcome
from shrinklab.datasets.transforms import PLAIN, Transform
from shrinklab.solvers import FAMILIES


@dataclass(frozen=True)
class Term:
    name: str
    feature: Feature
    coef: float
    per_sd: float
    mean: float  # over the training rows; a missing cell takes it


@dataclass(frozen=True)
class Usual:
    """What a column mostly held, too roughly to give any one row away."""

    value: float | str | None
    low: float = 0.0
    high: float = 0.0


@dataclass(frozen=True)
class Predictor:
    outcome: Outcome
    terms: tuple[Term, ...]
    intercept: float
    rules: Rules
    usual: Mapping[str, Usual] = field(default_factory=dict)  # for each column that is needed
    target_transform: Transform = PLAIN
    null: float = 0.0  # what a model without predictors says
    weight: str | None = None
    reference: float = 0.0  # for survival, the linear predictor at the training means
    horizon: float | None = None
    hazard: float | None = None  # the cumulative hazard there, by the horizon

    @classmethod
    def of(cls, model: Model, horizon: float | None = None) -> "Predictor":
        design, fit, table = model.design, model.fit, model.study.table
        outcome, hazard = design.outcome, None
        numbers = (values.tolist() for values in (fit.coef, model.per_sd, fit.scaling.x_fill))
        terms = tuple(map(Term, design.names, design.features, *numbers))
        needed = {term.feature.column: term.feature.level is None for term in terms if term.coef}
        if outcome.time is not None:
            horizon = horizon_of(design.y, horizon)
            steps = cumulative_hazard(design.y, linear_predictor(fit, design), design.weights)
            hazard = float(steps(horizon))
        others = [outcome.target, *outcome.columns, *filter(None, [design.weight_column])]
        return cls(
            outcome,
            terms,
            fit.intercept,
            Rules.of(table, [*needed, *others]),
            {
                name: _usual(table.columns[name], design.rows, is_number)
                for name, is_number in needed.items()
            },
            design.target_transform,
            null_linear(model.study, design),
            design.weight_column,
            reference(fit),
            None if hazard is None else horizon,
            hazard,
        )

    @property
    def words(self) -> Terms:
        return TERMS[self.outcome.kind]

    @cached_property
    def by_column(self) -> dict[str, list[Term]]:
        """All the terms of each column that the model needs."""
        groups = (list(terms) for _, terms in groupby(self.terms, lambda term: term.feature.column))
        return {terms[0].feature.column: terms for terms in groups if any(t.coef for t in terms)}

    def coefficients(self) -> tuple[list[str], dict[str, Floats]]:
        """The intercept and the kept features, from the largest effect down, as in `Model`."""
        kept = sorted(
            (term for term in self.terms if term.coef), key=lambda term: -abs(term.per_sd)
        )
        coef, per_sd = (
            np.array([getattr(term, name) for term in kept]) for name in ("coef", "per_sd")
        )
        columns = coefficient_columns(
            self.outcome.kind, self.intercept, coef, self.at_means, per_sd
        )
        return [INTERCEPT] * FAMILIES[self.outcome.kind].has_intercept + [
            term.name for term in kept
        ], columns

    @property
    def at_means(self) -> float:
        """The linear predictor of a row with every feature at its training mean."""
        return self.intercept - self.reference + sum(term.coef * term.mean for term in self.terms)


def _usual(column: Column, rows: Indices, is_number: bool) -> Usual:
    if not is_number:
        levels, codes = categorise(column, rows)
        commonest = np.bincount(codes).argmax()
        missing = np.isnan(column.values[rows[codes == commonest][0]])
        return Usual(None if missing else levels[commonest])
    values = column.values[rows]
    low, middle, high = np.nanquantile(values, [0.01, 0.5, 0.99], method="inverted_cdf")
    if low == high:
        low, high = np.nanmin(values), np.nanmax(values)
    # Two digits of the spread, but no fewer than keep a small positive value positive.
    digits = 1 - int(np.floor(np.log10(high - low)))
    low, middle, high = (float(round(v, digits) or f"{v:.1g}") for v in (low, middle, high))
    return Usual(middle, low, high)
