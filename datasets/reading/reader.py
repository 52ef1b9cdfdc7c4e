"""Bytes in, a table out. Nothing is written to disk."""

import codecs
import re
from collections.abc import Collection
from dataclasses import replace
from itertools import islice

import charset_normalizer
import pyarrow as pa

from shrinklab.datasets.errors import DataError
from shrinklab.datasets.limits import LIMITS
from shrinklab.datasets.names import loose
from shrinklab.datasets.reading.cells import short_row_notes, split_cells
from shrinklab.datasets.reading.footer import without_footer
from shrinklab.datasets.reading.interruptions import without_interruptions
from shrinklab.datasets.reading.layout import find_layout, lines_of
from shrinklab.datasets.reading.values import Source, Typist
from shrinklab.datasets.reading.workbook import is_workbook, read_sheet
from shrinklab.datasets.table import ReadOptions, Table, fingerprint
from shrinklab.datasets.wording import quoted

_AUTOMATIC = ReadOptions()
_HEAD_LINES = 12
_LAST_HEADER_ROW = 1000
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb2312", "gb18030"]


def read_table(
    data: bytes,
    name: str,
    options: ReadOptions = _AUTOMATIC,
    *,
    numbers: Collection[str] | None = None,
) -> Table:
    """Read delimited text or an Excel workbook.

    For rows that must match another table, `numbers` names the numeric columns; the rest stay text.
    """
    LIMITS.check_bytes(len(data))
    _check_options(options)
    sheets: tuple[str, ...] = ()
    notes = []
    if is_workbook(data):
        sheet = read_sheet(data, options.sheet)
        text, sheets = sheet.text, sheet.all_names
        options = replace(options, separator=",", encoding=None, sheet=sheet.name)
        if len(sheets) > 1:
            notes.append(f"Read the sheet {quoted(sheet.name)}, one of {len(sheets)}.")
    else:
        text, encoding = _as_utf8(data, options.encoding)
        if not (options.encoding or encoding.startswith("utf")):
            notes.append(f"Read as {encoding} text; if names look garbled, set the encoding.")
        options = replace(options, encoding=encoding, sheet=None)

    layout = find_layout(text, options)
    if len(layout.names) < 2 and numbers is None:
        how = f"by {options.separator!r}" if options.separator else "by commas, semicolons or tabs"
        raise DataError(f"Only one column was found. A fit needs two or more, separated {how}.")
    known = {loose(name) for name in numbers or ()}
    cells, skipped = without_interruptions(without_footer(split_cells(text, layout)), layout.header)
    head = tuple(line.rstrip("\n")[:200] for line in islice(lines_of(text), _HEAD_LINES))
    del text
    sources = [
        Source(label, position, column, None if numbers is None else loose(label) in known)
        for position, (label, column) in enumerate(zip(layout.names, cells.columns, strict=True))
        if layout.header[position] or column.null_count < len(column)
    ]
    if not sources:
        raise DataError("The file holds no values.")
    notes += [*layout.notes, *cells.notes, *short_row_notes(cells)]
    typist = Typist(cells.lines, layout.separator, options.decimal)
    columns = typist.columns(sources)
    del cells, sources
    pa.default_memory_pool().release_unused()  # or Arrow keeps the cells' memory for itself
    return Table(
        name,
        columns,
        fingerprint(columns),
        understood=replace(
            options,
            separator=None if sheets else layout.separator,
            header_row=layout.header_row,
            decimal=typist.decimal or ".",
        ),
        sheets=sheets,
        notes=(*notes, *typist.notes),
        first_line=layout.first_line,
        skipped=tuple(skipped.tolist()),
        head=head,
    )


def _check_options(options: ReadOptions) -> None:
    if options.separator is not None and not re.fullmatch(r"[\t !#-~]", options.separator):
        raise DataError("The separator must be one character, such as a comma or a tab.")
    if options.decimal not in (None, ".", ","):
        raise DataError("The decimal mark must be a point or a comma.")
    if not 0 <= (options.header_row or 0) <= _LAST_HEADER_ROW:
        raise DataError(f"The header row is a line from 1 to {_LAST_HEADER_ROW}, or 0 for none.")


def _doubt(match: charset_normalizer.CharsetMatch) -> tuple[bool, float, bool]:
    """Matches come ranked by how much they look like prose, which a table hardly does.

    Bytes are not valid UTF-8 by chance. The "ño" of "año" is valid GB18030, but as a rare
    character that its everyday subset GB2312 lacks, so such a match loses a tie.
    """
    return match.encoding != "utf_8", match.chaos, match.could_be_from_charset == ["gb18030"]


def _as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text with \\n after every line, and the encoding that it was in."""
    if encoding:
        try:
            text = data.decode(encoding)
        except (LookupError, ValueError) as error:
            raise DataError(f"The file cannot be read as {quoted(encoding)} text.") from error
    else:
        # At the default threshold a short accented header makes valid UTF-8 count as a mess.
        matches = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5)
        match = min(matches, key=_doubt, default=None)
        if match is None:
            raise DataError(
                "The file is not a table in UTF-8, UTF-16, Windows-1252 or GB18030 text, nor an "
                "Excel workbook. If it is text, choose its encoding."
            )
        text, encoding = str(match), match.encoding.replace("_", "-").replace("2312", "18030")
    if text.count("\0", 0, 4000) > min(len(text), 4000) / 4:
        raise DataError("The file is binary, or UTF-16 with no byte-order mark (set utf-16-le).")
    # Each step copies the text only if it changes something, as a file may be 200 MB.
    utf8 = data if encoding == "utf-8" else text.encode(errors="replace")
    del text
    utf8 = utf8.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    if b"\r" in utf8:
        utf8 = utf8.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return utf8 if utf8.endswith(b"\n") else utf8 + b"\n", encoding
