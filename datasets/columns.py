"""One column of a table."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from shrinklab.datasets.kinds import MOST_CODES, Kind, kind_of_numbers, kind_of_text
from shrinklab.datasets.wording import named

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Spelling:
    """How a column was written in its file: what a script needs to read it the same way."""

    position: int = 0
    decimal: str = "."
    unit: str = ""
    variants: Mapping[str, str | float | None] = field(default_factory=dict)  # written -> meant
    missing: tuple[str, ...] = ()  # codes, beyond the usual marks
    duration: bool = False
    censored: str = "beyond"  # what <5 stands for: a value `beyond` the `limit`, or `missing`
    floor: float | None = None  # the limit of a cell that names none, such as <LOD


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, or text stored as positions in `levels`. NaN is a missing cell in both."""

    name: str
    values: Floats
    levels: tuple[str, ...] | None = None
    spelling: Spelling = field(default_factory=Spelling)

    @property
    def numeric(self) -> bool:
        return self.levels is None

    @cached_property
    def missing(self) -> int:
        return int(np.count_nonzero(np.isnan(self.values)))

    @property
    def present(self) -> Floats:
        return self.values[~np.isnan(self.values)] if self.missing else self.values

    def label(self, value: float) -> str:
        """One of `values`, as text."""
        if self.levels is not None:
            return self.levels[int(value)]
        return repr(float(value) + 0.0).removesuffix(".0")

    def cells(self, count: int | None = None) -> list[float | str | None]:
        """The first `count` cells as Python's numbers and strings; None where one is missing."""
        values = self.values[:count].tolist()
        if self.levels is None:
            return [None if math.isnan(value) else value for value in values]
        return [None if math.isnan(code) else self.levels[int(code)] for code in values]

    def take(self, kept: Flags) -> "Column":
        """Some of the rows, and only the levels that they hold."""
        values = self.values[kept]
        if self.levels is None:
            return replace(self, values=values)
        present = ~np.isnan(values)
        used, values[present] = np.unique(values[present], return_inverse=True)
        return replace(self, values=values, levels=tuple(self.levels[int(code)] for code in used))

    @cached_property
    def looks_like_codes(self) -> bool:
        """Whether it holds a few whole numbers, each of them many times."""
        sample = self.values[:: 1 + len(self.values) // 2000]
        sample = sample[~np.isnan(sample)]
        if not self.numeric or (sample != np.rint(sample)).any():
            return False
        return 2 < len(np.unique(sample)) <= min(MOST_CODES, len(sample) / 5)

    @cached_property
    def kind(self) -> Kind:
        if self.levels is None:
            return kind_of_numbers(self.name, self.present, self.spelling.position)
        return kind_of_text(self.levels, len(self.values), self.missing)


def codes_note(columns: Iterable[Column]) -> str | None:
    """Points out those of the columns that a fit takes as quantities which may be categories."""
    if not (names := [*{column.name: None for column in columns if column.looks_like_codes}]):
        return None
    return (
        f"Only a few whole numbers occur in {named(names)}. Where these are codes rather than "
        "amounts, make the column a category."
    )
