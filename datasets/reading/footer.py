"""The remarks and totals that people put below a table."""

import math
import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from shrinklab.datasets.reading.cells import Cells
from shrinklab.datasets.reading.numerals import quick_numbers
from shrinklab.datasets.reading.spelling import TOTAL, is_number, is_word
from shrinklab.datasets.wording import counted, quoted

_MOST_LINES = 20
_SAMPLE_COLUMNS = 50
_SUMMARY = re.compile(
    rf"(grand )?({TOTAL}|sum|mean|average|avg|mittelwert|durchschnitt|moyenne|promedio|平均值?):?",
    re.I,
)
# These can also name a row of data ("Max"), so they count only right below a summary.
_STATISTIC = re.compile(
    r"(median|min(imum)?|max(imum)?|count|n|sd|st(d|andard)?\W*(dev\w*)?)\W?", re.I
)
_NOTE = re.compile(r"[#*] |(sources?|notes?|quelle|来源|注) ?[:：]", re.I)


def without_footer(cells: Cells) -> Cells:
    end = total = len(cells.lines)
    what = ""
    while end > max(1, total - _MOST_LINES) and (found := _footer(cells, end - 1)):
        end, what = end - 1, found
    if end == total:
        return cells
    first = cells.lines[end]
    note = f"Skipped {counted(total - end, 'line')} below the data, from line {first:,}: {what}."
    return replace(
        cells,
        columns=[column[:end] for column in cells.columns],
        lines=cells.lines[:end],
        short=[(line, fields) for line, fields in cells.short if line < first],
        notes=[note],
    )


def _is_summary(labels: pa.ChunkedArray, row: int) -> bool:
    for label in reversed(labels[max(0, row - _MOST_LINES) : row + 1].to_pylist()):
        if not _STATISTIC.fullmatch((label or "").strip()):
            return bool(_SUMMARY.fullmatch((label or "").strip()))
    return False


def _footer(cells: Cells, row: int) -> str | None:
    """What the row is, if it is not data."""
    columns = cells.columns[:_SAMPLE_COLUMNS]
    filled = [(c, text) for c in columns if (text := (c[row].as_py() or "").strip())]
    if not filled:
        return None
    column, first = filled[0]
    numbers = [(c, text) for c, text in filled if is_number(text)]
    unique = is_word(first) and column[:row].index(column[row]).as_py() < 0
    remark = not numbers and len(filled) <= len(columns) / 2
    if unique and (remark or _is_summary(column, row) or _NOTE.match(first)):
        return quoted(first)
    for column, _ in numbers:
        quick = quick_numbers(column[: row + 1])
        if quick is None or np.count_nonzero(quick.values[:-1] > 0) < 5:
            return None
        if not math.isclose(quick.values[-1], np.nansum(quick.values[:-1]), rel_tol=1e-6):
            return None
    return "the sums of the rows above" if numbers else None
