"""Decide which columns are numbers and which are text, and read them so."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import pyarrow as pa

from shrinklab.datasets.columns import Column, Flags, Indices, Spelling
from shrinklab.datasets.decisions import Log
from shrinklab.datasets.kinds import Kind
from shrinklab.datasets.reading.codes import blanked
from shrinklab.datasets.reading.levels import decided_labels, labels_of, renamed, text_column
from shrinklab.datasets.reading.marks import decimal_mark, without_lists
from shrinklab.datasets.reading.numerals import (
    BEYOND_LIMIT,
    Numerals,
    zero_padded,
)
from shrinklab.datasets.reading.sources import Source
from shrinklab.datasets.wording import counted, listed, named, quoted

_SERIAL = r"^([A-Z][A-Z\d./ ]*-?\d{3,}|\d{3,}[A-JLN-Z])$"  # PC 17599 or 136A, but not 250K
_STRAYS = {
    "numbers": ("Read those as missing", "read as missing"),
    "text": ("Read the column as text", "the column was read as text"),
}


def typed_columns(
    sources: list[Source], lines: Indices, separator: str, log: Log
) -> tuple[dict[str, Column], str]:
    """The columns, and the decimal mark that they share."""
    numeric = without_lists([s for s in sources if _is_numeric(s, lines, log)], lines, log)
    decimal = decimal_mark([s for s in numeric if not s.duration], lines, separator, log)
    numbers = {source.name: _numbers(source, decimal, lines, log) for source in numeric}
    _note_spellings(numeric, numbers, decimal, log)
    return {s.name: numbers.get(s.name) or _text(s, log) for s in sources}, decimal


def _is_numeric(source: Source, lines: Indices, log: Log) -> bool:
    name, key = quoted(source.name), f"type:{source.name}"
    if source.categorical:
        return False
    if source.labels and _all_labelled(source):
        found = f"{name} has a label for each of its values"
        return log.decide(key, found, ("labels", "numbers"), columns=[source.name]) == "numbers"
    if source.quick:
        return True
    cells = source.numerals
    numbers, words = cells.count(cells.number), cells.count(cells.word)
    if words > numbers and cells.count(cells.durations) > 0.9 * (words + numbers):
        # Times of day are padded to two digits, and reach the afternoon.
        clock = not cells.words_with(r"^(\d|2[4-9]|[3-9]\d|\d{3,}):").any()
        clock &= bool(cells.words_with(r"^(1[2-9]|2\d):").any())
        found = f"{name} holds times such as {cells.first(cells.durations, lines)}"
        choices = ("text", "duration") if clock else ("duration", "text")
        source.duration = log.decide(key, found, choices, columns=[source.name]) == "duration"
        return source.duration
    if not (cells.number & ~cells.censored).any():
        return not (words or cells.censored.any())
    if len(units := cells.units) > 1:
        shown = listed([quoted(unit) if unit else "none" for unit in units])
        log.notes.append(
            f"{name} mixes units ({shown}), so it was read as text. Convert it to one of them to "
            "use it as a number."
        )
        return False
    # 2- is a grade among grades, and a debit among amounts.
    odd = cells.word
    if cells.holds("-").any() and not cells.has(r"\d\d|[.,]").any():
        odd = odd | cells.has("-$")
    if not odd.any():
        return True
    as_numbers, sure = _mostly_numbers(cells, odd)
    if not as_numbers and numbers < len(lines) / 4 and log.given(key) is None:
        return False
    found = (
        f"Among the numbers of {name}, {counted(cells.count(odd), 'cell')} cannot be read as one, "
        f"starting with {cells.first(odd, lines)}"
    )
    # In doubt, numbers stand in: as text the column might be ignored, and the question with it.
    choices = ("numbers", "text") if as_numbers or not sure else ("text", "numbers")
    return log.decide(key, found, choices, sure, [source.name], _STRAYS) == "numbers"


def _all_labelled(source: Source) -> bool:
    present = labels_of(source.numerals, source.missing, ()).drop_null().to_pylist()
    return {*present} <= {*(source.labels or ())}


def _mostly_numbers(cells: Numerals, odd: Flags) -> tuple[bool, bool]:
    """Whether these are numbers with stray words rather than levels or labels, and if surely."""
    plain = cells.number & ~odd
    numbers, words = cells.count(plain), cells.count(odd)
    whole = not cells.has(r"[.,]").any()
    if plain.sum() <= 10:
        graded = (
            whole
            and plain.sum() < numbers
            and (odd & (cells.number | cells.words_with(r"^\d"))).any()
        )
        return bool(not graded and words <= max(2, 0.05 * numbers) < numbers), True
    serials = whole and cells.count(cells.has(r"\d{3}")) > numbers / 2
    if serials and cells.count(cells.words_with(_SERIAL)) > words / 2:
        return False, words > 3
    if odd.sum() <= 3 or words <= 0.1 * numbers:
        return True, True
    return False, words >= numbers


def _numbers(source: Source, decimal: str, lines: Indices, log: Log) -> Column:
    name, quick = source.name, source.quick
    if source.cells.type != pa.string() or (
        quick and quick.bare and decimal == "." and not source.straddles
    ):
        own = "."
    else:
        own = source.mark if source.mark in (".", ",") else decimal
    how = Spelling(source.position, own, duration=source.duration)
    if quick and not (quick.bare and own == "," and source.mark):
        return blanked(
            Column(name, quick.values, None, replace(how, unit=quick.unit)), source.missing
        )
    cells = source.numerals
    if cells.censored.any():
        how = _censoring(source, how, lines, log)
    parsed = cells.parsed(how)
    how = replace(how, unit="".join(cells.units), variants=cells.odd_cells(parsed))
    return blanked(Column(name, parsed[cells.codes], None, how), source.missing)


def _censoring(source: Source, how: Spelling, lines: Indices, log: Log) -> Spelling:
    cells = source.numerals
    measured = cells.parsed(how)[~cells.censored]
    positive = measured[measured > 0]
    floor = float(positive.min()) if len(positive) and cells.unnamed_limit.any() else None
    found = (
        f"{quoted(source.name)} has {counted(cells.count(cells.censored), 'cell')} beyond a limit, "
        f"starting with {cells.first(cells.censored, lines)}"
    )
    if floor is not None:
        found += f" (where none is named, the limit is the least value, {floor:g})"
    sides = ["half of the limit"] * bool(cells.below.any())
    sides += ["a tenth above the limit"] * bool(cells.above.any())
    wording = {"beyond": (f"Use {' or '.join(sides)}", f"read as {' or '.join(sides)}")}
    taken = log.decide(
        f"limits:{source.name}", found, [*BEYOND_LIMIT], True, [source.name], wording
    )
    return replace(how, censored=taken, floor=floor)


def _note_spellings(
    sources: list[Source], columns: Mapping[str, Column], decimal: str, log: Log
) -> None:
    remarks = defaultdict(list)
    for source in sources:
        column = columns[source.name]
        how = column.spelling
        if how.decimal == "," != decimal and not (source.quick and source.quick.bare):
            remarks["Unlike in other columns, 1,5 was read as 1.5"].append(source.name)
        if how.unit:
            remark = f"{quoted(how.unit)} was dropped, and the numbers kept as written,"
            remarks[remark].append(source.name)
        if not source.quick or (source.quick.bare and how.decimal == "," and source.mark):
            thousands, cells = "." if how.decimal == "," else ",", source.numerals
            if (cells.ambiguous & cells.holds(thousands)).any():
                remarks[f"1{thousands}234 was read as 1234"].append(source.name)
        # Quantities are padded too (a time of 0930), so only the user can tell.
        bare = source.quick and source.quick.bare
        if bare and (cell := zero_padded(source.cells)) and column.kind is Kind.NUMBER:
            log.notes.append(
                f"{quoted(column.name)} has leading zeros ({quoted(cell)}) and was read as "
                "numbers. If they are codes, make it a category."
            )
    log.notes += [f"{remark} in {named(names)}." for remark, names in remarks.items()]


def _text(source: Source, log: Log) -> Column:
    cells = source.numerals
    if source.labels:
        labels = renamed(labels_of(cells, source.missing, ()), source.labels)
    else:
        labels = decided_labels(source.name, cells, log)
    column = text_column(source.name, source.position, cells, labels)
    del source.numerals  # of identifiers, it is several times the size of the column
    return replace(column, spelling=replace(column.spelling, missing=source.missing))
