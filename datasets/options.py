"""What a user can say about how a file is read."""

import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Self

from shrinklab.datasets.errors import DataError

LAST_HEADER_ROW = 1000


@dataclass(frozen=True)
class ReadOptions:
    """None means: work it out. Links and saved models hold these names, so they never change."""

    separator: str | None = None
    header_row: int | None = None  # the line that holds the names, from 1; 0 if none does
    encoding: str | None = None
    sheet: str | None = None  # of a workbook, or the file in a zip archive
    decimal: str | None = None
    turn: bool = False  # the file has a column a sample
    missing: tuple[str, ...] = ()  # codes for a missing cell, each as CODE or COLUMN=CODE
    keep_level: tuple[str, ...] = ()  # such as NA, where it is a level
    leave_out: tuple[int, ...] = ()  # rows of data, from 1
    answers: tuple[tuple[str, str], ...] = ()  # the key of a decision, and its answer

    def check(self) -> None:
        if self.separator is not None and not re.fullmatch(r"[\t !#-~]", self.separator):
            raise DataError("The separator must be one character, such as a comma or a tab.")
        if self.decimal not in (None, ".", ","):
            raise DataError("The decimal mark must be a point or a comma.")
        if not 0 <= (self.header_row or 0) <= LAST_HEADER_ROW:
            raise DataError(f"The header row is a line from 1 to {LAST_HEADER_ROW}, or 0 for none.")

    def __or__(self, change: "ReadOptions") -> Self:
        """These options, with all that `change` sets."""
        given = {f.name: v for f in fields(self) if (v := getattr(change, f.name)) != f.default}
        for name in ("missing", "keep_level", "leave_out"):
            given[name] = tuple(sorted({*getattr(self, name), *getattr(change, name)}))
        given["answers"] = tuple(sorted(dict(self.answers + change.answers).items()))
        return replace(self, **given)

    def leaving_out(self, row_numbers: Iterable[int]) -> Self:
        return self | ReadOptions(leave_out=tuple(map(int, row_numbers)))

    def missing_in(self, column: str) -> tuple[str, ...]:
        """The missing-value codes that apply to a column."""
        pairs = (entry.rpartition("=") for entry in self.missing)
        return tuple(code.strip() for name, _, code in pairs if name.strip() in ("", column))

    def as_flags(self) -> str:
        """As the command takes them."""
        words = ["--turn"] * self.turn
        for name in ("separator", "header_row", "encoding", "sheet", "decimal"):
            if (value := getattr(self, name)) is not None:
                words += [f"--{name.replace('_', '-')}", str(value)]
        for name in ("missing", "keep_level", "leave_out"):
            words += [f"--{name.replace('_', '-')}={value}" for value in getattr(self, name)]
        for key, answer in self.answers:
            words += ["--answer", f"{key}={answer}"]
        return shlex.join(words)
