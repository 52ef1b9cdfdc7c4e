"""New rows, read by the rules of a training file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from shrinklab.datasets.columns import Column
from shrinklab.datasets.errors import DataError
from shrinklab.datasets.limits import LIMITS
from shrinklab.datasets.names import loose, made_unique, tidy
from shrinklab.datasets.reading.cells import split_cells
from shrinklab.datasets.reading.layout import find_layout
from shrinklab.datasets.reading.levels import find_levels, gist
from shrinklab.datasets.reading.numerals import Numerals
from shrinklab.datasets.reading.reader import _as_utf8
from shrinklab.datasets.reading.values import Source, Typist
from shrinklab.datasets.reading.workbook import is_workbook, read_sheet
from shrinklab.datasets.rules import ColumnRule, Rules
from shrinklab.datasets.table import ReadOptions, Table, fingerprint
from shrinklab.datasets.wording import named

if TYPE_CHECKING:
    import pandas as pd

_AUTOMATIC = ReadOptions()


@dataclass(frozen=True, eq=False)
class NewRows:
    table: Table  # those of the rules' columns that are present, as they were in training
    header: tuple[str, ...]
    notes: tuple[str, ...]
    written: Sequence[pa.ChunkedArray]

    @cached_property
    def cells(self) -> tuple[list[str], ...]:
        """One list for each name of `header`, with the cells exactly as they came."""
        return tuple(c.cast(pa.string()).fill_null("").to_pylist() for c in self.written)


def read_new_rows(
    data: bytes, name: str, rules: Rules, options: ReadOptions = _AUTOMATIC
) -> NewRows:
    LIMITS.check_bytes(len(data))
    if is_workbook(data):
        text, options = read_sheet(data, options.sheet).text, replace(options, separator=",")
    else:
        text, _ = _as_utf8(data, options.encoding)
    layout = replace(find_layout(text, options), verbatim=True)
    return _by_rules(name, layout.names, split_cells(text, layout).columns, rules)


def new_rows_from_frame(frame: "pd.DataFrame", rules: Rules) -> NewRows:
    return _by_rules("data frame", *_of_frame(frame), rules)


def table_from_frame(frame: "pd.DataFrame", name: str, options: ReadOptions = _AUTOMATIC) -> Table:
    names, cells = _of_frame(frame)
    typist = Typist(np.arange(len(frame)) + 2, ",", options.decimal)
    columns = typist.columns([Source(names[j], j, column) for j, column in enumerate(cells)])
    understood = ReadOptions(",", 1, "utf-8", None, ".")
    return Table(name, columns, fingerprint(columns), understood, notes=tuple(typist.notes))


def _of_frame(frame: "pd.DataFrame") -> tuple[list[str], list[pa.ChunkedArray]]:
    if frame.empty:
        raise DataError("The data frame is empty.")
    texts = (pa.array(column.astype("str"), pa.string()) for _, column in frame.items())
    cells = [pa.chunked_array([t]) if isinstance(t, pa.Array) else t for t in texts]
    return made_unique([tidy(str(name)) for name in frame.columns]), cells


def _by_rules(name: str, header: list[str], cells: list[pa.ChunkedArray], rules: Rules) -> NewRows:
    at = {loose(label): j for j, label in enumerate(header)}
    found = [rule for rule in rules.columns if loose(rule.name) in at]
    if not found:
        wanted = named([rule.name for rule in rules.columns])
        raise DataError(f"The model needs {wanted}, which the new rows lack.")
    columns = {rule.name: _column(rule, cells[at[loose(rule.name)]]) for rule in found}
    return NewRows(Table(name, columns, fingerprint(columns)), tuple(header), (), cells)


def _column(rule: ColumnRule, written: pa.ChunkedArray) -> Column:
    cells = Numerals(written)
    if rule.levels is None:
        return Column(rule.name, cells.values(rule.decimal))
    levels = find_levels(cells.written, cells.counts, merge=False)
    alike = {gist(level): level for level in rule.levels}
    meant = [n if n in rule.levels else alike.get(gist(n), n) for n in levels.names]
    names = sorted(set(meant))
    codes = np.array([*map(names.index, meant), np.nan])
    values = codes[np.nan_to_num(levels.codes, nan=-1).astype(np.intp)]
    return Column(rule.name, values[cells.codes], tuple(names))
