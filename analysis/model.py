"""The model that a study hands over at one λ."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from shrinklab.analysis.lazy import lazy
from shrinklab.analysis.study import Study
from shrinklab.datasets import Floats, Indices
from shrinklab.datasets.wording import counted, named, number, quoted
from shrinklab.solvers import Fit, duplicate_columns, fit, standardized

INTERCEPT = "(intercept)"


@dataclass(frozen=True)
class Refit:
    """Least squares on the features that the penalty kept."""

    coef: Floats
    intercept: float
    minimum_norm: bool


class Model:
    def __init__(self, study: Study, lam: float) -> None:
        self.study, self.design, self.lam = study, study.design, lam
        self.fit: Fit = study.fit_at(lam)
        self.kept: Indices = np.flatnonzero(self.fit.coef)

    @lazy
    def per_sd(self) -> Floats:
        """The change in the prediction for one standard deviation (1/n) of each feature."""
        design = self.design
        if self.study.spec.standardize:
            return self.fit.std_coef
        scaling = standardized(design.X, design.y, weights=design.weights).scaling
        return self.fit.coef * scaling.x_scale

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
        refit = fit(design.X[:, self.kept], design.y, 0.0, **options)
        coef[self.kept] = refit.coef
        return Refit(coef, refit.intercept, refit.minimum_norm)

    def coefficients(self) -> dict[str, Floats]:
        """The columns of the coefficient table: the intercept, then one row a feature."""
        return {
            "coefficient": np.r_[self.fit.intercept, self.fit.coef],
            "per_sd": np.r_[self.at_means, self.per_sd],
            "relaxed": np.r_[self.relaxed.intercept, self.relaxed.coef],
        }

    @property
    def labels(self) -> tuple[str, ...]:
        """The rows of the coefficient table."""
        return (INTERCEPT, *self.design.names)

    @property
    def scale_note(self) -> str:
        if self.design.target_levels is None:
            return ""
        zero, one = map(quoted, self.design.target_levels)
        return f"This is least squares on 0/1, where 0 is {zero} and 1 is {one}."

    @property
    def summary(self) -> str:
        penalty, ratio = self.study.penalty, self.fit.l1_ratio
        name = penalty.label + f" (ρ = {ratio:g})" * (0 < ratio < 1)
        features = counted(len(self.design.names), "feature")
        return (
            f"{name} for {quoted(self.design.target)} at λ = {number(self.lam, 4)} keeps "
            f"{len(self.kept):,} of {features}."
        )

    @property
    def trained_on(self) -> str:
        """Which rows of the table the model learned from, as a sentence."""
        table, design, spec = self.study.table, self.design, self.study.spec
        used, total = len(design.y), table.n_rows
        held = 0 if design.held_out is None else len(design.held_out.y)
        parts = [f"Trained on {'all' if used == total else f'{used:,} of the'} {total:,} rows"]
        if held:
            which = spec.hold_out.describe(table, spec.fold_plan)
            parts.append(f"{held:,} {which} {'is' if held == 1 else 'are'} held out")
        if unusable := total - used - held:
            lack = "target" if design.weights is None else "target or no weight"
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
        if groups := duplicate_columns(self.design.X):
            notes.append(self._duplicates_note(groups))
        return tuple(notes)

    def _duplicates_note(self, groups: Sequence[Sequence[int]]) -> str:
        """Names one group, and one that the model uses if there is any."""
        group = max(groups, key=lambda group: np.abs(self.per_sd[list(group)]).sum())
        lasso = self.fit.l1_ratio == 1 and self.lam > 0
        split = "the lasso's split between them is arbitrary" if lasso else "they share one effect"
        names = named([self.design.names[j] for j in group], 4)
        others = f" The same holds for {counted(len(groups) - 1, 'more group')}." * (
            len(groups) > 1
        )
        return f"{names} are duplicates of each other, so {split}.{others}"
