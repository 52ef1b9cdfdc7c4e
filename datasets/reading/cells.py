"""Cut the rows of a text file into cells of text."""

import csv
import io
import re
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.csv

from shrinklab.datasets.columns import Indices
from shrinklab.datasets.errors import DataError
from shrinklab.datasets.limits import LIMITS
from shrinklab.datasets.reading.layout import Layout, OpenQuote, lines_of, records
from shrinklab.datasets.reading.spelling import MISSING

_BLOCK_BYTES = 2**23


@dataclass(frozen=True)
class Cells:
    columns: list[pa.ChunkedArray]  # strings; the usual marks of a missing cell are null
    lines: Indices  # where each row is in the file
    short: list[tuple[int, int]]  # line and count of fields, of rows that were padded
    notes: list[str] = field(default_factory=list)


def split_cells(text: bytes, layout: Layout) -> Cells:
    """Every row from the first line of data on, but for blank ones."""
    start = 0
    for _ in range(layout.first_line - 1):
        start = text.index(b"\n", start) + 1
    width = len(layout.names)
    LIMITS.check_shape(text.count(b"\n", start), width)
    # In blocks, so that one irregular line does not put the whole file on the slow road.
    blocks: list[Cells] = []
    line = layout.first_line
    while start < len(text):
        end = text.find(b"\n", start + _block_size(width)) + 1 or len(text)
        try:
            blocks.append(_split_block(text[start:end], line, layout))
        except OpenQuote:  # the block may have ended inside a cell
            end = len(text)
            blocks.append(_split_irregular(text[start:], line, layout))
        start, line = end, line + text.count(b"\n", start, end)
    if len(blocks) == 1:
        return blocks[0]
    return Cells(
        [
            pa.chunked_array([chunk for part in parts for chunk in part.chunks], pa.string())
            for parts in zip(*(block.columns for block in blocks), strict=True)
        ],
        np.concatenate([block.lines for block in blocks]),
        [row for block in blocks for row in block.short],
    )


def _block_size(width: int) -> int:
    """Each block makes a chunk of every column, so wide tables need large blocks."""
    return min(2**29, _BLOCK_BYTES + 2**14 * width)


def _split_block(text: bytes, first_line: int, layout: Layout) -> Cells:
    if _looks_regular(text, layout.separator):
        with suppress(pa.ArrowInvalid):
            columns = _parse(text, layout.separator, len(layout.names), layout.verbatim)
            if len(columns[0]) == text.count(b"\n"):
                return Cells(columns, np.arange(len(columns[0])) + first_line, [])
    return _split_irregular(text, first_line, layout)


def _looks_regular(text: bytes, separator: str) -> bool:
    """Whether Arrow's parser, which is quick but literal, will read the rows as they are meant."""
    mark = re.escape(separator.encode())
    blank_or_padded = rb'(?:[ \t"%s]*\n| +")' % mark
    if (
        separator == " "
        or re.match(blank_or_padded, text)
        or re.search(b"\n" + blank_or_padded, text)
    ):
        return False
    if b'"' not in text:
        return True
    last_line = text[text.rfind(b"\n", 0, -1) + 1 :]
    return last_line.count(b'"') % 2 == 0 and not re.search(mark + b' +"', text)


def _parse(rows: bytes, separator: str, width: int, verbatim: bool) -> list[pa.ChunkedArray]:
    if not rows:
        return [pa.chunked_array([], pa.string())] * width
    names = [str(j) for j in range(width)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(rows),
        # Two halves, for two threads, unless a row might not fit in one.
        pyarrow.csv.ReadOptions(column_names=names, block_size=max(len(rows) // 2 + 1, 2**22)),
        pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""] if verbatim else MISSING,
            strings_can_be_null=True,
            check_utf8=False,
        ),
    )
    return list(table.columns)


def _split_irregular(text: bytes, first_line: int, layout: Layout) -> Cells:
    """Row by row, for blank lines, short rows, padded quotes and cells of several lines."""
    width = len(layout.names)
    squared = io.StringIO()
    writer = csv.writer(squared)
    lines, short = [], []
    source = list(lines_of(text))
    for record in records(source, layout.separator, first_line):
        cells = record.cells
        if record.last_line > record.line or (cells and cells[-1].endswith("\n")):
            span = slice(record.line - first_line, record.last_line - first_line + 1)
            _check_quotes(source[span], layout.separator, record.line)
        if not any(map(str.strip, cells)):
            continue
        if len(cells) != width:
            if any(map(str.strip, cells[width:])):
                raise DataError(
                    f"Line {record.line:,} has {len(cells):,} fields where {width:,} are expected. "
                    f"A cell that holds the separator ({layout.separator!r}) needs quotes."
                )
            if 1 < len(cells) < width:
                short.append((record.line, len(cells)))
            cells = (cells + [""] * width)[:width]
        writer.writerow(cells)
        lines.append(record.line)
    columns = _parse(squared.getvalue().encode(), ",", width, layout.verbatim)
    return Cells(columns, np.array(lines, np.intp), short)


def short_row_notes(cells: Cells) -> list[str]:
    """Many short rows are a program's habit of omitting empty cells. One or two are damage."""
    if not cells.short:
        return []
    line, fields = cells.short[0]
    if len(cells.short) < 3:
        raise DataError(
            f"Line {line:,} has {fields:,} fields where {len(cells.columns):,} are expected, and "
            "nothing says which are missing. Complete or remove that line."
        )
    return [
        f"{len(cells.short):,} rows, from line {line:,}, have fewer fields than the header; "
        "their last cells were read as missing."
    ]


def _check_quotes(lines: list[str], separator: str, line: int) -> None:
    """A stray quote would swallow the rows after it without a word."""
    try:
        list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise OpenQuote(line) from error
