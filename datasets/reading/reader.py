"""Bytes or a data frame in, a table out. Nothing is written to disk.

What is certain is done and recorded as a `Decision` that can be undone. What is doubtful is read in
one way for the time being, and recorded as an open one: see `Table.require_answers`.
"""

import re
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from shrinklab.datasets.columns import Column
from shrinklab.datasets.decisions import Answer, Decision, Log, answer
from shrinklab.datasets.errors import DataError
from shrinklab.datasets.kinds import ROW_LABEL
from shrinklab.datasets.limits import LIMITS
from shrinklab.datasets.names import loose, made_unique
from shrinklab.datasets.options import ReadOptions
from shrinklab.datasets.reading.cells import Cells, split_cells
from shrinklab.datasets.reading.codes import without_codes
from shrinklab.datasets.reading.formats import Contents, contents_of
from shrinklab.datasets.reading.layout import find_layout
from shrinklab.datasets.reading.records import lines_of
from shrinklab.datasets.reading.rows import complete_rows, data_rows
from shrinklab.datasets.reading.sources import sources_of
from shrinklab.datasets.reading.summaries import without_summaries
from shrinklab.datasets.reading.typed import frame_cells
from shrinklab.datasets.reading.values import typed_columns
from shrinklab.datasets.table import Table, fingerprint
from shrinklab.datasets.wording import counted, named, quoted

if TYPE_CHECKING:
    import pandas as pd

_AUTOMATIC = ReadOptions()
_HEAD_LINES = 12
_MOST_NOTES = 20
_TURN = Answer("Turn the table", ReadOptions(turn=True))


def read_table(data: bytes, name: str, options: ReadOptions = _AUTOMATIC) -> Table:
    table = _from_contents(contents_of(data, options), name, Log(options))
    pa.default_memory_pool().release_unused()  # or Arrow keeps the cells' memory for itself
    return table.without_rows(options.leave_out)


def table_from_frame(frame: "pd.DataFrame", name: str, options: ReadOptions = _AUTOMATIC) -> Table:
    options.check()
    # To a script, this is the file that `frame.to_csv(name, index=False)` writes.
    as_csv = replace(options, separator=",", header_row=1, encoding="utf-8", sheet=None)
    table = _from_contents(Contents(frame_cells(frame), "text", as_csv), name, Log(options))
    return table.without_rows(options.leave_out)


def _from_contents(contents: Contents, name: str, log: Log) -> Table:
    options, body = contents.options, contents.body
    if len(contents.sheets) > 1:
        part = "sheet" if contents.format == "workbook" else "file"
        log.notes.append(
            f"Read the {part} {quoted(options.sheet or '')}, one of {len(contents.sheets)}."
        )
    if not (log.options.encoding or (options.encoding or "utf").startswith("utf")):
        log.notes.append(
            f"Read as {options.encoding} text; if names look garbled, set the encoding."
        )
    if isinstance(body, Cells):
        table = _from_cells(body, name, options, log)
    else:
        layout = find_layout(body, options, log)
        if len(layout.header) < 2:
            how = (
                f"by {options.separator!r}"
                if options.separator
                else "by commas, semicolons or tabs"
            )
            raise DataError(f"Only one column was found. A fit needs two or more, separated {how}.")
        options = replace(options, separator=layout.separator, header_row=layout.header_row)
        table = _from_cells(split_cells(body, layout), name, options, log)
        table = replace(
            table,
            first_line=layout.first_line,
            header_lines=1 + len(layout.below_header),
            offers=layout.offers | dict(table.offers),
            head=tuple(line.rstrip("\n")[:200] for line in islice(lines_of(body), _HEAD_LINES)),
        )
    if contents.format == "workbook":
        table = replace(table, understood=replace(table.understood, separator=None))
    return replace(table, sheets=contents.sheets, format=contents.format, packing=contents.packing)


def _from_cells(cells: Cells, name: str, options: ReadOptions, log: Log) -> Table:
    cells = cells.turned() if options.turn else cells
    kept = data_rows(cells, log)
    cells = cells if kept.all() else cells.take(kept)
    names = column_names(cells, options.header_row != 0 or options.turn, log)
    sources = sources_of(cells, names, options)
    separator = options.separator or ","

    # Summaries show only once the numbers are read, and their labels must not shape the columns.
    trial = Log(log.options)
    columns, decimal = typed_columns(sources, cells.lines, separator, trial)
    rows = without_summaries([*columns.values()], cells.lines, log)
    rows[rows] = complete_rows(replace(cells, lines=cells.lines[rows]), log)
    if not rows.any():
        raise DataError("The file has no rows of data.")
    if not rows.all():
        kept[kept], cells, trial = rows, cells.take(rows), Log(log.options)
        sources = [source.take(cells, rows) for source in sources]
        columns, decimal = typed_columns(sources, cells.lines, separator, trial)
    del cells, sources
    columns = without_codes(columns, trial)
    decisions = (*log.decisions, *trial.decisions)
    notes = [*log.notes, *(d.text for d in decisions if not d.open), *trial.notes]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"There are {counted(len(notes) - _MOST_NOTES, 'more note')}."]
    return Table(
        name,
        columns,
        fingerprint(columns),
        understood=replace(options, decimal=decimal),
        notes=tuple(notes),
        skipped=tuple(np.flatnonzero(~kept).tolist()),
        decisions=decisions,
        offers={} if options.turn else _turning_offers(columns),
    )


def column_names(cells: Cells, has_header: bool, log: Log) -> dict[int, str]:
    """A unique name for each position, but for those with neither a name nor a value."""
    filled = [name or f"V{j + 1}" for j, name in enumerate(cells.header)]
    if has_header and not cells.header[0]:
        filled[0] = ROW_LABEL
    names = made_unique(filled)
    if renamed := [new for old, new in zip(filled, names, strict=True) if old != new]:
        log.notes.append(f"Repeated column names were numbered: {named(renamed)}.")
    empty = [column.null_count == len(column) for column in cells.columns]
    used = {j: name for j, name in enumerate(names) if cells.header[j] or not empty[j]}
    if not used:
        raise DataError("The file holds no values.")
    return used


def _turning_offers(columns: dict[str, Column]) -> dict[str, Decision]:
    """The names that the first column would give to the turned table."""
    first = next(iter(columns.values()))
    if not first.levels or not len(first.values) / 2 < len(first.levels) <= LIMITS.columns:
        return {}
    found = f"A row of {quoted(first.name)} has that name, so the samples may be the columns."
    return dict.fromkeys(map(loose, first.levels), Decision(found, (_TURN,), open=True))


def turning_question(table: Table, options: ReadOptions) -> Decision | None:
    """For a table with no chosen target, whose rows have names and whose columns only numbers."""
    first, *others = table.columns.values()
    stems = {re.sub(r"\d+", "", column.name) for column in others}
    if options.turn or "turn" in dict(options.answers) or len(others) < 6 or len(stems) > 1:
        return None
    if len(first.levels or ()) < table.n_rows:
        return None
    found = (
        f"The rows have names, such as {quoted(first.label(first.values[0]))}, and the columns "
        f"are numbered, from {quoted(others[0].name)}. Are the columns the samples?"
    )
    return Decision(found, (_TURN, answer("turn", "upright")), open=True)
