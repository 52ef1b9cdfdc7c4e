"""Cut the rows of a text file into cells of text."""

import csv
import io
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.csv

from shrinklab.datasets.columns import Flags, Indices
from shrinklab.datasets.errors import DataError
from shrinklab.datasets.limits import LIMITS
from shrinklab.datasets.names import tidy
from shrinklab.datasets.reading.layout import Layout
from shrinklab.datasets.reading.records import OpenQuote, lines_of, records

_BLOCK_BYTES = 2**23


@dataclass(frozen=True)
class Cells:
    header: list[str]  # as written, so perhaps empty or repeated
    columns: list[pa.ChunkedArray]  # text as written, null where empty; or a typed file's numbers
    lines: Indices  # where each row is in the file
    short: Mapping[int, int] = field(default_factory=dict)  # line -> fields, of padded rows
    categorical: frozenset[int] = frozenset()  # the columns that the file declares to be so
    labels: Mapping[int, Mapping[str, str]] = field(default_factory=dict)  # column -> code -> label

    def take(self, kept: Flags) -> "Cells":
        rows = np.flatnonzero(kept)
        if len(rows) and rows[-1] - rows[0] == len(rows) - 1:  # a slice copies nothing
            columns = [column[rows[0] : rows[-1] + 1] for column in self.columns]
        else:
            columns = [column.filter(kept) for column in self.columns]
        return replace(self, columns=columns, lines=self.lines[kept])

    def turned(self) -> "Cells":
        """The first column becomes the header, and the header the first column."""
        rows, width = len(self.lines), len(self.columns) - 1
        LIMITS.check_shape(width, rows + 1, "Turned, the table")
        if not width:
            raise DataError("A table of one column cannot be turned.")
        first, *others = map(as_text, self.columns)
        flat = pa.concat_arrays([chunk for column in others for chunk in column.chunks])
        columns = [pa.array(self.header[1:], pa.string())]
        columns += [flat.take(np.arange(width) * rows + row) for row in range(rows)]
        header = ["", *(tidy(name or "") for name in first.to_pylist())]
        return Cells(header, [pa.chunked_array([c]) for c in columns], np.arange(width) + 2)


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return column if column.type == pa.string() else column.cast(pa.string())


def duration_text(seconds: float) -> str:
    minutes, rest = divmod(round(abs(seconds), 6), 60)
    text = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{rest:09.6f}".rstrip("0").removesuffix(".")
    return "-" * (seconds < 0) + text


def split_cells(text: bytes, layout: Layout, every_row: bool = False) -> Cells:
    """The rows from the first line of data on. Those of empty cells count only as `every_row`."""
    start = 0
    for _ in range(layout.first_line - 1):
        start = text.index(b"\n", start) + 1
    width = len(layout.header)
    LIMITS.check_shape(text.count(b"\n", start), width)
    # In blocks, so that one irregular line does not put the whole file on the slow road.
    blocks: list[Cells] = []
    line = layout.first_line
    while start < len(text):
        end = text.find(b"\n", start + _block_size(width)) + 1 or len(text)
        try:
            blocks.append(_split_block(text[start:end], line, layout, every_row))
        except OpenQuote:  # the block may have ended inside a cell
            end = len(text)
            blocks.append(_split_irregular(text[start:], line, layout, every_row))
        start, line = end, line + text.count(b"\n", start, end)
    if len(blocks) == 1:
        return blocks[0]
    return Cells(
        layout.header,
        [
            pa.chunked_array([chunk for part in parts for chunk in part.chunks], pa.string())
            for parts in zip(*(block.columns for block in blocks), strict=True)
        ],
        np.concatenate([block.lines for block in blocks]),
        {line: fields for block in blocks for line, fields in block.short.items()},
    )


def _block_size(width: int) -> int:
    """Each block makes a chunk of every column, so wide tables need large blocks."""
    return min(2**29, _BLOCK_BYTES + 2**14 * width)


def _split_block(text: bytes, first_line: int, layout: Layout, every_row: bool) -> Cells:
    if _looks_regular(text, layout.separator):
        with suppress(pa.ArrowInvalid):
            columns = _parse(text, layout.separator, len(layout.header))
            if len(columns[0]) == text.count(b"\n"):
                return Cells(layout.header, columns, np.arange(len(columns[0])) + first_line)
    return _split_irregular(text, first_line, layout, every_row)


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


def _parse(rows: bytes, separator: str, width: int) -> list[pa.ChunkedArray]:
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
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    )
    return list(table.columns)


def _split_irregular(text: bytes, first_line: int, layout: Layout, every_row: bool) -> Cells:
    """Row by row, for blank lines, short rows, padded quotes and cells of several lines."""
    width = len(layout.header)
    squared = io.StringIO()
    writer = csv.writer(squared)
    lines, short = [], {}
    source = list(lines_of(text))
    padded = layout.separator == " " or b' "' in text
    for record in records(source, layout.separator, first_line, padded):
        cells = record.cells
        if record.last_line > record.line or (cells and cells[-1].endswith("\n")):
            span = slice(record.line - first_line, record.last_line - first_line + 1)
            _check_quotes(source[span], layout.separator, record.line)
        if record.blank and not (every_row and max(1, len(cells)) == width):
            continue
        if len(cells) != width:
            if any(map(str.strip, cells[width:])):
                raise DataError(
                    f"Line {record.line:,} has {len(cells):,} fields where {width:,} are expected. "
                    f"A cell that holds the separator ({layout.separator!r}) needs quotes."
                )
            if len(cells) < width:
                short[record.line] = len(cells)
            cells = (cells + [""] * width)[:width]
        writer.writerow(cells)
        lines.append(record.line)
    columns = _parse(squared.getvalue().encode(), ",", width)
    return Cells(layout.header, columns, np.array(lines, np.intp), short)


def _check_quotes(lines: list[str], separator: str, line: int) -> None:
    """A stray quote would swallow the rows after it without a word."""
    try:
        list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise OpenQuote(line) from error
