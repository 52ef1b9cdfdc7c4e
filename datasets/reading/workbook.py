"""One sheet of an Excel workbook, as comma-separated text."""

import csv
import io
import re
import zipfile
import zlib
from dataclasses import dataclass
from functools import partial

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from shrinklab.datasets.errors import DataError
from shrinklab.datasets.limits import LIMITS
from shrinklab.datasets.wording import named, quoted

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_EXCEL_COLUMNS = 16_384
_CELL = re.compile(rb' r="([A-Z]+)(\d+)"')
_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3})\d+"[^<>/]*>')
_FAILURES = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    RuntimeError,
    EOFError,
    OSError,
    ValueError,
)
_UNREADABLE = (
    "The file is not a readable Excel workbook: it is damaged, locked with a password, or "
    "another kind of archive. Save it as .xlsx or CSV."
)


@dataclass(frozen=True)
class Sheet:
    name: str
    text: bytes
    all_names: tuple[str, ...]


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def sheet_names(data: bytes) -> tuple[str, ...]:
    """The sheets to choose from, where `read_sheet` has refused one. None if it is no workbook."""
    try:
        return _names(_open(data)) if is_workbook(data) else ()
    except _FAILURES:
        return ()


def _open(data: bytes) -> CalamineWorkbook:
    if data.startswith(_ZIP):
        _check_archive(data)
    return CalamineWorkbook.from_filelike(io.BytesIO(data))


def _names(book: CalamineWorkbook) -> tuple[str, ...]:
    return tuple(s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet)


def read_sheet(data: bytes, wanted: str | None) -> Sheet:
    """The wanted sheet, or the first visible one that is big enough to be the data."""
    try:
        book = _open(data)
        names = _names(book)
        if wanted is not None and wanted not in names:
            raise DataError(f"There is no sheet {quoted(wanted)}; there are {named(names)}.")
        hidden = {s.name for s in book.sheets_metadata if s.visible != SheetVisibleEnum.Visible}
        visible = [name for name in names if name not in hidden]
        load = partial(book.get_sheet_by_name, load_merged_cells=False)
        choices = [wanted] if wanted else visible or [*names, ""]
        sizeable = (one for one in map(load, choices) if one.height > 3 and one.width > 1)
        sheet = next(sizeable, None) or load(choices[0])
        if sheet.end is None:
            raise DataError(f"The sheet {quoted(sheet.name)} is empty.")
        LIMITS.check_shape(sheet.end[0] + 1, sheet.end[1] + 1, "The sheet")
        rows = sheet.to_python(skip_empty_area=False)
    except DataError:
        raise
    except _FAILURES as error:
        raise DataError(_UNREADABLE) from error
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_as_text, row) for row in rows)
    return Sheet(sheet.name, text.getvalue().encode(), names)


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." and "e" not in text else text  # 1.234 is not 1234
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(cell).replace("\r", " ").replace("\n", " ")  # one line a row


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        LIMITS.check_bytes(sum(p.file_size for p in archive.infolist()), "Unpacked, the workbook")
        if "xl/workbook.xml" not in archive.namelist():
            raise DataError(_UNREADABLE)
        for part in archive.namelist():
            content = archive.read(part)  # fails if the part is larger than it claims
            if part.startswith("xl/worksheets/"):
                _check_extent(content)


def _check_extent(sheet: bytes) -> None:
    """Sheets are loaded as rectangles, so one stray cell far away can ask for all memory."""
    last_value = max(sheet.rfind(end) for end in (b"/v>", b":v>", b"/is>", b":is>"))
    last_cell = _CELL.match(sheet, max(0, sheet.rfind(b' r="', 0, max(0, last_value))))
    rows = int(last_cell[2]) if last_cell else 0
    if rows * _EXCEL_COLUMNS <= LIMITS.cells:
        return
    letters = max({b"A", *_FAR_COLUMN.findall(sheet)}, key=lambda name: (len(name), name))
    columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
    LIMITS.check_shape(rows, columns, "A sheet", " Is there a stray cell far from the table?")
