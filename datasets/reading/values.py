"""Decide which columns are numbers and which are text, and what the decimal mark is."""

import re
from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from shrinklab.datasets.columns import Column, Flags, Indices, Kind, Spelling
from shrinklab.datasets.decisions import Answer, Decision, Log
from shrinklab.datasets.options import ReadOptions
from shrinklab.datasets.reading.cells import Cells
from shrinklab.datasets.reading.codes import blanked
from shrinklab.datasets.reading.levels import decided_labels, labels_of, renamed, text_column
from shrinklab.datasets.reading.numerals import (
    BEYOND_LIMIT,
    Numerals,
    Quick,
    quick_numbers,
    shows_decimal_point,
    zero_padded,
)
from shrinklab.datasets.wording import counted, listed, named, quoted

# Shorter columns take mostly Python, which threads cannot share; two longer ones, too much memory.
_THREADED_ROWS = range(10_000, 2_000_000)
_STRAYS = {
    "numbers": ("Read those as missing", "read as missing"),
    "text": ("Read the column as text", "the column was read as text"),
}
EITHER = "either"
DECIMAL_ANSWERS = (
    Answer("The decimal mark is a point", ReadOptions(decimal=".")),
    Answer("The decimal mark is a comma", ReadOptions(decimal=",")),
)


@dataclass
class Source:
    """A column of the file, not yet understood."""

    name: str
    position: int
    cells: pa.ChunkedArray
    missing: tuple[str, ...] = ()
    quick: Quick | None = None
    categorical: bool = False
    labels: Mapping[str, str] | None = None
    duration: bool = False

    @cached_property
    def numerals(self) -> Numerals:
        return Numerals(self.cells, self.missing)

    @cached_property
    def mark(self) -> str | None:
        """The decimal mark that the cells show; EITHER if all that have one are like 1.234."""
        if self.quick and self.quick.bare:
            if (shown := shows_decimal_point(self.cells)) is not False:
                return "." if shown else None
        elif self.quick:
            return self.quick.decimal
        return self.numerals.decimal_mark or (EITHER if self.numerals.ambiguous.any() else None)

    @cached_property
    def straddles(self) -> bool:
        """Whether 974 stands beside 1.026, which are neighbours only if the point groups."""
        if not self.quick and not (self.numerals.ambiguous & self.numerals.holds(".")).any():
            return False
        values = self.quick.values if self.quick else self.numerals.parsed(Spelling())
        largest = float(np.fmax.reduce(values))
        return bool(
            100 <= largest < 1000 and largest.is_integer() and (values > np.floor(values)).any()
        )

    def take(self, cells: Cells, kept: Flags) -> "Source":
        """`cells` holds only the rows `kept`."""
        column = cells.columns[self.position]
        quick = replace(self.quick, values=self.quick.values[kept]) if self.quick else None
        return replace(self, cells=column, quick=quick or quick_numbers(column), duration=False)


def sources_of(cells: Cells, names: Mapping[int, str], options: ReadOptions) -> list[Source]:
    def parsed(j: int) -> Source:
        column, name = cells.columns[j], names[j]
        declared = j in cells.categorical, cells.labels.get(j)
        source = Source(name, j, column, options.missing_in(name), quick_numbers(column), *declared)
        _ = source.quick or source.numerals
        return source

    with ThreadPoolExecutor(2) as pool:
        return list((pool.map if len(cells.lines) in _THREADED_ROWS else map)(parsed, names))


def typed_columns(
    sources: list[Source], lines: Indices, separator: str, log: Log
) -> tuple[dict[str, Column], str]:
    """The columns, and the decimal mark that they share."""
    numeric = _without_lists([s for s in sources if _is_numeric(s, lines, log)], lines, log)
    decimal = _decimal_mark([s for s in numeric if not s.duration], lines, separator, log)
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
    choices = ("numbers", "text") if as_numbers else ("text", "numbers")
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
    if odd.sum() <= 3 or words <= 0.1 * numbers:
        return True, True
    labels = whole and cells.count(cells.has(r"\d{4}")) > numbers / 2
    labels &= cells.count(cells.words_with(r"\d{3}")) > words / 2
    return False, bool(labels or words >= numbers)


def _without_lists(numeric: list[Source], lines: Indices, log: Log) -> list[Source]:
    """1,3 may be the answers 1 and 3, where no other column makes decimal commas likely."""
    commas = [
        s for s in numeric if not (s.duration or (s.quick and s.quick.bare)) and s.mark == ","
    ]
    if not commas or log.options.decimal == ",":
        return numeric
    lists = [source for source in commas if _holds_lists(source)]
    if len(lists) < len(commas):
        outvoted = sum(source.mark == "." for source in numeric) >= len(commas)
        lists = [s for s in commas if outvoted and not s.numerals.has(r"[^\d,]|\d{3}").any()]
    text = set()
    for source in lists:
        cell = source.numerals.first(source.numerals.has(","), lines)
        found = f"{cell}, in {quoted(source.name)}, may be a decimal number or a list of answers"
        key = f"commas:{source.name}"
        if log.decide(key, found, ("text", "numbers"), False, [source.name]) == "text":
            text.add(source.name)
    return [source for source in numeric if source.name not in text]


def _holds_lists(source: Source) -> bool:
    pairs = {c for c in source.cells[:200].drop_null().to_pylist() if "," in c}
    parts = [re.findall(r"\d+", cell) for cell in pairs]
    rising = all(p == sorted(set(p)) and len("".join(p)) == len(p) for p in parts)
    return rising and len(pairs) > 1 and {p[-1] for p in parts if p} != {"5"}


def _decimal_mark(numeric: list[Source], lines: Indices, separator: str, log: Log) -> str:
    if log.options.decimal:
        return log.options.decimal
    dressed = {s.mark for s in numeric if not (s.quick and s.quick.bare)}
    if separator == "," and dressed <= {".", None} and not any(s.straddles for s in numeric):
        return "."
    shown = {mark for source in numeric if (mark := source.mark) in (".", ",")}
    doubtful = [source for source in numeric if source.mark == EITHER]
    if shown == {","} or not doubtful:
        return "," if shown == {","} else "."
    # With nothing else to go by, the separator tells which convention the writer follows.
    grouped = any(source.numerals.has(",").any() for source in doubtful if not source.quick)
    follows_point = separator == "," or (separator != ";" and not grouped)
    if not (shown == {"."} if shown else follows_point) or any(s.straddles for s in doubtful):
        log.decisions.append(decimal_question(doubtful, lines))
    return "."


def decimal_question(doubtful: list[Source], lines: Indices) -> Decision:
    cells, name = doubtful[0].numerals, quoted(doubtful[0].name)
    found = (
        f"{cells.first(cells.ambiguous, lines)}, in {name}, is ambiguous: its mark may be a "
        "decimal mark or a thousands separator."
    )
    return Decision(found, DECIMAL_ANSWERS, True, tuple(source.name for source in doubtful))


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
