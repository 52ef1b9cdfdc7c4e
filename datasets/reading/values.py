"""Decide which columns are numbers and which are text, and what the decimal mark is."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import pyarrow as pa

from shrinklab.datasets.columns import MOST_LEVELS, Column, Indices, Kind, Spelling
from shrinklab.datasets.errors import DataError
from shrinklab.datasets.reading.levels import find_levels
from shrinklab.datasets.reading.numerals import (
    Numerals,
    Quick,
    quick_numbers,
    shows_decimal_point,
    zero_padded,
)
from shrinklab.datasets.wording import counted, listed, named, quoted

_MOST_NOTES = 12
# Shorter columns take mostly Python, which threads cannot share; two longer ones, too much memory.
_THREADED_ROWS = range(10_000, 2_000_000)


@dataclass(frozen=True)
class Source:
    """A column of the file, not yet understood."""

    name: str
    position: int
    cells: pa.ChunkedArray
    numeric: bool | None = None  # its type, if that is known beforehand


def _parsed(sources: list[Source]) -> Iterator[Quick | Numerals]:
    def parse(source: Source) -> Quick | Numerals:
        quick = None if source.numeric is False else quick_numbers(source.cells)
        return quick or Numerals(source.cells)

    with ThreadPoolExecutor(2) as pool:
        yield from (pool.map if len(sources[0].cells) in _THREADED_ROWS else map)(parse, sources)


class Typist:
    """Types the columns of one file. They share a decimal mark, so none can be typed alone."""

    def __init__(self, lines: Indices, separator: str, decimal: str | None) -> None:
        self.lines, self.separator, self.decimal = lines, separator, decimal
        self._notes: list[str] = []
        self._remarks: dict[str, list[str]] = defaultdict(list)

    @property
    def notes(self) -> list[str]:
        notes = self._notes[:_MOST_NOTES]
        if rest := len(self._notes) - len(notes):
            notes.append(f"There are {counted(rest, 'more note')} of this kind.")
        return notes + [f"{remark} in {named(names)}." for remark, names in self._remarks.items()]

    def columns(self, sources: list[Source]) -> dict[str, Column]:
        done: dict[str, Column] = {}
        bare: list[Source] = []
        dressed: dict[str, Numerals] = {}
        marks: set[str | None] = set()
        for source, parsed in zip(sources, _parsed(sources), strict=True):
            if isinstance(parsed, Quick):
                spelling = Spelling(source.position, parsed.decimal, parsed.unit)
                done[source.name] = Column(source.name, parsed.values, spelling=spelling)
                self._note_units(source.name, [parsed.unit] if parsed.unit else [])
                self._note_zeros(done[source.name], parsed.cells)
                if parsed.decimal == ".":
                    bare.append(replace(source, cells=parsed.cells))
                else:
                    marks.add(parsed.decimal)
            elif self._is_numeric(source, parsed):
                dressed[source.name] = parsed
            else:
                done[source.name] = self._text(source, parsed)
        dressed |= self._settle_decimal(bare, dressed.values(), marks)
        columns = {
            s.name: self._numbers(s, dressed[s.name]) if s.name in dressed else done[s.name]
            for s in sources
        }
        for name, column in columns.items():
            if column.spelling.decimal == "," != self.decimal:
                self._remarks["Unlike in other columns, 1,5 was read as 1.5"].append(name)
        return columns

    def _is_numeric(self, source: Source, cells: Numerals) -> bool:
        name = source.name
        if source.numeric is False or (source.numeric and not cells.number.any()):
            return bool(source.numeric) and not cells.word.any()
        if not (source.numeric or cells.mostly_numbers()):
            if cells.count(cells.number) >= len(self.lines) / 4:
                self._notes.append(
                    f"{quoted(name)} mixes numbers with words, such as "
                    f"{cells.first(cells.word, self.lines)}, so it was read as text."
                )
            return False
        if len(units := cells.units) > 1:
            shown = listed([quoted(unit) if unit else "none" for unit in units])
            self._notes.append(
                f"{quoted(name)} mixes units ({shown}), so it "
                "was read as text. Convert it to one of them to use it as a number."
            )
        return len(units) < 2

    def _settle_decimal(
        self, bare: list[Source], dressed: Collection[Numerals], marks: set[str | None]
    ) -> dict[str, Numerals]:
        """Find the file's decimal mark. Returns the bare columns whose 1.234 may mean 1234."""
        marks = marks | {cells.decimal_mark for cells in dressed}
        grouped = any(cells.ambiguous.any() and not cells.decimal_mark for cells in dressed)
        suspicious = self.separator != "," or "," in marks or grouped
        doubtful = {}
        if self.decimal == "," or (self.decimal is None and suspicious):
            for source in bare:
                if shown := shows_decimal_point(source.cells):
                    marks.add(".")
                elif shown is not None:
                    doubtful[source.name] = Numerals(source.cells)
                    marks.add(doubtful[source.name].decimal_mark)
        marks.discard(None)
        if self.decimal is None and len(marks) == 1:
            self.decimal = marks.pop()
        elif self.decimal is None and not marks:
            # With nothing to go by, the separator tells which convention the writer follows.
            follows_point = self.separator == "," or (self.separator != ";" and not grouped)
            self.decimal = "." if follows_point else None
        return doubtful

    def _numbers(self, source: Source, cells: Numerals) -> Column:
        name = source.name
        mark = cells.decimal_mark or self.decimal
        if mark is None and cells.ambiguous.any():
            raise DataError(
                f"{cells.first(cells.ambiguous, self.lines)}, in {quoted(name)}, is ambiguous: "
                "its mark may be a decimal mark or a thousands separator. Set the decimal mark."
            )
        mark = mark or "."
        thousands = "." if mark == "," else ","
        if (cells.ambiguous & cells.has(f"[{thousands}]")).any():
            self._remarks[f"1{thousands}234 was read as 1234"].append(name)
        self._note_units(name, cells.units)
        if strays := cells.count(cells.word):
            self._notes.append(
                f"{quoted(name)} is numeric, so {counted(strays, 'cell')} with no readable number "
                f"became missing, starting with {cells.first(cells.word, self.lines)}."
            )
        spelling = Spelling(source.position, mark, "".join(cells.units), cells.odd_cells(mark))
        return Column(name, cells.values(mark), spelling=spelling)

    def _note_units(self, name: str, units: list[str]) -> None:
        for unit in units:
            remark = f"{quoted(unit)} was dropped, and the numbers kept as written,"
            self._remarks[remark].append(name)

    def _note_zeros(self, column: Column, cells: pa.ChunkedArray) -> None:
        """Quantities are padded too (a time of 0930), so only the user can tell."""
        if (cell := zero_padded(cells)) and column.kind is Kind.NUMBER:
            self._notes.append(
                f"{quoted(column.name)} has leading zeros ({quoted(cell)}) and was read as "
                "numbers. If they are codes, make it a category."
            )

    def _text(self, source: Source, cells: Numerals) -> Column:
        merge = source.numeric is None and len(cells.written) <= MOST_LEVELS
        levels = find_levels(cells.written, cells.counts, merge)
        if merged := levels.merged:
            others = f", and likewise {len(merged) - 1:,} more" * (len(merged) > 1)
            self._notes.append(
                f"In {quoted(source.name)}, {quoted(merged[0][0])} was taken to mean "
                f"{quoted(merged[0][1])}{others}."
            )
        spelling = Spelling(source.position, variants=levels.variants)
        return Column(source.name, levels.codes[cells.codes], levels.names, spelling)
