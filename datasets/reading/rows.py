"""Lines among the data whose form shows that they are none: remarks, and the header again."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shrinklab.datasets.columns import Flags, Indices
from shrinklab.datasets.decisions import Log
from shrinklab.datasets.names import tidy
from shrinklab.datasets.reading.cells import Cells
from shrinklab.datasets.reading.spelling import is_number, is_word
from shrinklab.datasets.wording import counted, listed, quoted

_MOST_REMARKS = 20
_SAMPLE_COLUMNS = 12


def data_rows(cells: Cells, log: Log) -> Flags:
    kept = np.ones(len(cells.lines), bool)
    if len(rows := _headers(cells)) not in (0, len(kept)):
        found = f"The header is repeated on {lines_named(cells.lines[rows])}"
        kept[rows] = log.decide("repeated-header", found, ("skip", "keep")) == "keep"
    end, remark = len(kept), None
    while end > max(1, len(kept) - _MOST_REMARKS) and (text := _remark(cells, end - 1)):
        end, remark = end - 1, text
    if remark:
        where = lines_named(cells.lines[end:])
        found = f"A remark ({quoted(remark)}) stands below the data, on {where}"
        kept[end:] &= log.decide("remarks", found, ("skip", "keep")) == "keep"
    return kept


def lines_named(lines: Indices) -> str:
    shown = [f"{line}" for line in lines[:5]] + [""] * (len(lines) - 5)
    return f"line{'s' * (len(lines) > 1)} {listed(shown, 5)}"


def complete_rows(cells: Cells, log: Log, choices: tuple[str, ...] = ("pad", "skip")) -> Flags:
    """Many short rows are a program's habit of omitting empty cells. One or two are damage."""
    short = np.isin(cells.lines, [line for line, fields in cells.short.items() if fields > 1])
    if not len(lines := cells.lines[short]):
        return ~short
    found = (
        f"Line {lines[0]:,} has {cells.short[lines[0]]:,} fields where {len(cells.columns):,} are "
        "expected"
    )
    if len(lines) > 1:
        found += f", and {counted(len(lines) - 1, 'more line')} too few"
    return ~short | (log.decide("short-rows", found, choices, len(lines) > 2) == "pad")


def _headers(cells: Cells) -> Indices:
    pairs = zip(cells.columns, cells.header, strict=True)
    named = [pair for pair in pairs if pair[1] and pair[0].type == pa.string()][-_SAMPLE_COLUMNS:]
    if len(named) < 2 or all(is_number(name) for _, name in named):
        return np.empty(0, np.intp)
    # The search is by the last name, as a joined file's first may carry a byte-order mark.
    *others, (column, name) = named
    rows = np.asarray(pc.indices_nonzero(pc.equal(column, name).combine_chunks()), np.intp)
    for column, name in others if len(rows) else ():
        written = (tidy(cell or "") for cell in column.take(rows).to_pylist())
        rows = rows[np.array([cell == name for cell in written], bool)]
    return rows


def _remark(cells: Cells, row: int) -> str | None:
    """The words of a line that has too few fields for a row, or nothing but a phrase."""
    columns = cells.columns[:50]
    filled = [(c, text) for c in columns if (text := str(c[row].as_py() or "").strip())]
    if not filled or len(columns) < 2:
        return None
    column, first = filled[0]
    fields = cells.short.get(cells.lines[row])
    phrase = " " in first or is_number(str(column[0].as_py()))
    alone = len(filled) == 1 and (phrase or fields == 1)
    if not (is_word(first) and (alone or (phrase and fields and fields <= (len(columns) + 1) / 2))):
        return None
    return first if column[:row].index(column[row]).as_py() < 0 or fields == 1 else None
