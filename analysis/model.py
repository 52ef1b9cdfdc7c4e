"""The model that a study hands over at one λ."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from shrinklab.analysis.lazy import lazy
from shrinklab.analysis.study import Study
from shrinklab.analysis.terms import TERMS
from shrinklab.analysis.uniqueness import stand_ins
from shrinklab.datasets import Design, Floats, Indices
from shrinklab.datasets.outcome import Outcome, OutcomeKind, event_flags
from shrinklab.datasets.wording import counted, named, number, quoted
from shrinklab.solvers import FAMILIES, Fit, NoFiniteAnswer, duplicate_columns, fit, standardized

INTERCEPT = "(intercept)"


@dataclass(frozen=True)
class TableColumn:
    title: str
    meaning: str


COLUMNS = {
    "coefficient": TableColumn("Coefficient", "For one unit of the feature."),
    "odds_ratio": TableColumn("Odds ratio", "What one unit of the feature multiplies the odds by."),
    "rate_ratio": TableColumn("Rate ratio", "What one unit of the feature multiplies the rate by."),
    "hazard_ratio": TableColumn(
        "Hazard ratio", "What one unit of the feature multiplies the hazard by."
    ),
    "per_sd": TableColumn(
        "Per SD",
        "The coefficient for one standard deviation of the feature. Its intercept holds "
        "with every feature at its mean.",
    ),
    "relaxed": TableColumn(
        "Relaxed",
        "The unpenalised fit on the kept features alone: the same choice, without "
        "shrinkage. Empty if no finite one exists.",
    ),
    "true": TableColumn("True", "The coefficient that generated the data."),
}


def cell_text(value: Any) -> str:
    return "" if np.isnan(value) else number(value, 4)


@dataclass(frozen=True)
class Refit:
    """The unpenalised fit on the features that the penalty kept. NaN if none is finite."""

    coef: Floats
    intercept: float
    minimum_norm: bool


def linear_predictor(fitted: Fit, rows: Design) -> Floats:
    """Without an intercept, as in a Cox model, it is 0 for a row at the training means."""
    return fitted.linear_predictor(rows.X, rows.offset) - reference(fitted)


def reference(fitted: Fit) -> float:
    return 0.0 if fitted.family.has_intercept else float(fitted.scaling.x_fill @ fitted.coef)


def null_linear(study: Study, rows: Design) -> float:
    """What a model without predictors says, before any offset: for a number, the mean."""
    if study.quadratic:
        return float(np.average(rows.target_transform.undo(rows.y), weights=rows.weights))
    return fit(rows.X[:, :1], rows.y, 1.0, **study.null_options(rows)).intercept


def empty_model(study: Study) -> Floats:
    """The linear predictor of the training rows where every coefficient is 0."""
    design = study.design
    level = (
        np.average(design.y, weights=design.weights)
        if study.quadratic
        else null_linear(study, design)
    )
    linear = np.full(len(design.y), level * study.spec.intercept)
    return linear if design.offset is None else linear + design.offset


class Model:
    def __init__(self, study: Study, lam: float) -> None:
        self.study, self.design, self.lam = study, study.design, lam
        self.fit: Fit = study.fit_at(lam)
        self.kept: Indices = np.flatnonzero(self.fit.coef)

    @property
    def fingerprint(self) -> Hashable:
        return self.study.fingerprint, self.lam

    @property
    def working_memory(self) -> int:
        return self.study.working_memory

    @lazy
    def per_sd(self) -> Floats:
        """The change in the linear predictor for one standard deviation (1/n) of each feature."""
        if self.study.spec.standardize:
            return self.fit.std_coef
        X, weights = self.design.X, self.design.weights
        return self.fit.coef * standardized(X, self.design.rows, weights=weights).scaling.x_scale

    @property
    def by_effect(self) -> Indices:
        """The features from the largest standardised effect down; those not kept come last."""
        return np.lexsort((-np.abs(self.per_sd), self.fit.coef == 0))

    @property
    def at_means(self) -> float:
        """The prediction when every feature is at its mean: the intercept for `per_sd`."""
        return float(self.fit.intercept + self.fit.scaling.x_fill @ self.fit.coef)

    @lazy
    def relaxed(self) -> Refit:
        design, coef = self.design, np.zeros(len(self.fit.coef))
        if not len(self.kept):
            return Refit(coef, self.fit.intercept, minimum_norm=False)
        options: dict[str, Any] = self.study.options | {"penalty_factors": None}
        try:
            refit = fit(design.X[:, self.kept], design.y, 0.0, **options)
        except NoFiniteAnswer:
            coef[self.kept] = np.nan
            return Refit(coef, np.nan, minimum_norm=False)
        coef[self.kept] = refit.coef
        return Refit(coef, refit.intercept, refit.minimum_norm)

    def coefficients(self) -> dict[str, Floats]:
        """The columns of the coefficient table, one row for each of `labels`."""
        fit, kind = self.fit, self.design.outcome.kind
        columns = coefficient_columns(kind, fit.intercept, fit.coef, self.at_means, self.per_sd)
        relaxed = np.r_[self.relaxed.intercept, self.relaxed.coef]
        return columns | {"relaxed": relaxed[not self.has_intercept :]}

    @property
    def has_intercept(self) -> bool:
        return self.study.family.has_intercept

    @property
    def labels(self) -> tuple[str, ...]:
        return (INTERCEPT,) * self.has_intercept + self.design.names

    @property
    def table_order(self) -> Indices:
        """Rows of the coefficient table: the intercept, then from the largest effect down."""
        return np.r_[0, 1 + self.by_effect] if self.has_intercept else self.by_effect

    @property
    def scale_note(self) -> str:
        """What the coefficients add up to, where that is not simply the target."""
        design, scale = self.design, self.study.terms.scale
        if design.target_transform.log:
            return (
                f"The coefficients are for {design.target_transform.name(design.target)}. "
                "Predictions are turned back into the target's units, so they are medians, "
                "not means."
            )
        if scale is not None:
            exposure = design.outcome.exposure
            per = f", per unit of {quoted(exposure)}" if exposure else ""
            return f"The coefficients add up to the {scale} of {describe(design.outcome)}{per}."
        if design.target_levels is None:
            return ""
        zero, one = map(quoted, design.target_levels)
        return f"This is least squares on 0/1, where 0 is {zero} and 1 is {one}."

    @property
    def name(self) -> str:
        """The penalty, the kind of model and its outcome."""
        ratio, design = self.fit.l1_ratio, self.design
        words = [
            self.study.penalty.label,
            f"(ρ = {ratio:g})" * (0 < ratio < 1),
            self.study.terms.model,
        ]
        logged = "the log of " * design.target_transform.log
        return f"{' '.join(filter(None, words))} for {logged}{describe(design.outcome)}"

    @property
    def summary(self) -> str:
        features = counted(len(self.design.names), "feature")
        return f"{self.name} at λ = {number(self.lam, 4)} keeps {len(self.kept):,} of {features}."

    @property
    def trained_on(self) -> str:
        """Which rows of the table the model learned from, as a sentence."""
        table, design, spec = self.study.table, self.design, self.study.spec
        used, total = len(design.y), table.n_rows
        held = 0 if design.held_out is None else len(design.held_out.y)
        parts = [f"Trained on {'all' if used == total else f'{used:,} of the'} {total:,} rows"]
        if self.study.terms.ratio and design.outcome.event is not None:
            parts[0] += f", with {counted(int(event_flags(design.y).sum()), 'event')}"
        if design.weights is not None:
            parts[0] += f", weighted by {quoted(design.weight_column or '')}"
        if held:
            which = spec.hold_out.describe(table, spec.fold_plan)
            parts.append(f"{held:,} {which} {'is' if held == 1 else 'are'} held out")
        if unusable := total - used - held:
            lack = " or no ".join(
                [
                    "target",
                    *["time"] * bool(design.outcome.time),
                    *["exposure"] * bool(design.outcome.exposure),
                    *["weight"] * (design.weights is not None),
                ]
            )
            parts.append(f"{unusable:,} {'has' if unusable == 1 else 'have'} no {lack}")
        return "; ".join(parts) + "."

    @lazy
    def notes(self) -> tuple[str, ...]:
        """What a reader of the coefficients must know about them."""
        notes = []
        if not self.fit.converged:
            notes.append(
                "The solver did not converge here: these coefficients are not the optimum."
            )
        if self.fit.minimum_norm:
            notes.append("At λ = 0 many models fit equally well; this is the one of least norm.")
        if not len(self.kept):
            notes.append("At this λ every coefficient is 0, so the prediction is one constant.")
        if self.stand_ins:
            notes.append(self._stand_ins_note())
        elif groups := duplicate_columns(self.design.X):
            notes.append(self._duplicates_note(groups))
        return tuple(notes)

    @lazy
    def stand_ins(self) -> list[Indices]:
        """Groups of features among which the weight could be moved with no change to the fit."""
        if self.lam == 0 or not len(self.kept):
            return []
        return stand_ins(
            self.study.problem_at(self.lam), self.fit.std_coef, *self.study.penalties(self.lam)
        )

    def _stand_ins_note(self) -> str:
        group = max(self.stand_ins, key=lambda group: np.abs(self.per_sd[group]).sum())
        return (
            f"{self._names(group)} can stand in for each other: other coefficients for them fit "
            f"just as well, and this is one such answer.{_more(len(self.stand_ins))}"
        )

    def _duplicates_note(self, groups: Sequence[Sequence[int]]) -> str:
        """Names one group, and one that the model uses if there is any."""
        group = max(groups, key=lambda group: np.abs(self.per_sd[list(group)]).sum())
        return (
            f"{self._names(group)} are duplicates of each other, so they share one "
            f"effect.{_more(len(groups))}"
        )

    def _names(self, features: Iterable[int]) -> str:
        return named([self.design.names[j] for j in features], 5)


def _more(groups: int) -> str:
    return f" The same holds for {counted(groups - 1, 'more group')}." * (groups > 1)


def coefficient_columns(
    kind: OutcomeKind, intercept: float, coef: Floats, at_means: float, per_sd: Floats
) -> dict[str, Floats]:
    """The intercept comes first, if the family has one."""
    columns = {"coefficient": np.r_[intercept, coef]}
    if ratio := TERMS[kind].ratio:
        columns[ratio.replace(" ", "_")] = np.r_[np.nan, ratios(coef)]
    columns["per_sd"] = np.r_[at_means, per_sd]
    return {name: values[not FAMILIES[kind].has_intercept :] for name, values in columns.items()}


def ratios(coef: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.exp(coef)


def describe(outcome: Outcome) -> str:
    has_event = outcome.event is not None and outcome.kind is not OutcomeKind.NUMBER
    return quoted(outcome.target) + f" = {quoted(outcome.event or '')}" * has_event
