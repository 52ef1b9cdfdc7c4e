"""Rows among the data that are not data: subtotals, and the headers of joined files."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shrinklab.datasets.columns import Flags, Floats, Indices
from shrinklab.datasets.names import tidy
from shrinklab.datasets.reading.cells import Cells
from shrinklab.datasets.reading.numerals import Numerals
from shrinklab.datasets.reading.spelling import TOTAL, is_number
from shrinklab.datasets.wording import counted

_LABEL_COLUMNS = 2
_SAMPLE_COLUMNS = 12
_SHEET_ROWS = 2**20  # subtotals come from spreadsheets, which hold no more


def without_interruptions(cells: Cells, header: list[str]) -> tuple[Cells, Indices]:
    """The data alone, and the positions of the rows that were taken out."""
    found = {"the header again": _headers(cells, header), "totals of other rows": _totals(cells)}
    skipped = np.union1d(*found.values())
    if len(skipped) in (0, len(cells.lines)):
        return cells, skipped[:0]
    notes = [
        f"Skipped {counted(len(rows), 'line')} among the data, from line "
        f"{cells.lines[rows[0]]:,}: {what}."
        for what, rows in found.items()
        if len(rows)
    ]
    kept = np.ones(len(cells.lines), bool)
    kept[skipped] = False
    columns = [column.filter(kept) for column in cells.columns]
    notes += cells.notes
    return replace(cells, columns=columns, lines=cells.lines[kept], notes=notes), skipped


def _where(flags: pa.ChunkedArray) -> Indices:
    return np.asarray(pc.indices_nonzero(flags.combine_chunks()), np.intp)


def _headers(cells: Cells, header: list[str]) -> Indices:
    named = [pair for pair in zip(cells.columns, header, strict=True) if pair[1]][-_SAMPLE_COLUMNS:]
    if len(named) < 2 or all(is_number(name) for _, name in named):
        return np.empty(0, np.intp)
    # The search is by the last name, as a joined file's first may carry a byte-order mark.
    *others, (column, name) = named
    rows = _where(pc.equal(column, name))
    for column, name in others if len(rows) else ():
        written = (tidy(cell or "").lstrip("\ufeff") for cell in column.take(rows).to_pylist())
        rows = rows[np.array([cell == name for cell in written], bool)]
    return rows


def _totals(cells: Cells) -> Indices:
    """Rows labelled as totals, if they all add up. "Total loss" may be an ordinary level."""
    if len(cells.lines) > _SHEET_ROWS:
        return np.empty(0, np.intp)
    labelled = [
        _where(pc.match_substring_regex(column, TOTAL, ignore_case=True))
        for column in cells.columns[:_LABEL_COLUMNS]
    ]
    rows = np.unique(np.concatenate(labelled))
    if not 0 < len(rows) <= len(cells.lines) / 2:
        return rows[:0]
    tried, right = np.zeros((2, len(rows)))
    numeric = [column for column in cells.columns if is_number(column[rows[0]].as_py() or "")]
    for column in numeric[-_SAMPLE_COLUMNS:]:
        numerals = Numerals(column)
        values = np.nan_to_num(numerals.values(numerals.decimal_mark or "."))
        filled = values[rows] != 0
        tried += filled
        right += filled & _adds_up(values, rows)
    # Beside its sums, a row of totals may hold a year or an average.
    return rows if right.any() and (2 * right >= tried).all() else rows[:0]


def _adds_up(values: Floats, rows: Indices) -> Flags:
    """Whether each of `rows` is the sum of the run of rows above it, of that below, or of all."""
    data = values.copy()
    data[rows] = 0
    runs = np.add.reduceat(np.r_[0, data], np.r_[0, rows + 1])
    lengths = np.diff(np.r_[-1, rows, len(values)]) - 1
    sums = np.array([runs[:-1], runs[1:], np.full(len(rows), data.sum())])
    # Equal to a single neighbour is no evidence, unless some other total has a longer run.
    evident = lengths.max() > 1
    return np.asarray(evident & np.isclose(sums, values[rows], rtol=1e-3).any(axis=0))
