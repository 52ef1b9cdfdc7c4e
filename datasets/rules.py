"""How a training file was read, so that new rows can be read in the same way.

Saved models hold these as JSON for ever: a field may be added, with a default, but never changed.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from shrinklab.datasets.columns import Column, Spelling
from shrinklab.datasets.reading.numerals import BEYOND_LIMIT
from shrinklab.datasets.records import from_json, to_json
from shrinklab.datasets.table import Table

_SPELLING = ("decimal", "unit", "missing", "duration", "censored", "floor")


@dataclass(frozen=True)
class ColumnRule:
    name: str
    levels: tuple[str, ...] | None = None  # None for numbers
    decimal: str = "."  # the other of point and comma groups thousands
    unit: str = ""
    spellings: Mapping[str, str | None] = field(default_factory=dict)  # written -> level
    missing: tuple[str, ...] = ()
    duration: bool = False
    censored: str = "beyond"
    floor: float | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (".", ",") or self.censored not in BEYOND_LIMIT:
            raise ValueError(f"The rule for {self.name!r:.60} is damaged.")

    @classmethod
    def of(cls, column: Column) -> Self:
        how = column.spelling
        spellings = {cell: v for cell, v in how.variants.items() if not isinstance(v, float)}
        shared = {name: getattr(how, name) for name in _SPELLING}
        return cls(column.name, column.levels, spellings=spellings, **shared)

    @property
    def spelling(self) -> Spelling:
        return Spelling(**{name: getattr(self, name) for name in _SPELLING})


@dataclass(frozen=True)
class Rules:
    columns: tuple[ColumnRule, ...]
    header_row: int = 1
    header_lines: int = 1  # with the rows of units or questions below the names
    turn: bool = False
    encoding: str = "utf-8"

    @classmethod
    def of(cls, table: Table, column_names: Iterable[str]) -> Self:
        columns = (ColumnRule.of(table.column(name)) for name in dict.fromkeys(column_names))
        read = table.understood
        header_row = 1 if read.header_row is None else read.header_row
        return cls(
            tuple(columns), header_row, table.header_lines, read.turn, read.encoding or "utf-8"
        )

    def to_json(self) -> dict[str, Any]:
        return dict(to_json(self))

    @classmethod
    def from_json(cls, given: Any) -> Self:
        """Raises ValueError for anything that `to_json` could not have written."""
        return from_json(cls, given)
