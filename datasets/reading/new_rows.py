"""New rows, read by the rules of a training file. None is dropped, and nothing is guessed anew."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shrinklab.datasets.columns import Column, Indices
from shrinklab.datasets.decisions import Log, OpenQuestion
from shrinklab.datasets.errors import DataError
from shrinklab.datasets.names import loose
from shrinklab.datasets.options import ReadOptions
from shrinklab.datasets.reading.cells import Cells, as_text, split_cells
from shrinklab.datasets.reading.codes import blanked, numeric_codes
from shrinklab.datasets.reading.formats import Contents, contents_of
from shrinklab.datasets.reading.layout import Layout, find_layout, header_cells, header_index
from shrinklab.datasets.reading.levels import gist, labels_of, renamed, text_column
from shrinklab.datasets.reading.marks import decimal_question
from shrinklab.datasets.reading.numerals import Numerals, quick_numbers
from shrinklab.datasets.reading.reader import column_names
from shrinklab.datasets.reading.records import SEPARATORS, find_separator, first_lines, records
from shrinklab.datasets.reading.rows import complete_rows
from shrinklab.datasets.reading.sources import EITHER, Source
from shrinklab.datasets.reading.spelling import is_measurement, is_word
from shrinklab.datasets.reading.typed import frame_cells
from shrinklab.datasets.rules import ColumnRule, Rules
from shrinklab.datasets.table import Table, fingerprint
from shrinklab.datasets.wording import counted, named, quoted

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
        columns = [as_text(column) for column in self.written]
        if self.table.format == "workbook":  # without the 0 that told 1.234 from 1234
            columns = [pc.replace_substring_regex(c, r"^(-?\d+\.\d{3})0$", r"\1") for c in columns]
        return tuple(column.fill_null("").to_pylist() for column in columns)


def read_new_rows(
    data: bytes, name: str, rules: Rules, options: ReadOptions = _AUTOMATIC
) -> NewRows:
    contents, log = _contents(data, rules, options), Log(options)
    understood = contents.options
    if isinstance(cells := contents.body, bytes):
        layout = _layout(cells, rules, understood, log)
        understood = replace(understood, separator=layout.separator, header_row=layout.header_row)
        cells = split_cells(cells, layout, every_row=True)
        complete_rows(cells, log, choices=("pad",))
    new = _by_rules(cells, name, rules, log)
    known = {"understood": understood, "sheets": contents.sheets, "format": contents.format}
    return replace(new, table=replace(new.table, **known))  # type: ignore[arg-type]


def new_rows_from_frame(frame: "pd.DataFrame", rules: Rules) -> NewRows:
    return _by_rules(frame_cells(frame), "data frame", rules, Log(_AUTOMATIC))


def _contents(data: bytes, rules: Rules, options: ReadOptions) -> Contents:
    """A few rows say little of their encoding. Unless Unicode, it is the training file's."""
    contents = contents_of(data, options)
    found = (contents.options.encoding or "utf", rules.encoding)
    if not options.encoding and not any(name.startswith("utf") for name in found):
        with suppress(DataError):
            return contents_of(data, replace(options, encoding=rules.encoding))
    return contents


def _layout(text: bytes, rules: Rules, options: ReadOptions, log: Log) -> Layout:
    """The header is the line that holds most of the rules' names."""
    lines = first_lines(text, options.header_row or rules.header_row)
    wanted = {loose(rule.name): rule for rule in rules.columns}
    separators = [options.separator] if options.separator else [find_separator(lines), *SEPARATORS]
    candidates = [
        (len(wanted.keys() & map(loose, row.cells)), len(row.cells) > 1, separator, row.line)
        for separator in dict.fromkeys(separators)
        for row in records(lines[: (options.header_row or rules.header_row) + 20], separator)
        if options.header_row in (None, row.line)
    ]
    count, several, separator, line = max(candidates, key=lambda c: c[0], default=(0, 0, "", 0))
    if options.turn or not count or (rules.turn and count < len(wanted) and several):
        header_row = 0 if rules.header_row == 0 else options.header_row
        return find_layout(text, replace(options, header_row=header_row, turn=True), log)
    separator = separator if several or options.separator else "\t"
    rows = [row for row in records(lines, separator) if not row.blank or len(row.cells) > 1]
    header, *body = rows[header_index(rows, line) :]
    names = header_cells(header, body, separator, lines, log)
    numeric = [j for j, n in enumerate(names) if loose(n) in wanted and not wanted[loose(n)].levels]
    last = header
    for row in body[: rules.header_lines - 1]:
        cells = [row.cells[j].strip() for j in numeric if j < len(row.cells)]
        if row is body[-1] or any(map(is_measurement, cells)) or not any(map(is_word, cells)):
            break
        log.notes.append(f"Line {row.line} is part of the header, as in the training file.")
        last = row
    return Layout(separator, line, last.last_line + 1, names)


def _by_rules(cells: Cells, name: str, rules: Rules, log: Log) -> NewRows:
    found = _positions(cells, rules)
    if (log.options.turn or rules.turn) and len(found) < len(rules.columns) and cells.header[1:]:
        turned = cells.turned()
        if len(more := _positions(turned, rules)) > len(found):
            cells, found = turned, more
    if rules.columns and not found:
        wanted = named([rule.name for rule in rules.columns])
        raise DataError(f"The model needs {wanted}, which the new rows lack.")
    pairs = [(rule, _source(rule, j, cells, log)) for rule, j in found]
    numeric = [(rule, source) for rule, source in pairs if rule.levels is None]
    _check_marks(numeric, cells.lines, log)
    if questions := [decision for decision in log.decisions if decision.open]:
        raise OpenQuestion(questions)
    columns = {
        rule.name: _numbers(rule, source, cells.lines, log)
        if rule.levels is None
        else _levels(rule, source, log)
        for rule, source in pairs
    }
    # A model without features reads no column, but still predicts every row.
    columns = columns or {"": Column("", np.zeros(len(cells.lines)))}
    notes = (*(decision.text for decision in log.decisions), *log.notes)
    return NewRows(
        Table(name, columns, fingerprint(columns)), tuple(cells.header), notes, cells.columns
    )


def _positions(cells: Cells, rules: Rules) -> list[tuple[ColumnRule, int]]:
    names = column_names(cells, any(cells.header), Log(_AUTOMATIC))
    alike = Counter(map(loose, names.values()))
    at = {loose(name): j for j, name in names.items() if alike[loose(name)] == 1}
    exact = {name: j for j, name in names.items()}
    pairs = ((rule, exact.get(rule.name, at.get(loose(rule.name)))) for rule in rules.columns)
    return [(rule, j) for rule, j in pairs if j is not None]


def _source(rule: ColumnRule, position: int, cells: Cells, log: Log) -> Source:
    column, missing = cells.columns[position], rule.missing + log.options.missing_in(rule.name)
    quick = None if rule.levels is not None else quick_numbers(column)
    source = Source(rule.name, position, column, missing, quick, labels=cells.labels.get(position))
    if quick is None:
        source.numerals = Numerals(column, missing, rule.unit or "%")
    return source


def _check_marks(numeric: list[tuple[ColumnRule, Source]], lines: Indices, log: Log) -> None:
    """1.234 follows the training file, unless the other new columns do not."""
    others = {source.mark for rule, source in numeric if source.mark != rule.decimal} & {".", ","}
    doubtful = [s for rule, s in numeric if s.mark == EITHER and others - {rule.decimal}]
    if doubtful and not log.options.decimal:
        log.decisions.append(decimal_question(doubtful, lines))


def _numbers(rule: ColumnRule, source: Source, lines: Indices, log: Log) -> Column:
    decimal = source.mark if source.mark in (".", ",") else log.options.decimal or rule.decimal
    how, name, quick = replace(rule.spelling, decimal=decimal), quoted(rule.name), source.quick
    if quick and not (quick.bare and decimal == "," and source.mark):
        values, units = quick.values, {quick.unit}
    else:
        cells = source.numerals
        parsed = cells.parsed(how)
        values, units = parsed[cells.codes], {*cells.units} or {""}
        unread = np.isnan(parsed) & (
            cells.word | cells.unnamed_limit | (cells.number & rule.duration)
        )
        if unread.any() and np.isnan(parsed).all():
            raise DataError(
                f"{name} held numbers in training, but in the new rows it holds text such as "
                f"{cells.first(unread, lines)}."
            )
        if (beyond := cells.censored & ~np.isnan(parsed)).any():
            log.notes.append(
                f"In {name}, {cells.first(beyond, lines)} names a limit, and was read as "
                f"{parsed[cells.codes][beyond[cells.codes]][0]:g}."
            )
        if unread.any():
            log.notes.append(
                f"{name} has {counted(cells.count(unread), 'cell')} with no number as in training, "
                f"starting with {cells.first(unread, lines)}: read as missing."
            )
    if not np.isnan(values).all():
        log.notes += _differences(rule, units, bool(quick))
    return blanked(Column(rule.name, values, None, how), source.missing)


def _differences(rule: ColumnRule, units: set[str], plain: bool) -> Iterator[str]:
    start = f"{quoted(rule.name)} is not written as in training"
    if rule.duration and plain:
        yield f"{start}, where it held durations. Nothing was converted: 90 stands for 1:30."
    elif units != {rule.unit}:
        had = f"it had {quoted(rule.unit)}" if rule.unit else "it had no unit"
        now = named(sorted(units - {"", rule.unit})) or "none"
        same = f"0.5 is read as 0.5{rule.unit}" if rule.unit else "the unit was dropped"
        yield f"{start}: {had}, and here has {now}. Nothing was converted, so {same}."


def _levels(rule: ColumnRule, source: Source, log: Log) -> Column:
    levels, cells = rule.levels or (), source.numerals
    labels = labels_of(cells, source.missing, {*levels, *log.options.keep_level})
    # A program may have turned the level 007 into 7, and TRUE into True.
    forms = Counter(map(_form, levels))
    alike = {_form(level): level for level in levels if forms[_form(level)] == 1}
    known, names = set(levels), {}
    for label in labels.drop_null().to_pylist():
        meant = (source.labels or {}).get(label, label)
        if label not in known:
            names[label] = rule.spellings.get(label, alike.get(_form(meant), meant))
    return text_column(rule.name, source.position, cells, renamed(labels, names))


def _form(label: str) -> str | float:
    numbers = numeric_codes([label])
    word = gist(label)
    return numbers[0] if numbers else {"t": "true", "f": "false"}.get(word, word)
