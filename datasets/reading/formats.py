"""What kind of file some bytes are, and the text or the typed columns that they hold."""

import gzip
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from shrinklab.datasets.errors import DataError
from shrinklab.datasets.limits import LIMITS
from shrinklab.datasets.options import ReadOptions
from shrinklab.datasets.reading.cells import Cells
from shrinklab.datasets.reading.decoding import as_utf8
from shrinklab.datasets.reading.typed import parquet_cells, statistics_cells
from shrinklab.datasets.reading.workbook import open_workbook, read_sheet, worksheets
from shrinklab.datasets.wording import named, quoted

_SIGNATURES = {
    "gzip": rb"\x1f\x8b",
    "zip": rb"PK\x03\x04",
    "workbook": rb"\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1\x15",
    "stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "spss": rb"\$FL[23]",
}
_NAMES = {
    "gzip": "gzip file",
    "zip": "Excel workbook or zip archive",
    "workbook": "Excel workbook",
    "parquet": "Parquet file",
    "stata": "Stata file",
    "spss": "SPSS file",
    "text": "text file",
}


@dataclass(frozen=True)
class Contents:
    body: bytes | Cells  # UTF-8 text with \n after every line, or columns that have types
    format: str
    options: ReadOptions  # with what the file itself settles
    packing: str = ""
    sheets: tuple[str, ...] = ()


def contents_of(data: bytes, options: ReadOptions) -> Contents:
    LIMITS.check_bytes(len(data))
    options.check()
    if (packing := format_of(data)) not in ("gzip", "zip"):
        return _unpacked_contents(data, options)
    with plain_errors(packing):
        names = _members(data) if packing == "zip" else ()
        member = _chosen(names, options.sheet) if packing == "zip" else None
        with (
            zipfile.ZipFile(io.BytesIO(data)).open(member)
            if member
            else gzip.open(io.BytesIO(data)) as stream
        ):
            data = stream.read(LIMITS.file_bytes + 1)
    if len(data) > LIMITS.file_bytes:
        raise DataError(f"Unpacked, the file is over the limit of {LIMITS.file_mb:,} MB.")
    if format_of(data) in ("gzip", "zip"):
        raise DataError("The file is an archive inside an archive. Unpack it first.")
    if len(names) < 2:
        return replace(_unpacked_contents(data, options), packing=packing)
    inner = _unpacked_contents(data, replace(options, sheet=None))
    if inner.sheets:
        raise DataError("The archive holds a workbook among other files. Unpack it first.")
    options = replace(inner.options, sheet=member)
    return replace(inner, options=options, packing=packing, sheets=names)


def _unpacked_contents(data: bytes, options: ReadOptions) -> Contents:
    form = format_of(data)
    with plain_errors(form):
        if form == "text":
            text, encoding = as_utf8(data, options.encoding)
            return Contents(text, form, replace(options, encoding=encoding, sheet=None))
        if form == "workbook":
            sheet = read_sheet(data, options.sheet)
            options = replace(options, separator=",", encoding=None, sheet=sheet.name)
            return Contents(sheet.text, form, options, sheets=sheet.all_names)
        cells = parquet_cells(data) if form == "parquet" else statistics_cells(data, form)
    return Contents(cells, form, replace(options, separator=None, encoding=None, sheet=None))


def sheet_names(data: bytes) -> tuple[str, ...]:
    """The sheets or the archive's files to choose from, where one has been refused."""
    with suppress(DataError), plain_errors(form := format_of(data)):
        if form == "workbook":
            return worksheets(open_workbook(data))
        if form == "zip":
            return _members(data)
    return ()


def format_of(data: bytes) -> str:
    form = next((form for form, start in _SIGNATURES.items() if re.match(start, data)), "text")
    if form == "zip":
        with suppress(DataError), plain_errors(form):
            if "xl/workbook.xml" in zipfile.ZipFile(io.BytesIO(data)).namelist():
                return "workbook"
    return form


@contextmanager
def plain_errors(form: str) -> Iterator[None]:
    """Whatever a library makes of a damaged file becomes one plain message."""
    try:
        yield
    except DataError:
        raise
    except BaseException as error:
        # A panic in a library written in Rust is no Exception, and its class cannot be imported.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise DataError(
            f"The file is not a readable {_NAMES[form]}: it is damaged, is locked with a password, "
            "or holds a date or duration out of all range. Save it as CSV."
        ) from error


def _members(data: bytes) -> tuple[str, ...]:
    """The files in an archive, largest first."""
    parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    if any(part.filename in ("[Content_Types].xml", "mimetype") for part in parts):
        raise DataError("The file is an office document, but no .xlsx. Save it as .xlsx or CSV.")
    names = (part.filename for part in sorted(parts, key=lambda part: -part.file_size))
    return tuple(name for name in names if not re.search(r"(^|/)(\.|__MACOSX|$)", name))


def _chosen(names: tuple[str, ...], wanted: str | None) -> str:
    if not names:
        raise DataError("The archive is empty.")
    if len(names) > 1 and wanted is not None and wanted not in names:
        raise DataError(f"The archive has no file {quoted(wanted)}; it has {named(names)}.")
    return wanted if wanted in names else names[0]
