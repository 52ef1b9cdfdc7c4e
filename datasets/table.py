"""A table of typed columns, with a record of where it came from."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from shrinklab.datasets.columns import Column, Floats, Spelling
from shrinklab.datasets.errors import DataError
from shrinklab.datasets.names import loose
from shrinklab.datasets.wording import named, quoted


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means: work it out."""

    separator: str | None = None
    header_row: int | None = None  # the line that holds the names, from 1; 0 if none does
    encoding: str | None = None
    sheet: str | None = None
    decimal: str | None = None


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: Mapping[str, Column]
    fingerprint: str
    understood: ReadOptions = field(default_factory=ReadOptions)
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    credit: str = ""
    truth: Mapping[str, float] | None = None
    first_line: int = 2  # where the data starts in the file
    skipped: tuple[int, ...] = ()  # which of the filled rows from there on are not data
    head: tuple[str, ...] = ()  # the start of the file's first lines

    @property
    def n_rows(self) -> int:
        return len(next(iter(self.columns.values())).values)

    @cached_property
    def nbytes(self) -> int:
        levels = [column.levels for column in self.columns.values() if column.levels]
        text = sum(sum(map(len, names)) + 60 * len(names) for names in levels)
        return 8 * self.n_rows * len(self.columns) + text

    def find(self, name: str) -> Column | None:
        """The column of that name, or else the only one whose name is nearly the same."""
        if name in self.columns:
            return self.columns[name]
        alike = self._by_loose_name.get(loose(name), [])
        return alike[0] if len(alike) == 1 else None

    def column(self, name: str) -> Column:
        if (column := self.find(name)) is None:
            raise DataError(
                f"There is no column {quoted(name)}. The columns are {named([*self.columns], 12)}."
            )
        return column

    @cached_property
    def _by_loose_name(self) -> dict[str, list[Column]]:
        groups: dict[str, list[Column]] = {}
        for name, column in self.columns.items():
            groups.setdefault(loose(name), []).append(column)
        return groups


def fingerprint(columns: Mapping[str, Column]) -> str:
    """A hash of names and values, so the same table saved in another way has the same one."""
    digest = hashlib.sha256()
    for column in columns.values():
        digest.update("\0".join([column.name, *(column.levels or ()), ""]).encode())
        digest.update(np.ascontiguousarray(column.values).data)
    return digest.hexdigest()[:12]


def table_from_arrays(
    name: str,
    X: Floats,
    y: Floats,
    truth: Sequence[float] | Floats | None = None,
    credit: str = "",
) -> Table:
    """A table with the columns x1, x2, … and y."""
    names = [f"x{j + 1}" for j in range(X.shape[1])]
    arrays = [*np.array(X.T, dtype=np.float64, order="C"), np.array(y, dtype=np.float64)]
    columns = {
        label: Column(label, values, spelling=Spelling(position))
        for position, (label, values) in enumerate(zip([*names, "y"], arrays, strict=True))
    }
    return Table(
        name,
        columns,
        fingerprint(columns),
        understood=ReadOptions(",", 1, "utf-8", None, "."),
        credit=credit,
        truth=None if truth is None else dict(zip(names, map(float, truth), strict=True)),
    )
