"""One sheet of an Excel workbook, as comma-separated text."""

import csv
import io
import re
import zipfile
from dataclasses import dataclass
from datetime import timedelta
from xml.etree import ElementTree

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from shrinklab.datasets.errors import DataError
from shrinklab.datasets.limits import LIMITS
from shrinklab.datasets.reading.cells import duration_text
from shrinklab.datasets.wording import named, quoted

# The address of a cell that has content, beyond the first 26 columns and 9,999 rows.
_FAR_CELL = re.compile(rb"""r=["']([A-Za-z]{2,7}\d{1,10}|[A-Za-z]\d{5,10})["'][^<>/]*>""")
_FREE_CELLS = 2**20  # a rectangle of this size may be as empty as it likes
_SPARSEST = 20
_LETTERS = bytes(range(ord("A"), ord("Z") + 1))


@dataclass(frozen=True)
class Sheet:
    name: str
    text: bytes
    all_names: tuple[str, ...]


def open_workbook(data: bytes) -> CalamineWorkbook:
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
            LIMITS.check_bytes(sum(part.file_size for part in parts), "Unpacked, the workbook")
            if archive.testzip():  # a part is larger than it claims
                raise zipfile.BadZipFile
    return CalamineWorkbook.from_filelike(io.BytesIO(data))


def worksheets(book: CalamineWorkbook) -> tuple[str, ...]:
    return tuple(s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet)


def read_sheet(data: bytes, wanted: str | None) -> Sheet:
    """The wanted sheet, or the first visible one that is big enough to be the data."""
    book = open_workbook(data)
    names = worksheets(book)
    if wanted is not None and wanted not in names:
        raise DataError(f"There is no sheet {quoted(wanted)}; there are {named(names)}.")

    def load(name: str) -> CalamineSheet:
        if data.startswith(b"PK"):
            _check_extent(_sheet_xml(data, name))
        return book.get_sheet_by_name(name, load_merged_cells=False)

    hidden = {s.name for s in book.sheets_metadata if s.visible != SheetVisibleEnum.Visible}
    choices = [wanted] if wanted else [name for name in names if name not in hidden] or names
    sizeable = (one for one in map(load, choices) if one.height > 3 and one.width > 1)
    sheet = next(sizeable, None) or load(choices[0])
    if sheet.end is None:
        raise DataError(f"The sheet {quoted(sheet.name)} is empty.")
    # However the file is compressed, it holds fewer cells than a few for each of its bytes.
    _check_rectangle(sheet.end[0] + 1, sheet.end[1] + 1, filled=len(data))
    text = io.StringIO()
    rows = sheet.to_python(skip_empty_area=False)
    csv.writer(text, lineterminator="\n").writerows(map(_as_text, row) for row in rows)
    return Sheet(sheet.name, text.getvalue().encode(), names)


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." and "e" not in text else text  # 1.234 is not 1234
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, timedelta):
        return duration_text(cell.total_seconds())
    return str(cell).replace("\r", " ").replace("\n", " ")  # one line a row


def _sheet_xml(data: bytes, name: str) -> bytes:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        sheet = next(sheet for sheet in sheets if sheet.get("name") == name)
        key = next(value for key, value in sheet.items() if key.endswith("}id"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        target = next(link.attrib["Target"] for link in links if link.get("Id") == key)
        parts = {part.lower(): part for part in archive.namelist()}
        return archive.read(parts["xl/" + target.lower().lstrip("/").removeprefix("xl/")])


def _check_extent(sheet: bytes) -> None:
    """Sheets are loaded as rectangles, so one stray cell far away can ask for all memory."""
    last_cell = sheet.rfind(b' r="', 0, max(sheet.rfind(b"v>"), sheet.rfind(b"is>"), 0))
    last_row = re.compile(rb' r="[A-Z]*(\d+)').match(sheet, max(0, last_cell))
    rows, letters = int(last_row[1]) if last_row else 1, b"A"
    for start in range(0, len(sheet), 2**22):
        if found := b" ".join(_FAR_CELL.findall(sheet, start, start + 2**22 + 200)).upper():
            rows = max(rows, *map(int, set(found.translate(None, _LETTERS).split())))
            seen = {letters, *found.translate(None, b"0123456789").split()}
            letters = max(seen, key=lambda name: (len(name), name))
    columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
    _check_rectangle(rows, columns, (sheet.count(b"v>") + sheet.count(b"is>")) // 2)


def _check_rectangle(rows: int, columns: int, filled: int) -> None:
    if rows * columns > max(_FREE_CELLS, _SPARSEST * filled):
        raise DataError(
            f"The sheet spans {rows:,} rows by {columns:,} columns, nearly all empty. Delete the "
            "stray cell far from the table, or save the table alone."
        )
    LIMITS.check_shape(rows, columns, "The sheet")
