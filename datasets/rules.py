"""How a training file was read, so that new rows can be read in the same way.

Saved models hold these as JSON for ever: a field may be added, with a default, but never changed.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from shrinklab.datasets.columns import Column
from shrinklab.datasets.records import from_json, to_json
from shrinklab.datasets.table import Table


@dataclass(frozen=True)
class ColumnRule:
    name: str
    levels: tuple[str, ...] | None = None  # None for numbers
    decimal: str = "."  # the other of point and comma groups thousands
    unit: str = ""
    spellings: Mapping[str, str | None] = field(default_factory=dict)  # written -> level

    def __post_init__(self) -> None:
        if self.decimal not in (".", ","):
            raise ValueError("The decimal mark must be a point or a comma.")

    @classmethod
    def of(cls, column: Column) -> Self:
        how = column.spelling
        if column.levels is None:
            return cls(column.name, decimal=how.decimal, unit=how.unit)
        spellings = {cell: v for cell, v in how.variants.items() if not isinstance(v, float)}
        return cls(column.name, column.levels, spellings=spellings)


@dataclass(frozen=True)
class Rules:
    columns: tuple[ColumnRule, ...]
    header_row: int = 1

    @classmethod
    def of(cls, table: Table, column_names: Iterable[str]) -> Self:
        columns = (ColumnRule.of(table.column(name)) for name in dict.fromkeys(column_names))
        return cls(tuple(columns), table.understood.header_row or 0)

    def to_json(self) -> dict[str, Any]:
        return dict(to_json(self))

    @classmethod
    def from_json(cls, given: Any) -> Self:
        """Raises ValueError for anything that `to_json` could not have written."""
        return from_json(cls, given)
