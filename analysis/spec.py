"""One statement of an analysis. Links, the command, the library and remedies are views of it."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from shrinklab.analysis.keys import (
    Assignments,
    Choice,
    Counts,
    Flag,
    Key,
    Name,
    Names,
    Number,
    Open,
    Position,
    Settings,
    bounded,
    finite,
)
from shrinklab.analysis.outcome_choice import checked_outcome, likely_outcome
from shrinklab.analysis.penalties import DEFAULT_MIX, Penalty
from shrinklab.analysis.reading_options import Reading
from shrinklab.analysis.validation.folds import MOST_FOLDS, MOST_REPEATS, FoldPlan, Scheme
from shrinklab.analysis.validation.holdout import HoldOut
from shrinklab.datasets import Kind, ReadOptions, Role, Table, guess_target
from shrinklab.datasets.outcome import Outcome, OutcomeKind
from shrinklab.datasets.transforms import MOST_POWER
from shrinklab.solvers import FAMILIES

LamChoice = float | Literal["min", "1se"]

VERSION = 1
ROW_ORDER = "(order of the rows)"
MOST_SEED = 999_999
METRICS = list(dict.fromkeys(name for family in FAMILIES.values() for name in family.metrics))


class Lam(Key[LamChoice]):
    accepts = "min, 1se, or a number from 0 up"

    def parse(self, text: str) -> LamChoice:
        if text == "min":
            return "min"
        return "1se" if text == "1se" else bounded(float(text), 0, 1e100)

    def format(self, value: LamChoice) -> str:
        return value if isinstance(value, str) else f"{value:.7g}"

    def from_json(self, value: Any) -> LamChoice:
        return self.parse(value) if isinstance(value, str) else bounded(finite(value), 0, 1e300)


class Spec(Settings):
    """Names and values appear in links and saved files, so they never change."""

    shared = True

    read = Reading("How the file is read, where not worked out", ReadOptions())
    target = Name("What is predicted. Unset, the data's own target or a guess")
    family = Open(
        Choice("The kind of outcome. Unset, `binomial` for classes, else `gaussian`", OutcomeKind)
    )
    event = Name("The target's value that is the event. Unset, the natural one, or else the rarer")
    time = Name("For `cox`, the column of times")
    exposure = Name("For `poisson`, the column of exposures")
    horizon = Position(
        "For `cox`, the time at which survival is given. Unset, about the median", of_data=True
    )

    roles = Assignments("The roles that differ from the defaults", Role)
    logs = Names("The columns to take logs of, the target among them if wanted")
    powers = Counts("The highest power of each of these predictors", 2, MOST_POWER)

    penalty = Choice("The penalty", Penalty)
    mix = Number("The elastic net's ρ", DEFAULT_MIX, 0.01, 0.99)
    lam = Lam("λ. A number off the grid is fitted exactly", "min", of_data=True)
    standardize = Flag("Scale the columns before penalising", True)
    intercept = Flag("Fit an intercept", True)

    fold_by = Choice("How rows are divided into folds", Scheme, of_data=True)
    fold_column = Name(
        "The groups, times or folds. Without it, `group` and `column` shuffle, and `time` takes "
        f"the first date column or else `{ROW_ORDER}`"
    )
    folds = Number("Number of folds", FoldPlan.count, 2, MOST_FOLDS)
    fold_repeats = Number("Shuffles to average", FoldPlan.repeats, 1, MOST_REPEATS)
    fold_seed = Number("Seed of the first shuffle", FoldPlan.seed, 0, MOST_SEED)
    fold_copies = Open(
        Flag("Keep duplicated rows in one fold. Unset, if they would flatter the error", False)
    )
    metric = Open(
        Choice("What cross-validation measures. Unset, the squared error or the deviance", METRICS)
    )

    holdout = Number("The share of rows held out", 0.0, 0.0, 0.9)
    holdout_seed = Number("Its seed", 0, 0, MOST_SEED)
    holdout_column = Name("A column that marks the held-out rows; overrides `holdout`")
    holdout_value = Name("The mark. Unset, the value named like a test set, or else the rarest")

    @property
    def l1_ratio(self) -> float:
        return self.penalty.l1_ratio(self.mix)

    def with_l1_ratio(self, l1_ratio: float) -> Self:
        penalty = Penalty.of(l1_ratio)
        mix = l1_ratio if penalty is Penalty.ELASTIC_NET else self.mix
        return self.replace(penalty=penalty, mix=mix)

    @property
    def fold_plan(self) -> FoldPlan:
        """Only the settings that the scheme uses enter the plan."""
        scheme, column = self.fold_by, self.fold_column
        if scheme is Scheme.LEAVE_ONE_OUT:
            return FoldPlan(scheme=scheme)
        if scheme is Scheme.TIME:
            return FoldPlan(
                self.folds, scheme=scheme, column=None if column == ROW_ORDER else column
            )
        if scheme is Scheme.SHUFFLED or column is None:
            return FoldPlan(
                self.folds,
                self.fold_seed,
                repeats=self.fold_repeats,
                copies_together=bool(self.fold_copies),
            )
        if scheme is Scheme.COLUMN:
            return FoldPlan(scheme=scheme, column=column)
        return FoldPlan(self.folds, self.fold_seed, scheme, column, self.fold_repeats)

    def with_fold_plan(self, plan: FoldPlan) -> Self:
        by_row_order = plan.scheme is Scheme.TIME and plan.column is None
        return self.replace(
            fold_by=plan.scheme,
            fold_column=ROW_ORDER if by_row_order else plan.column,
            folds=plan.count,
            fold_repeats=plan.repeats,
            fold_seed=plan.seed,
            fold_copies=plan.copies_together or (False if self.fold_copies is False else None),
        )

    @property
    def hold_out(self) -> HoldOut:
        if self.holdout_column is not None:
            return HoldOut(column=self.holdout_column, value=self.holdout_value)
        return HoldOut(self.holdout, self.holdout_seed) if self.holdout else HoldOut()

    def with_hold_out(self, hold_out: HoldOut) -> Self:
        return self.replace(
            holdout=hold_out.share,
            holdout_seed=hold_out.seed,
            holdout_column=hold_out.column,
            holdout_value=hold_out.value,
        )

    @property
    def reserved(self) -> dict[str, str]:
        """The columns that divide the rows, and so are no predictors unless the user says so."""
        marker = self.holdout_column
        reserved = dict.fromkeys(self.fold_plan.columns, "it sets the folds")
        return reserved | ({} if marker is None else {marker: "it marks the held-out rows"})

    def outcome(self, table: Table) -> Outcome:
        """Raises `OutcomeQuestion` where it must be chosen, and DataError where it cannot be."""
        spec = self.completed(table)
        assert spec.target is not None
        return checked_outcome(
            table, spec.target, spec.family, spec.event, spec.time, spec.exposure
        )

    def completed(self, table: Table) -> Self:
        """With what was left open worked out from the table, as far as it can be."""
        target = table.column(guess_target(table) if self.target is None else self.target).name
        likely = likely_outcome(table, target, self.family, self.event, self.time, self.exposure)
        spec = self.replace(target=target, **likely)
        if spec.fold_by is Scheme.TIME and spec.fold_column is None:
            dates = (column.name for column in table.columns.values() if column.kind is Kind.DATE)
            spec = spec.replace(fold_column=next(dates, ROW_ORDER))
        return spec

    def along_path(self) -> Self:
        """Without λ and the settings that are not in use, so that changing those refits nothing."""
        spec = self.without(Spec.read, Spec.lam, Spec.mix, Spec.horizon).with_l1_ratio(
            self.l1_ratio
        )
        if self.family is not None and not FAMILIES[self.family].has_intercept:
            spec = spec.without(Spec.intercept)
        return spec.with_fold_plan(self.fold_plan).with_hold_out(self.hold_out)

    def to_json(self) -> dict[str, Any]:
        values = {name: self.keys[name].to_json(value) for name, value in vars(self).items()}
        return {"version": VERSION, **values}

    @classmethod
    def from_json(cls, given: Mapping[str, Any]) -> Self:
        """Raises ValueError for anything that `to_json` of this version could not have written."""
        values = dict(given)
        if values.pop("version", None) != VERSION or not values.keys() <= cls.keys.keys():
            raise ValueError("Not a Spec of this version.")
        return cls(**{name: cls.keys[name].from_json(value) for name, value in values.items()})
