"""The first lines of a text file, and the separator that cuts them into fields."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from shrinklab.datasets.errors import DataError
from shrinklab.datasets.limits import LIMITS
from shrinklab.datasets.reading.spelling import is_number

# In order of preference. A space stands for any run of spaces and tabs.
SEPARATORS = ("\t", ";", "|", ",", " ")
_SAMPLE_ROWS = 120
_SAMPLE_BYTES = 2**21
_LONGEST_LINE = 2**24

csv.field_size_limit(_LONGEST_LINE)


class OpenQuote(DataError):
    def __init__(self, line: int) -> None:
        super().__init__(f'Line {line:,} opens a quote (") that is never closed.')


@dataclass(frozen=True)
class Record:
    line: int
    last_line: int
    cells: list[str]

    @property
    def blank(self) -> bool:
        return not any(map(str.strip, self.cells))


def lines_of(text: bytes) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find(b"\n", start) + 1 or len(text)
        yield text[start:end].decode()
        start = end


def records(
    lines: Iterable[str], separator: str, first_line: int = 1, padded: bool = True
) -> Iterator[Record]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded)
    line = first_line
    try:
        for cells in reader:
            last_line = first_line + reader.line_num - 1
            yield Record(line, last_line, cells)
            line = last_line + 1
    except csv.Error as error:
        raise OpenQuote(line) from error


def first_lines(text: bytes, header_row: int) -> list[str]:
    lines: list[str] = []
    size = 0
    for line in islice(lines_of(text), header_row + _SAMPLE_ROWS):
        if len(line) > _LONGEST_LINE:
            LIMITS.check_shape(1, max(map(line.count, SEPARATORS[:-1])) + 1)
            raise DataError(f"Line {len(lines) + 1} is over {_LONGEST_LINE // 2**20} MB long.")
        lines.append(line)
        size += len(line)
        if size > _SAMPLE_BYTES and len(lines) > header_row + 8:
            break
    return lines


def usual_width(rows: list[Record]) -> int:
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(widths, key=lambda width: (widths[width] * width, width), default=1)


def find_separator(lines: list[str]) -> str:
    """One that makes a rectangle of the lines, and of those the one that frees most numbers."""

    def merit(separator: str) -> tuple[int, float]:
        if not any(separator in line for line in lines):
            return 0, 0
        rows = [row for row in records(lines, separator) if not row.blank]
        if (width := usual_width(rows)) < 2:
            return 0, 0
        # Rows may lack their last, empty cells, and R's header lacks its first.
        regular = sum((len(r.cells) == width) + (len(r.cells) > 1) for r in rows) / len(rows) / 2
        cells = [cell.strip() for row in rows[len(rows) // 2 :][:20] for cell in row.cells[:20]]
        numbers = sum(len(cell) for cell in cells if is_number(cell)) / (sum(map(len, cells)) or 1)
        # The sample may end inside the last record.
        rectangle = all(len(row.cells) == width for row in rows[: max(2, len(rows) - 1)])
        # Spaces also stand inside names and levels, so their rectangle counts for less.
        rank = rectangle * (1 if separator == " " and numbers < 1 else 2)
        return rank, regular + numbers - 0.2 * (separator == " ")

    merits = {separator: merit(separator) for separator in SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    return best if merits[best][1] else ","
