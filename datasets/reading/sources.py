"""A column of the file, before it is understood."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from shrinklab.datasets.columns import Flags, Spelling
from shrinklab.datasets.options import ReadOptions
from shrinklab.datasets.reading.cells import Cells
from shrinklab.datasets.reading.numerals import (
    Numerals,
    Quick,
    quick_numbers,
    shows_decimal_point,
)

# Shorter columns take mostly Python, which threads cannot share; two longer ones, too much memory.
_THREADED_ROWS = range(10_000, 2_000_000)
EITHER = "either"


@dataclass
class Source:
    name: str
    position: int
    cells: pa.ChunkedArray
    missing: tuple[str, ...] = ()
    quick: Quick | None = None
    categorical: bool = False
    labels: Mapping[str, str] | None = None
    duration: bool = False

    @cached_property
    def numerals(self) -> Numerals:
        return Numerals(self.cells, self.missing)

    @cached_property
    def mark(self) -> str | None:
        """The decimal mark that the cells show; EITHER if all that have one are like 1.234."""
        if self.quick and self.quick.bare:
            if (shown := shows_decimal_point(self.cells)) is not False:
                return "." if shown else None
        elif self.quick:
            return self.quick.decimal
        return self.numerals.decimal_mark or (EITHER if self.numerals.ambiguous.any() else None)

    @cached_property
    def straddles(self) -> bool:
        """Whether 974 stands beside 1.026, which are neighbours only if the point groups."""
        if not self.quick and not (self.numerals.ambiguous & self.numerals.holds(".")).any():
            return False
        values = self.quick.values if self.quick else self.numerals.parsed(Spelling())
        largest = float(np.fmax.reduce(values))
        return bool(
            100 <= largest < 1000 and largest.is_integer() and (values > np.floor(values)).any()
        )

    def take(self, cells: Cells, kept: Flags) -> "Source":
        """`cells` holds only the rows `kept`."""
        column = cells.columns[self.position]
        quick = replace(self.quick, values=self.quick.values[kept]) if self.quick else None
        return replace(self, cells=column, quick=quick or quick_numbers(column), duration=False)


def sources_of(cells: Cells, names: Mapping[int, str], options: ReadOptions) -> list[Source]:
    def parsed(j: int) -> Source:
        column, name = cells.columns[j], names[j]
        declared = j in cells.categorical, cells.labels.get(j)
        source = Source(name, j, column, options.missing_in(name), quick_numbers(column), *declared)
        _ = source.quick or source.numerals
        return source

    with ThreadPoolExecutor(2) as pool:
        return list((pool.map if len(cells.lines) in _THREADED_ROWS else map)(parsed, names))
