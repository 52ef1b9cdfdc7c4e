"""A table, a target and roles in; X, y and an account of every choice made out."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.datasets.columns import Column, Flags, Floats, Indices
from shrinklab.datasets.encoding import Feature, Matrix, dense, encode, level_features
from shrinklab.datasets.errors import DataError
from shrinklab.datasets.kinds import Kind
from shrinklab.datasets.limits import LIMITS
from shrinklab.datasets.names import made_unique
from shrinklab.datasets.outcome import (
    Outcome,
    OutcomeKind,
    Response,
    check_varies,
    classes,
    response,
)
from shrinklab.datasets.outcome_defaults import default_event
from shrinklab.datasets.repeats import first_equal_rows
from shrinklab.datasets.roles import Role, default_role
from shrinklab.datasets.table import Table
from shrinklab.datasets.transforms import PLAIN, Transform, log_of, transforms_of
from shrinklab.datasets.wording import counted, listed, named, quoted

FEWEST_ROWS = 3
BY_CHOICE = "by choice"


@dataclass(frozen=True, eq=False)
class Design:
    X: Matrix  # NaN is a missing number; sparse where levels make it mostly zeros
    y: Floats  # on the scale that is fitted; for survival, two columns: time and event
    names: tuple[str, ...]
    outcome: Outcome
    target_transform: Transform
    offset: Floats | None
    weights: Floats | None
    penalty_factors: Floats | None
    rows: Indices  # positions in the table
    notes: tuple[str, ...]
    features: tuple[Feature, ...]  # what each column of X is made from
    roles: Mapping[str, Role]  # of every column of the table
    left_out: Mapping[str, str]  # column -> why
    target_levels: tuple[str, str] | None  # what 0 and 1 stand for, if the target has an event
    held_out: "Design | None" = None  # rows kept from training, encoded like the training rows

    @property
    def target(self) -> str:
        return self.outcome.target

    @property
    def weight_column(self) -> str | None:
        return next((name for name, role in self.roles.items() if role is Role.WEIGHT), None)

    def cells(self, features: ArrayLike, rows: Indices | slice = slice(None)) -> Floats:
        """A dense part of X."""
        return dense(self.X[:, np.asarray(features)][rows])

    def as_given(self, table: Table) -> tuple[list[Floats], list[Floats]]:
        """The outcome's columns, and those of the table that X is made from, in these rows."""
        names = dict.fromkeys(feature.column for feature in self.features)
        whole = len(self.rows) == table.n_rows
        columns = (table.columns[name].values for name in names)
        return [*np.atleast_2d(self.y.T)], [each if whole else each[self.rows] for each in columns]

    def first_copies(self, table: Table) -> Indices:
        """For each row, the first that equals it."""
        outcome, predictors = self.as_given(table)
        return first_equal_rows([*outcome, *predictors])

    def take(self, positions: Indices) -> "Design":
        """Some of the rows."""
        weights, offset = (None if a is None else a[positions] for a in (self.weights, self.offset))
        X, y, rows = self.X[positions], self.y[positions], self.rows[positions]
        return replace(self, X=X, y=y, weights=weights, offset=offset, rows=rows)


def assign_roles(
    table: Table, outcome: Outcome, chosen: Mapping[str, Role], reserved: Mapping[str, str]
) -> tuple[dict[str, Role], dict[str, str]]:
    """Every column's role, and the reasons for ignoring those that are not so by default.

    `reserved` columns have another job, which it names, and are left out unless `chosen`.
    """
    chosen = {table.column(n).name: Role(r) for n, r in chosen.items() if r != Role.TARGET}
    reasons = {table.column(name).name: job for name, job in reserved.items()}
    jobs = {table.column(name).name: f"it is {job}" for name, job in outcome.columns.items()}
    roles = {name: default_role(column) for name, column in table.columns.items()}
    roles |= dict.fromkeys(reasons, Role.IGNORED) | chosen | dict.fromkeys(jobs, Role.IGNORED)
    roles[table.column(outcome.target).name] = Role.TARGET
    return roles, dict.fromkeys(chosen, BY_CHOICE) | reasons | jobs


def build_design(
    table: Table,
    outcome: Outcome | str,
    roles: Mapping[str, Role] = MappingProxyType({}),
    hold_out: Flags | None = None,
    reserved: Mapping[str, str] = MappingProxyType({}),
    logs: Collection[str] = (),
    powers: Mapping[str, int] = MappingProxyType({}),
) -> Design:
    """A name as the `outcome` is a target for least squares. `roles` holds the user's choices.

    The table's rows that `hold_out` marks go to `Design.held_out`, and shape no feature.
    """
    if isinstance(outcome, str):
        column = table.column(outcome)
        outcome = Outcome(column.name, event=default_event(column, OutcomeKind.NUMBER))
    target, answer = table.column(outcome.target), response(table, outcome)
    given, reasons = assign_roles(table, outcome, roles, reserved)
    weight = _weight_column(table, given)
    rows, notes = _usable_rows(target, answer, weight)
    test_rows = rows[:0]
    if hold_out is not None:
        test_rows, rows = rows[hold_out[rows]], rows[~hold_out[rows]]
        _check_split(len(rows), len(test_rows))
        notes.append(f"Held out {counted(len(test_rows), 'row')}, to score the model only.")
    check_varies(outcome, target, answer.y[rows], rows)
    transform = _target_transform(target, outcome, logs)

    features, left_out = _features(table, given, reasons, rows, logs, powers)
    why = _left_out_notes({n: why for n, why in left_out.items() if n not in outcome.columns})
    if not features:
        raise DataError(
            " ".join([f"No column is left to predict {quoted(target.name)} from.", *why])
        )
    _check_size(len(rows) + len(test_rows), features)
    factors = np.array([given[feature.column].penalised for feature in features], np.float64)
    if not factors.any():
        raise DataError("Every predictor is unpenalised, which leaves λ nothing to shrink.")

    def part(rows: Indices) -> Design:
        return Design(
            X=encode(table, features, rows),
            y=transform(answer.y[rows]),
            names=tuple(made_unique([feature.name for feature in features])),
            outcome=outcome,
            target_transform=transform,
            offset=None if answer.offset is None else answer.offset[rows],
            weights=None if weight is None else weight.values[rows],
            penalty_factors=None if factors.all() else factors,
            rows=rows,
            notes=(),
            features=tuple(features),
            roles=given | dict.fromkeys(left_out, Role.IGNORED),
            left_out=left_out,
            target_levels=_target_levels(target, outcome),
        )

    design = part(rows)
    notes += [*why, *_filled_notes(table, features, rows)]
    if repeats := int(np.count_nonzero(design.first_copies(table) != np.arange(len(rows)))):
        notes.append(f"Kept {counted(repeats, 'duplicate row')}, equal to an earlier one.")
    return replace(design, notes=tuple(notes), held_out=part(test_rows) if len(test_rows) else None)


def _target_transform(target: Column, outcome: Outcome, logs: Collection[str]) -> Transform:
    if target.name not in logs:
        return PLAIN
    if outcome.kind is not OutcomeKind.NUMBER:
        raise DataError(
            f"The target {quoted(target.name)} can be logged only if fitted as a number."
        )
    return log_of(target)


def _target_levels(target: Column, outcome: Outcome) -> tuple[str, str] | None:
    if outcome.event is None:
        return None
    others = [label for label in classes(target) if label != outcome.event]
    return others[0] if len(others) == 1 else "anything else", outcome.event


def _check_split(training: int, held_out: int) -> None:
    if training < FEWEST_ROWS or not held_out:
        raise DataError(
            f"The hold-out leaves {counted(training, 'row')} to train on and {held_out:,} to "
            f"score; it takes at least {FEWEST_ROWS} and 1."
        )


def _weight_column(table: Table, roles: Mapping[str, Role]) -> Column | None:
    names = [name for name, role in roles.items() if role is Role.WEIGHT]
    if not names:
        return None
    if len(names) > 1:
        raise DataError(f"Only one column can be the weight, not {named(names)}.")
    column = table.columns[names[0]]
    if not column.numeric or (column.present < 0).any():
        raise DataError(f"{quoted(column.name)} cannot be the weight: it takes numbers, 0 or more.")
    return column


def _usable_rows(
    target: Column, answer: Response, weight: Column | None
) -> tuple[Indices, list[str]]:
    usable, notes = answer.known.copy(), list(answer.notes)
    if weight is not None:
        weightless = usable & ~(weight.values > 0)
        usable &= ~weightless
        if count := int(weightless.sum()):
            notes.append(f"Left out {counted(count, 'row')} whose weight is 0 or missing.")
    if (count := int(usable.sum())) < FEWEST_ROWS:
        raise DataError(
            f"A fit needs at least {FEWEST_ROWS} rows with a value for {quoted(target.name)}; "
            f"this table has {count}."
        )
    return np.flatnonzero(usable), notes


def _features(
    table: Table,
    roles: Mapping[str, Role],
    reasons: Mapping[str, str],
    rows: Indices,
    logs: Collection[str],
    powers: Mapping[str, int],
) -> tuple[list[Feature], dict[str, str]]:
    features: list[Feature] = []
    left_out: dict[str, str] = {}
    for name, role in roles.items():
        column = table.columns[name]
        if role in (Role.TARGET, Role.WEIGHT):
            continue
        if role is Role.IGNORED:
            left_out[name] = reasons.get(name) or _why_ignored(column)
            continue
        made = []
        if role.as_levels or not column.numeric:
            if name in logs or name in powers:
                raise DataError(f"{quoted(name)} is a category, so it has no log and no powers.")
            made = level_features(column, rows, role.penalised)
        elif _varies(column, rows):
            transforms = transforms_of(column, rows, name in logs, powers.get(name, 1))
            made = [Feature(name, transform=transform) for transform in transforms]
        features += made
        if not made:
            left_out[name] = "constant in the rows used"
    return features, left_out


def _varies(column: Column, rows: Indices) -> bool:
    if len(rows) == len(column.values):
        return column.kind is not Kind.CONSTANT
    values = column.values[rows]
    return bool(np.fmin.reduce(values) < np.fmax.reduce(values))


def _why_ignored(column: Column) -> str:
    if column.kind is Kind.FREE_TEXT:
        return f"free text, with {len(column.levels or ()):,} different values"
    if column.missing == len(column.values):
        return "empty"
    article = {Kind.IDENTIFIER: "an ", Kind.CONSTANT: ""}.get(column.kind, "a ")
    return f"{article}{column.kind}"


def _left_out_notes(left_out: Mapping[str, str]) -> list[str]:
    by_reason = defaultdict(list)
    for name, reason in left_out.items():
        by_reason[reason].append(name)
    return [f"Left out {named(names)}: {reason}." for reason, names in by_reason.items()]


def _check_size(n_rows: int, features: list[Feature]) -> None:
    widths: dict[str, int] = defaultdict(int)
    for feature in features:
        widths[feature.column] += 1
    widest = max(widths, key=widths.__getitem__)
    hint = f" {quoted(widest)} alone makes {widths[widest]:,} columns." * (widths[widest] > 1)
    LIMITS.check_shape(n_rows, len(features), "Once encoded, the table", hint)


def _filled_notes(table: Table, features: list[Feature], rows: Indices) -> list[str]:
    numbers: list[str] = []
    categories: list[str] = []
    for name, numeric in {f.column: f.level is None for f in features}.items():
        column = table.columns[name]
        if column.missing and (count := int(np.isnan(column.values[rows]).sum())):
            (numbers if numeric else categories).append(f"{quoted(name)} ({count:,})")
    notes = []
    if numbers:
        notes.append(f"Missing numbers take the mean of the training rows: {listed(numbers)}.")
    if categories:
        notes.append(f"A missing category counts as a level of its own: {listed(categories)}.")
    return notes
