"""Logs and powers of a numeric column."""

from dataclasses import dataclass

import numpy as np

from shrinklab.datasets.columns import Column, Flags, Floats, Indices
from shrinklab.datasets.errors import DataError
from shrinklab.datasets.wording import number, quoted

MOST_POWER = 5
_RAISED = "⁰¹²³⁴⁵"


@dataclass(frozen=True)
class Transform:
    """(log(x + shift) − centre) to a power. Without `log`, x itself stands in the brackets."""

    log: bool = False
    shift: float = 0.0
    centre: float = 0.0
    power: int = 1

    def __call__(self, values: Floats) -> Floats:
        """NaN for a value that has no log."""
        if self.log:
            values = np.log(np.where(self.refuses(values), np.nan, values + self.shift))
        return values if self.power == 1 else (values - self.centre) ** self.power

    def refuses(self, values: Floats) -> Flags:
        return np.asarray(self.log & (values + self.shift <= 0))

    def undo(self, values: Floats) -> Floats:
        """Back in the column's units. Only a log can be undone."""
        return np.exp(np.minimum(values, 700)) - self.shift if self.log else values

    def name(self, column: str) -> str:
        if self.log:
            column = f"log(1 + {column})" if self.shift else f"log({column})"
        if self.power == 1:
            return column
        if self.centre:
            column = f"({column} {'−' if self.centre > 0 else '+'} {number(abs(self.centre), 6)})"
        return column + _RAISED[self.power]


PLAIN = Transform()


def can_log(column: Column) -> bool:
    """Two values are no different after a log."""
    values = column.present
    return bendable(column) and bool(values.min() >= 0)


def bendable(column: Column) -> bool:
    """Whether a log or a power could change the column's shape."""
    values = column.present
    if not (column.numeric and len(values)):
        return False
    return bool(((values > values.min()) & (values < values.max())).any())


def log_of(column: Column) -> Transform:
    """log(x), or log(1 + x) for a column with zeros."""
    if not can_log(column):
        raise DataError(
            f"{quoted(column.name)} has no log: that takes numbers, none negative, of at least "
            "three different values."
        )
    return Transform(log=True, shift=float(column.present.min() == 0))


def transforms_of(column: Column, rows: Indices, log: bool, degree: int) -> list[Transform]:
    """The column or its log, then its powers up to `degree`.

    Powers are taken about the training mean, rounded: those of a year would be near copies.
    """
    base = log_of(column) if log else PLAIN
    if degree == 1:
        return [base]
    if not (bendable(column) and 1 < degree <= MOST_POWER):
        raise DataError(
            f"{quoted(column.name)} cannot be raised to the power {degree}: that takes "
            "numbers of at "
            f"least three different values, and a power from 2 to {MOST_POWER}."
        )
    values = base(column.values[rows])
    digits = 1 - int(np.floor(np.log10(np.nanstd(values))))
    centre = round(float(np.nanmean(values)), digits)
    return [base, *(Transform(log, base.shift, centre, power) for power in range(2, degree + 1))]
