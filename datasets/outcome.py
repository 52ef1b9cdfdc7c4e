"""What is predicted: a number, yes or no, a count, or the time to an event."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from shrinklab.datasets.columns import Column, Flags, Floats, Indices
from shrinklab.datasets.errors import DataError
from shrinklab.datasets.kinds import Kind
from shrinklab.datasets.table import Table
from shrinklab.datasets.wording import counted, listed, named, quoted

MOST_CLASSES = 30
FEWEST_EVENTS = 3


class OutcomeKind(StrEnum):
    """The values are the names of the solvers' families, and appear in links."""

    NUMBER = "gaussian"
    YES_NO = "binomial"
    COUNT = "poisson"
    SURVIVAL = "cox"


@dataclass(frozen=True)
class Outcome:
    target: str  # for survival, the column that tells events from censoring
    kind: OutcomeKind = OutcomeKind.NUMBER
    event: str | None = None  # the target's value that counts as 1; all others are 0
    time: str | None = None
    exposure: str | None = None

    @property
    def columns(self) -> dict[str, str]:
        """The outcome's columns beside the target, each with its job."""
        jobs = {self.time: "the time to the event", self.exposure: "the exposure"}
        return {name: job for name, job in jobs.items() if name is not None}


@dataclass(frozen=True)
class Response:
    """An outcome in numbers, for every row of a table."""

    y: Floats  # for survival, two columns: time and event
    offset: Floats | None
    known: Flags  # the rows in which the outcome is complete
    notes: tuple[str, ...]


def classes(column: Column) -> dict[str, int]:
    """The column's values with their counts, in sort order; none if there are too many."""
    if len(np.unique(column.present[: 20 * MOST_CLASSES])) > MOST_CLASSES:
        return {}
    values, counts = np.unique(column.present, return_counts=True)
    if len(values) > MOST_CLASSES:
        return {}
    return dict(zip(map(column.label, values), counts.tolist(), strict=True))


def target_choices(table: Table) -> list[str]:
    """The columns that can be predicted: numbers that vary, and text with a few classes."""

    def suits(column: Column) -> bool:
        if column.levels is None:
            return column.kind is not Kind.CONSTANT
        several = column.kind is Kind.CATEGORY and 2 < len(column.levels) <= MOST_CLASSES
        return several or len(column.levels) == 2

    return [name for name, column in table.columns.items() if suits(column)]


def span_choices(table: Table, target: str) -> list[str]:
    """The columns that could be a time to an event, or an exposure."""
    return [name for name, column in table.columns.items() if name != target and _is_span(column)]


def _is_span(column: Column) -> bool:
    return column.numeric and len(column.present) > 0 and bool(column.present.min() >= 0)


def is_count(column: Column) -> bool:
    return _is_span(column) and bool((column.present == np.rint(column.present)).all())


def kinds_for(table: Table, target: str) -> list[OutcomeKind]:
    """The kinds of outcome that a target's values allow."""
    column = table.column(target)
    count = len(classes(column))
    allowed = {
        OutcomeKind.NUMBER: column.numeric or count == 2,
        OutcomeKind.YES_NO: count > 0,
        OutcomeKind.COUNT: is_count(column),
        OutcomeKind.SURVIVAL: count > 0 and bool(span_choices(table, column.name)),
    }
    return [kind for kind, suits in allowed.items() if suits]


def response(table: Table, outcome: Outcome) -> Response:
    column = table.column(outcome.target)
    y, offset = _target_values(column, outcome), None
    known, notes = ~np.isnan(column.values), []
    if column.missing:
        rows = counted(column.missing, "row")
        notes.append(f"Left out {rows} with no value for {quoted(column.name)}.")
    for name, job in outcome.columns.items():
        other = table.column(name)
        if other is column or not _is_span(other):
            raise DataError(
                f"{quoted(other.name)} cannot be {job}: that takes numbers, 0 or more, in a column "
                "other than the target."
            )
        if count := int(np.count_nonzero(known & np.isnan(other.values))):
            notes.append(f"Left out {counted(count, 'row')} with no value for {quoted(name)}.")
        known = known & ~np.isnan(other.values)
    if outcome.time is not None:
        y = np.column_stack([table.column(outcome.time).values, y])
    if outcome.exposure is not None:
        exposure = table.column(outcome.exposure)
        if len(idle := np.flatnonzero(known & (exposure.values == 0))):
            notes.append(_without_exposure(table, exposure.name, idle, y))
            known[idle] = False
        offset = np.log(np.where(known, exposure.values, 1.0))
    return Response(y, offset, known, tuple(notes))


def _target_values(column: Column, outcome: Outcome) -> Floats:
    name = quoted(column.name)
    if outcome.event is not None:
        values = np.unique(column.present)
        events = [value for value in values if column.label(value) == outcome.event]
        return np.isin(column.values, events).astype(np.float64)
    if column.levels is not None:
        raise DataError(
            f"The target {name} is text with {len(column.levels):,} values "
            f"({named(column.levels, 3)}). Choose a column of numbers, or fit one of up to "
            f"{MOST_CLASSES} classes against the rest as yes or no."
        )
    if outcome.kind is OutcomeKind.COUNT and not is_count(column):
        raise DataError(f"The target {name} is no count: that takes whole numbers, 0 or more.")
    return column.values


def _without_exposure(table: Table, name: str, rows: Indices, counts: Floats) -> str:
    if len(impossible := rows[counts[rows] > 0]):
        raise DataError(
            f"{row_names(table, impossible).capitalize()} has a count, but its exposure "
            f"{quoted(name)} is 0. Correct it, or leave it out."
        )
    return f"Left out {row_names(table, rows)}, where the exposure {quoted(name)} is 0."


def row_names(table: Table, rows: Indices, most: int = 5) -> str:
    """Rows of the data, by the numbers that they keep when others are left out."""
    return f"row{'s' * (len(rows) > 1)} {listed([*map(str, table.row_numbers[rows])], most)}"


def check_varies(outcome: Outcome, column: Column, y: Floats, rows: Indices) -> None:
    """Refuse training rows that leave nothing to learn."""
    name = quoted(column.name)
    if outcome.kind is not OutcomeKind.SURVIVAL and np.ptp(values := column.values[rows]) == 0:
        raise DataError(
            f"The target {name} is constant ({quoted(column.label(values[0]))} in every row), so "
            "there is nothing to predict."
        )
    if outcome.kind not in (OutcomeKind.YES_NO, OutcomeKind.SURVIVAL):
        return
    events = int(event_flags(y).sum())
    sides = {"is": events} | ({"is not": len(y) - events} if y.ndim == 1 else {})
    for verb, count in sides.items():
        if count < FEWEST_EVENTS:
            raise DataError(
                f"Too few events: {name} {verb} {quoted(outcome.event or '')} in "
                f"{counted(count, 'training row')}, and cross-validation takes at least "
                f"{FEWEST_EVENTS}."
            )


def event_flags(y: Floats) -> Floats:
    """The 0/1 part of a yes/no or a survival response."""
    return y if y.ndim == 1 else y[:, 1]
