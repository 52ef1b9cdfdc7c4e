"""Where the table is in a text file: its separator, its header and its first row of data."""

import csv
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np

from shrinklab.datasets.errors import DataError
from shrinklab.datasets.limits import LIMITS
from shrinklab.datasets.names import made_unique, tidy
from shrinklab.datasets.reading.spelling import MISSING_NUMBER, is_number, is_word
from shrinklab.datasets.table import ReadOptions
from shrinklab.datasets.wording import counted, named, quoted

# In order of preference: commas also stand inside numbers, so they lose a tie.
SEPARATORS = ("\t", ";", "|", ",")
ROW_LABEL = "row label"
_SAMPLE_ROWS = 120
_SAMPLE_COLUMNS = 40
_SAMPLE_BYTES = 2**21
_LONGEST_LINE = 2**24

csv.field_size_limit(_LONGEST_LINE)


class OpenQuote(DataError):
    def __init__(self, line: int) -> None:
        super().__init__(f'Line {line:,} opens a quote (") that is never closed.')


@dataclass(frozen=True)
class Layout:
    separator: str
    header_row: int  # a line number, from 1; 0 for none
    first_line: int
    names: list[str]  # one for each field of a row
    header: list[str]  # the names as written, so perhaps empty or repeated
    notes: list[str]
    verbatim: bool = False


@dataclass(frozen=True)
class Record:
    line: int
    last_line: int
    cells: list[str]


def lines_of(text: bytes) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find(b"\n", start) + 1 or len(text)
        yield text[start:end].decode()
        start = end


def records(lines: Iterable[str], separator: str, first_line: int = 1) -> Iterator[Record]:
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            last_line = first_line + reader.line_num - 1
            yield Record(line, last_line, cells)
            line = last_line + 1
    except csv.Error as error:
        raise OpenQuote(line) from error


def find_layout(text: bytes, options: ReadOptions) -> Layout:
    """`text` is UTF-8 with \\n line ends."""
    lines = _sample(text, options.header_row or 0)
    separator = options.separator or _separator(lines)
    everything = list(records(lines, separator))
    filled = [record for record in everything if any(map(str.strip, record.cells))]
    if not filled:
        raise DataError("The file is empty.")
    width = _usual_width([r for r in filled if r.line > (options.header_row or 0)] or filled)
    LIMITS.check_shape(1, width)

    if options.header_row is None:
        header, first = _find_header(filled, width, lines)
    else:
        header, first = _given_header(filled, width, options.header_row)
    body = filled[first:]
    names = _header_cells(header, body, separator, lines) if header else [""] * width
    LIMITS.check_shape(1, len(names))
    labels, notes = _labels(names, header is not None)
    if (
        header
        and options.header_row is None
        and sum(map(is_number, names[:50])) > len(names[:50]) / 2
    ):
        notes.append(f"The numbers on line {header.line} look like names, and were read as such.")
    if skipped := [r for r in filled[:first] if r is not header]:
        example = quoted(next(cell for cell in skipped[0].cells if cell.strip()))
        notes.append(
            f"Skipped {counted(len(skipped), 'line')} above the data, from line "
            f"{skipped[0].line}: {example}."
        )
    return Layout(
        separator=separator,
        header_row=header.line if header else 0,
        first_line=body[0].line,
        names=labels,
        header=names,
        notes=notes,
    )


def _sample(text: bytes, header_row: int) -> list[str]:
    lines: list[str] = []
    size = 0
    for line in islice(lines_of(text), header_row + _SAMPLE_ROWS):
        if len(line) > _LONGEST_LINE:
            LIMITS.check_shape(1, max(map(line.count, SEPARATORS)) + 1)
            raise DataError(f"Line {len(lines) + 1} is over {_LONGEST_LINE // 2**20} MB long.")
        lines.append(line)
        size += len(line)
        if size > _SAMPLE_BYTES and len(lines) > header_row + 8:
            break
    return lines


def _usual_width(rows: list[Record]) -> int:
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(widths, key=lambda width: (widths[width] * width, width), default=1)


def _separator(lines: list[str]) -> str:
    """The separator that cuts the most lines into equally many fields."""

    def agreement(separator: str) -> int:
        if not any(separator in line for line in lines):
            return 0
        rows = [row for row in records(lines, separator) if len(row.cells) > 1]
        width = _usual_width(rows)
        # Rows may lack their last, empty cells, and R's header lacks its first.
        return sum(1 + (len(row.cells) >= width - 1) for row in rows)

    scores = {separator: agreement(separator) for separator in SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    return " " if agreement(" ") > max(2 * scores[best], len(lines)) else best


def _given_header(rows: list[Record], width: int, line: int) -> tuple[Record | None, int]:
    if line == 0:
        return None, next(i for i, row in enumerate(rows) if len(row.cells) >= width)
    index = next((i for i, row in enumerate(rows) if row.line == line), None)
    if index is None or index + 1 == len(rows):
        raise DataError(f"Line {line} cannot be the header: it is empty, or has no rows below it.")
    return rows[index], index + 1


def _find_header(rows: list[Record], width: int, lines: list[str]) -> tuple[Record | None, int]:
    """The header, if there is one, and the position of the first row of data."""
    half = _SAMPLE_COLUMNS // 2
    sampled = sorted({*range(min(half, width)), *range(max(0, width - half), width)})
    grid = [[row.cells[j].strip() if j < len(row.cells) else "" for j in sampled] for row in rows]
    lower = [cells for cells, row in zip(grid, rows, strict=True) if len(row.cells) > width / 2]
    columns = list(zip(*lower[len(lower) // 3 :], strict=True))
    used = sum(any(column) for column in columns)
    numeric = [
        j
        for j, cells in enumerate(columns)
        if sum(map(is_number, cells)) > sum(map(is_word, cells))
    ]

    def count(test: Callable[[str], bool], index: int) -> int:
        return sum(map(test, (grid[index][j] for j in numeric)))

    def full(index: int) -> bool:
        filled = sum(map(bool, grid[index]))
        return filled > used / 2 or (used == 2 and filled == 1 and not grid[index][0])

    def likeness_to_names(index: int) -> tuple[int, int, int]:
        cells = set(grid[index]) - {""}
        units = 2 * sum(len(c) < 4 or c[0] in "([" or "/" in c for c in cells) >= len(cells)
        varied = len(cells) + (len(rows[index].cells) == width - 1)  # R's header is one short
        return varied, count(is_word, index), -index if units else index

    candidates = [i for i in range(len(rows)) if full(i)] or [0]
    numbers = next((i for i in candidates if count(is_number, i) > count(is_word, i)), None)
    if numbers is None:
        header, first = candidates[0], candidates[0] + 1
    elif above := [i for i in candidates if i < numbers and count(is_word, i)]:
        # Of group names, column names and units, the column names are the most varied. A blank
        # line sets titles and export details apart from all three.
        block = above[-1:]
        while block[0] - 1 in above and rows[block[0] - 1].last_line + 1 == rows[block[0]].line:
            block.insert(0, block[0] - 1)
        header = max(block, key=likeness_to_names)
        first = 1 + max(i for i in block if i == header or not count(is_number, i))
    elif count(is_word, numbers) or _numbers_as_names(rows[numbers:], grid[numbers:], lines):
        header, first = numbers, numbers + 1
    else:
        start = next(i for i in range(numbers + 1) if i == numbers or count(is_number, i))
        return None, start
    if first == len(rows):
        raise DataError("The file has a header but no rows of data.")
    return rows[header], first


def _numbers_as_names(rows: list[Record], grid: list[list[str]], lines: list[str]) -> bool:
    """Whether a first row of numbers is a header: years, wavelengths, or 0, 1, 2, …"""
    if len(rows) < 2:
        return False
    first, second = (lines[row.line - 1] for row in rows[:2])
    if len(rows[0].cells) == len(rows[1].cells) - 1 == len(rows[-1].cells) - 1:
        return True
    if first.count('"') >= 2 * len(rows[0].cells) > second.count('"'):
        return True

    def series(cells: list[str]) -> list[float]:
        plain = (cell.replace(",", ".") for cell in cells if cell not in MISSING_NUMBER)
        return [float(cell) for cell in plain if cell.replace(".", "", 1).isdecimal()]

    def regular(values: list[float]) -> bool:
        steps = [b - a for a, b in pairwise(values)]
        if len(steps) < 2 or not (min(steps) > 0 or max(steps) < 0):
            return False
        return len(steps) >= 7 or bool(np.allclose(steps, steps[0]))

    names = series(grid[0])
    below = [series(cells) for cells in grid[1:21]]
    if regular(names) and sum(map(regular, below)) <= len(below) // 10:
        return True
    values = np.array([value for row in below for value in row] or [np.nan])
    if len(names) < 2 or len(below) < 2:
        return False
    years = all(name.is_integer() and 1900 <= name <= 2100 for name in names)
    return bool(
        min(names) > 10 * values.max() or (years and np.mean(abs(values - 2000) <= 100) < 0.3)
    )


def _header_cells(
    header: Record, body: list[Record], separator: str, lines: list[str]
) -> list[str]:
    """One name, perhaps empty, for each field of a row."""
    names = [tidy(cell) for cell in header.cells]
    if not any(cell.strip() for row in body for cell in row.cells[len(names) :]):
        return names + [""] * (_usual_width(body) - len(names))
    longer = [row for row in body if len(row.cells) == len(names) + 1]
    if len(longer) <= 0.9 * len(body):
        return names
    # R writes no name above its row names. They differ, and are quoted, words or a count.
    labels = [row.cells[0] for row in longer]
    whole = [int(label) for label in labels if label.isdecimal()]
    split_number = (
        separator == "," and whole != sorted(whole) and lines[longer[0].line - 1][0] != '"'
    )
    if (
        len(set(labels)) < len(labels)
        or split_number
        or any("." in x for x in filter(is_number, labels))
    ):
        raise DataError(
            f"The header on line {header.line} has {counted(len(names), 'name')} but the rows have "
            f"{len(names) + 1} fields. Is a name missing, or is the separator inside a number?"
        )
    return ["", *names]


def _labels(names: list[str], has_header: bool) -> tuple[list[str], list[str]]:
    filled = [name or f"V{j + 1}" for j, name in enumerate(names)]
    if not has_header:
        return filled, [
            "The first row looks like data, not a header, so the columns are named V1, V2, …"
        ]
    if not names[0]:
        filled[0] = ROW_LABEL
    labels = made_unique(filled)
    renamed = [new for old, new in zip(filled, labels, strict=True) if old != new]
    return labels, [f"Repeated column names were numbered: {named(renamed)}."] if renamed else []
