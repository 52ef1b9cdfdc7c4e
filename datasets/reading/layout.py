"""Where the table is in a text file: its header and its first row of data.

Line 1 is the header unless the values say otherwise.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from shrinklab.datasets.decisions import Answer, Decision, Log
from shrinklab.datasets.errors import DataError
from shrinklab.datasets.limits import LIMITS
from shrinklab.datasets.names import loose, tidy
from shrinklab.datasets.options import ReadOptions
from shrinklab.datasets.reading.records import (
    Record,
    find_separator,
    first_lines,
    records,
    usual_width,
)
from shrinklab.datasets.reading.spelling import MISSING, is_measurement, is_number, is_word
from shrinklab.datasets.wording import counted, quoted

_SAMPLE_COLUMNS = 40
_MOST_HEADER_LINES = 6


@dataclass(frozen=True)
class Layout:
    separator: str
    header_row: int  # a line number, from 1; 0 for none
    first_line: int
    header: list[str]  # a name for each field, as written, so perhaps empty or repeated
    below_header: tuple[Record, ...] = ()  # rows of units or questions

    @property
    def offers(self) -> dict[str, Decision]:
        """For each name in a further header row, how to make it a column's."""
        offers: dict[str, Decision] = {}
        for row in self.below_header:
            offer = Decision(f"Line {row.line} has that name.", (_header_at(row.line),), True)
            offers |= dict.fromkeys(map(loose, row.cells), offer)
        return offers


class _Top:
    """The first filled rows, with a sample of their cells."""

    def __init__(self, rows: list[Record], width: int) -> None:
        self.rows, self.width = rows, width
        half = _SAMPLE_COLUMNS // 2
        sampled = sorted({*range(min(half, width)), *range(max(0, width - half), width)})
        self.grid = [
            [r.cells[j].strip() if j < len(r.cells) else "" for j in sampled] for r in rows
        ]
        wide = [cells for cells, r in zip(self.grid, rows, strict=True) if len(r.cells) > width / 2]
        lower = list(zip(*wide[max(len(wide) // 3, len(wide) > 1) :][-40:], strict=True))
        self.used = sum(map(any, lower))
        self.numeric = [
            j for j, c in enumerate(lower) if sum(map(is_measurement, c)) > sum(map(is_word, c))
        ]

    def count(self, test: Callable[[str], bool], index: int) -> int:
        """How many of a row's cells in the numeric columns pass."""
        return sum(test(self.grid[index][j]) for j in self.numeric)

    def full(self, index: int) -> bool:
        filled = sum(map(bool, self.grid[index]))
        return filled > self.used / 2 or (filled > 0 and self.used == 2 and not self.grid[index][0])

    def variety(self, index: int) -> int:
        return len(set(self.grid[index]) - {""})

    def is_wording(self, index: int) -> bool:
        """Whether a row has words where others have numbers, and no level that others have."""
        cells, below = self.grid[index], self.grid[index + _MOST_HEADER_LINES :] or self.grid[-1:]
        levels = (j for j, cell in enumerate(cells) if j not in self.numeric and is_word(cell))
        recurs = any(row[j] == cells[j] for j in levels for row in below)
        numbers = self.count(is_measurement, index)
        # With no number beside it, a dash says that a column has no unit.
        words = self.count(is_word if numbers else lambda cell: cell not in MISSING, index)
        return not recurs and words > numbers

    def numbers(self, index: int) -> dict[int, float]:
        cells = ((j, self.grid[index][j].replace(",", ".")) for j in self.numeric)
        return {
            j: float(c) for j, c in cells if c.removeprefix("-").replace(".", "", 1).isdecimal()
        }

    def is_series(self, index: int) -> bool:
        """Whether a row counts along, as years and wavelengths do, unlike the rows below."""

        def counts(row: int) -> bool:
            values = list(self.numbers(row).values())
            steps = [round(b - a, 9) for a, b in pairwise(values)]
            if not steps or not (min(steps) > 0 or max(steps) < 0):
                return False
            years = all(value.is_integer() and 1900 <= value <= 2100 for value in values)
            return years or len(steps) >= 7 or (len(steps) > 1 and len(set(steps)) == 1)

        below = range(index + 1, min(index + 21, len(self.rows)))
        return bool(below) and counts(index) and sum(map(counts, below)) <= len(below) // 10

    def fits_in(self, index: int) -> bool:
        """Whether a row's numbers are of the size of those below."""
        below = [self.numbers(row) for row in range(index + 1, len(self.rows))]
        fits = []
        for j, value in self.numbers(index).items():
            if others := [row[j] for row in below if j in row]:
                low, high = min(others), max(others)
                fits.append(2 * low - high <= value <= 2 * high - low)
        return 2 * sum(fits) >= len(fits)


def find_layout(text: bytes, options: ReadOptions, log: Log) -> Layout:
    """`text` is UTF-8 with \\n line ends."""
    lines = first_lines(text, options.header_row or 0)
    separator = options.separator or find_separator(lines)
    rows = [record for record in records(lines, separator) if not record.blank]
    if not rows:
        raise DataError("The file is empty.")
    width = usual_width([row for row in rows if row.line > (options.header_row or 0)] or rows)
    LIMITS.check_shape(1, width)
    top = _Top(rows, width)
    if options.header_row:
        start, named = header_index(rows, options.header_row), True
    else:
        start = _start(top)
        named = options.header_row is None and (options.turn or _has_names(top, start, lines, log))
    if start:
        found = f"Skipped {counted(start, 'line')} above the table, from {_cited(rows[0])}."
        log.decisions.append(Decision(found, (_header_at(rows[0].line),)))
    if not named:
        return Layout(separator, 0, rows[start].line, [""] * width)
    first = start + 1 + (0 if options.turn else _further_headers(top, start + 1, log))
    if first == len(rows):
        raise DataError("The file has a header but no rows of data.")
    header = header_cells(rows[start], rows[first:], separator, lines, log)
    below = tuple(rows[start + 1 : first])
    return Layout(separator, rows[start].line, rows[first].line, header, below)


def header_index(rows: list[Record], line: int) -> int:
    index = next((i for i, row in enumerate(rows) if row.line == line), None)
    if index is None or index + 1 == len(rows):
        raise DataError(f"Line {line} cannot be the header: it is empty, or has no rows below it.")
    return index


def _header_at(line: int) -> Answer:
    label = f"Line {line} names the columns" if line else "No line names the columns"
    return Answer(label, ReadOptions(header_row=line))


def _cited(row: Record) -> str:
    return f"line {row.line} ({quoted(next(filter(None, map(str.strip, row.cells))))})"


def _start(top: _Top) -> int:
    """The first full row, unless it is export details or group names above the column names."""
    rows = top.rows
    start, *others = [i for i in range(len(rows)) if top.full(i)] or [0]
    data = 0
    for i in others[:-1]:
        apart = rows[i].line > rows[i - 1].last_line + 1 and top.grid[i][1:] != top.grid[start][1:]
        narrower = len(rows[start].cells) < len(rows[i].cells) and top.variety(i) > top.variety(
            start
        )
        repetitive = top.variety(start) <= 0.75 * top.variety(i)
        if (apart or narrower or repetitive) and top.is_wording(i):
            start = i
        elif (data := data + bool(top.count(is_measurement, i))) == 3:
            break
    return start


def _has_names(top: _Top, start: int, lines: list[str], log: Log) -> bool:
    rows, line = top.rows, top.rows[start].line
    if top.count(is_word, start) or not top.count(is_measurement, start) or start + 1 == len(rows):
        return True
    quotes = [lines[row.line - 1].count('"') for row in rows[start : start + 2]]
    as_r_writes = len(rows[start].cells) == top.width - 1 or quotes[0] >= 2 * top.width > quotes[1]
    if as_r_writes or top.is_series(start):
        found = f"The numbers on line {line} look like names, and were read as such."
        log.decisions.append(Decision(found, (_header_at(0),)))
        return True
    if top.fits_in(start):
        found = f"Line {line} looks like data, not a header, so the columns are named V1, V2, …"
        log.decisions.append(Decision(found, (_header_at(line),)))
        return False
    found = f"Line {line} holds numbers, which may be the columns' names or a row of data."
    log.decisions.append(Decision(found, (_header_at(line), _header_at(0)), open=True))
    return True


def _further_headers(top: _Top, first: int, log: Log) -> int:
    """How many rows of units or questions stand below the names."""
    end = first
    while end < min(first + _MOST_HEADER_LINES, len(top.rows) - 1) and top.is_wording(end):
        end += 1
    if end == first:
        return 0
    found = (
        f"{counted(end - first, 'line')} below the names, from {_cited(top.rows[first])}, "
        f"{'has' if end == first + 1 else 'have'} words where the data have numbers"
    )
    sure = not any(top.count(is_measurement, index) for index in range(first, end))
    return (end - first) * (log.decide("units", found, ("skip", "keep"), sure) == "skip")


def header_cells(
    header: Record, body: list[Record], separator: str, lines: list[str], log: Log
) -> list[str]:
    """One name, perhaps empty, for each field of a row."""
    names = [tidy(cell) for cell in header.cells]
    LIMITS.check_shape(1, len(names))
    longer = [row for row in body if len(row.cells) == len(names) + 1]
    overflows = any(cell.strip() for row in body for cell in row.cells[len(names) :])
    padded = names if overflows else names + [""] * (usual_width(body) - len(names))
    if len(longer) <= 0.9 * len(body):
        return padded
    # R writes no name above its row names. They differ, and are words or whole numbers.
    labels = [row.cells[0].strip() for row in longer]
    whole = [int(label) for label in labels if label.isdecimal() and len(label) < 19]
    distinct = len(set(labels)) == len(labels) and len(whole) == sum(map(is_number, labels))
    quoted_numbers = bool(whole) and lines[longer[0].line - 1].count('"') in range(
        2, 2 * len(names)
    )
    quoted_numbers &= lines[longer[0].line - 1].startswith('"')
    serial = quoted_numbers or whole == sorted(whole)
    found = f"Line {header.line} has {counted(len(names), 'name')}"
    found += f" but the rows have {len(names) + 1} fields"
    if not overflows:
        if not (distinct and serial):
            return padded
        sure = quoted_numbers or not names[-1]
        taken = log.decide("extra-field", found, ("row-names", "trailing"), sure)
        return ["", *names] if taken == "row-names" else padded
    if not (distinct and (serial or separator != ",")):
        raise DataError(f"{found}. Is a name missing, or is the separator inside a number?")
    log.notes.append(f"{found}: the first field was read as a row name, as R writes it.")
    return ["", *names]
