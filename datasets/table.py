"""A table of typed columns, with a record of where it came from."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from shrinklab.datasets.columns import Column, Floats, Indices, Spelling
from shrinklab.datasets.decisions import Decision, OpenQuestion
from shrinklab.datasets.errors import DataError
from shrinklab.datasets.names import loose
from shrinklab.datasets.options import ReadOptions
from shrinklab.datasets.wording import counted, listed, named, quoted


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
    format: str = "text"  # or workbook, parquet, stata, spss
    packing: str = ""  # gzip or zip
    header_lines: int = 1  # with the rows of units or questions below the names
    decisions: tuple[Decision, ...] = ()  # `notes` holds the text of those that are not open
    offers: Mapping[str, Decision] = field(default_factory=dict)  # by a name that they would give
    left_out_rows: tuple[int, ...] = ()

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
            raise DataError(f"There is no column {quoted(name)}. {self._hint(name)}")
        return column

    def _hint(self, name: str) -> str:
        if offer := self.offers.get(loose(name)):
            return offer.with_flags
        hint = f"The columns are {named([*self.columns], 12)}."
        if not (encoding := self.understood.encoding or "utf").startswith("utf"):
            hint += f" The file was read in the encoding {encoding}; --encoding sets another."
        return hint

    def questions(self, in_use: Iterable[str]) -> list[Decision]:
        """The open questions that could change a model of these columns."""
        names = set(in_use)
        asked = (decision for decision in self.decisions if decision.open)
        return [q for q in asked if not q.columns or not names.isdisjoint(q.columns)]

    def require_answers(self, in_use: Iterable[str]) -> None:
        if questions := self.questions(in_use):
            raise OpenQuestion(questions)

    @property
    def row_numbers(self) -> Indices:
        """From 1. A row keeps its number when others are left out."""
        numbers = np.arange(1, self.n_rows + len(self.left_out_rows) + 1)
        return np.delete(numbers, np.array(self.left_out_rows, np.intp) - 1)

    def without_rows(self, numbers: Iterable[int]) -> Self:
        if not (gone := sorted(set(numbers) - set(self.left_out_rows))):
            return self
        last = self.n_rows + len(self.left_out_rows)
        if gone[0] < 1 or gone[-1] > last:
            raise DataError(f"The rows to leave out must be from 1 to {last:,}.")
        if len(gone) == self.n_rows:
            raise DataError("Every row is left out.")
        kept = ~np.isin(self.row_numbers, gone)
        columns = {name: column.take(kept) for name, column in self.columns.items()}
        note = f"Left out {counted(len(gone), 'row')} by choice: {listed([*map(str, gone)])}."
        return replace(
            self,
            columns=columns,
            fingerprint=fingerprint(columns),
            notes=(*self.notes, note),
            left_out_rows=tuple(sorted([*self.left_out_rows, *gone])),
        )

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
