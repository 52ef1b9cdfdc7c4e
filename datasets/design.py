"""A table, a target and roles in; X, y and an account of every choice made out."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType

import numpy as np

from shrinklab.datasets.columns import Column, Flags, Floats, Indices, Kind
from shrinklab.datasets.encoding import Feature, encode, level_features
from shrinklab.datasets.errors import DataError
from shrinklab.datasets.limits import LIMITS
from shrinklab.datasets.names import made_unique
from shrinklab.datasets.repeats import first_copies
from shrinklab.datasets.roles import Role, default_role
from shrinklab.datasets.table import Table
from shrinklab.datasets.wording import counted, listed, named, quoted

FEWEST_ROWS = 3
BY_CHOICE = "by choice"


@dataclass(frozen=True, eq=False)
class Design:
    X: Floats  # NaN is a missing number
    y: Floats
    names: tuple[str, ...]
    target: str
    weights: Floats | None
    penalty_factors: Floats | None
    rows: Indices  # positions in the table
    notes: tuple[str, ...]
    features: tuple[Feature, ...]  # what each column of X is made from
    roles: Mapping[str, Role]  # of every column of the table
    left_out: Mapping[str, str]  # column -> why
    target_levels: tuple[str, str] | None  # what 0 and 1 stand for, if the target has two values
    held_out: "Design | None" = None  # rows kept from training, encoded like the training rows

    def take(self, positions: Indices) -> "Design":
        """Some of the rows."""
        weights = None if self.weights is None else self.weights[positions]
        X, y, rows = self.X[positions], self.y[positions], self.rows[positions]
        return replace(self, X=X, y=y, weights=weights, rows=rows)


def build_design(
    table: Table,
    target: str,
    roles: Mapping[str, Role] = MappingProxyType({}),
    hold_out: Flags | None = None,
    reserved: Mapping[str, str] = MappingProxyType({}),
) -> Design:
    """`roles` holds the user's choices only; `target` overrules whatever it says of targets.

    The table's rows that `hold_out` marks go to `Design.held_out`, and shape no feature.
    `reserved` columns have another job, which it names, and are left out by default.
    """
    response = table.column(target)
    target = response.name
    chosen = {table.column(n).name: Role(r) for n, r in roles.items() if r != Role.TARGET}
    given = {name: chosen.get(name) or default_role(c) for name, c in table.columns.items()}
    reasons = {table.column(name).name: job for name, job in reserved.items()}
    given |= {name: Role.IGNORED for name in reasons if name not in chosen}
    given[target] = Role.TARGET
    weight = _weight_column(table, given)
    rows, notes = _usable_rows(response, weight)
    y, target_levels = _response(response, rows)
    if target_levels:
        notes.append(
            f"{quoted(target)} has two values, so it is fitted by least squares on 0/1: "
            f"0 is {quoted(target_levels[0])} and 1 is {quoted(target_levels[1])}."
        )

    test_rows, test_y = rows[:0], y[:0]
    if hold_out is not None:
        held = hold_out[rows]
        test_rows, test_y, rows, y = rows[held], y[held], rows[~held], y[~held]
        _check_split(len(rows), len(test_rows))
        notes.append(f"Held out {counted(len(test_rows), 'row')}, to score the model only.")

    features, left_out = _features(table, given, dict.fromkeys(chosen, BY_CHOICE) | reasons, rows)
    notes += _left_out_notes(left_out)
    if not features:
        why = _left_out_notes(left_out)
        raise DataError(" ".join([f"No column is left to predict {quoted(target)} from.", *why]))
    _check_size(len(rows) + len(test_rows), features)
    X = encode(table, features, rows)
    notes += _filled_notes(table, features, rows)
    if repeats := int(np.count_nonzero(first_copies(X, y) != np.arange(len(y)))):
        notes.append(f"Kept {counted(repeats, 'duplicate row')}, equal to an earlier one.")

    factors = np.array([given[f.column] is not Role.UNPENALISED for f in features], np.float64)
    if not factors.any():
        raise DataError("Every predictor is unpenalised, which leaves λ nothing to shrink.")
    design = Design(
        X=X,
        y=y,
        names=tuple(made_unique([feature.name for feature in features])),
        target=target,
        weights=None if weight is None else weight.values[rows],
        penalty_factors=None if factors.all() else factors,
        rows=rows,
        notes=tuple(notes),
        features=tuple(features),
        roles=given | dict.fromkeys(left_out, Role.IGNORED),
        left_out=left_out,
        target_levels=target_levels,
    )
    if hold_out is None:
        return design
    weights = None if weight is None else weight.values[test_rows]
    test_X = encode(table, features, test_rows)
    held_out = replace(design, X=test_X, y=test_y, weights=weights, rows=test_rows)
    return replace(design, held_out=held_out)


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


def _usable_rows(response: Column, weight: Column | None) -> tuple[Indices, list[str]]:
    usable = ~np.isnan(response.values)
    notes = []
    if response.missing:
        rows = counted(response.missing, "row")
        notes.append(f"Left out {rows} with no value for {quoted(response.name)}.")
    if weight is not None:
        weightless = usable & ~(weight.values > 0)
        usable &= ~weightless
        if count := int(weightless.sum()):
            notes.append(f"Left out {counted(count, 'row')} whose weight is 0 or missing.")
    if (count := int(usable.sum())) < FEWEST_ROWS:
        raise DataError(
            f"A fit needs at least {FEWEST_ROWS} rows with a value for {quoted(response.name)}; "
            f"this table has {count}."
        )
    return np.flatnonzero(usable), notes


def _response(column: Column, rows: Indices) -> tuple[Floats, tuple[str, str] | None]:
    y = column.values[rows]
    low, high = y.min(), y.max()
    if low == high:
        raise DataError(
            f"The target {quoted(column.name)} is constant ({quoted(column.label(low))} in every "
            "row), so there is nothing to predict."
        )
    if ((y == low) | (y == high)).all():
        return (y == high).astype(np.float64), (column.label(low), column.label(high))
    if column.levels is not None:
        raise DataError(
            f"The target {quoted(column.name)} is text with {len(column.levels):,} values "
            f"({named(column.levels, 3)}). Choose a column of numbers, or one with two values."
        )
    return y, None


def _features(
    table: Table, roles: Mapping[str, Role], reasons: Mapping[str, str], rows: Indices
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
        if role is Role.CATEGORY or not column.numeric:
            made = level_features(column, rows)
        else:
            made = [Feature(name)] if _varies(column, rows) else []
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
