"""What kind of file some bytes are, and the text or the typed columns that they hold."""

import codecs
import gzip
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

import chardetng_py  # type: ignore[import-untyped, unused-ignore]
import numpy as np
import webencodings  # type: ignore[import-untyped, unused-ignore]

from shrinklab.datasets.errors import DataError
from shrinklab.datasets.limits import LIMITS
from shrinklab.datasets.options import ReadOptions
from shrinklab.datasets.reading.cells import Cells
from shrinklab.datasets.reading.typed import parquet_cells, statistics_cells, typed_shape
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
_NOT_TABLES = {
    "JSON": rb'\s*(\{\s*["}]|\[\s*[\[{\]])',
    "HTML": rb"(?i)\s*<(!doctype html|html|head|body|table|meta|div)[\s>]",
    "XML": rb"\s*<\?xml",
    "a PDF document": rb"%PDF-",
}
_DETECTED_BYTES = 2**18
# Peak bytes of memory for each byte of the unpacked file, and for each cell.
_PER_BYTE, _PER_BYTE_OF_WORDS, _PER_CELL = 4, 18, 20
_LARGEST_XLS = 65_536 * 256 * 32  # an old workbook's sheets are all loaded, as rectangles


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
    if (packing := _format(data)) not in ("gzip", "zip"):
        return _unpacked_contents(data, options)
    with _reading(packing):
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
    if _format(data) in ("gzip", "zip"):
        raise DataError("The file is an archive inside an archive. Unpack it first.")
    if len(names) < 2:
        return replace(_unpacked_contents(data, options), packing=packing)
    inner = _unpacked_contents(data, replace(options, sheet=None))
    if inner.sheets:
        raise DataError("The archive holds a workbook among other files. Unpack it first.")
    options = replace(inner.options, sheet=member)
    return replace(inner, options=options, packing=packing, sheets=names)


def _unpacked_contents(data: bytes, options: ReadOptions) -> Contents:
    form = _format(data)
    with _reading(form):
        if form == "text":
            text, encoding = _as_utf8(data, options.encoding)
            return Contents(text, form, replace(options, encoding=encoding, sheet=None))
        if form == "workbook":
            sheet = read_sheet(data, options.sheet)
            options = replace(options, separator=",", encoding=None, sheet=sheet.name)
            return Contents(sheet.text, form, options, sheets=sheet.all_names)
        cells = parquet_cells(data) if form == "parquet" else statistics_cells(data, form)
    return Contents(cells, form, replace(options, separator=None, encoding=None, sheet=None))


def sheet_names(data: bytes) -> tuple[str, ...]:
    """The sheets or the archive's files to choose from, where one has been refused."""
    with suppress(DataError), _reading(form := _format(data)):
        if form == "workbook":
            return worksheets(open_workbook(data))
        if form == "zip":
            return _members(data)
    return ()


def memory_to_read(data: bytes) -> int:
    """A generous estimate of the peak bytes that reading takes, from the file's own sizes."""
    form, size = _format(data), len(data)
    with suppress(DataError), _reading(form):
        if form == "text":
            start = data[: 2**16]
            cells = max(map(start.count, b",;\t| ")) + start.count(b"\n")
            cells = min(LIMITS.cells, cells * size // max(1, len(start)))
            words = len(re.sub(rb"[-+]?[\d.]+[,;\t|\r\n]", b"", start)) / max(1, len(start))
            return int((_PER_BYTE + _PER_BYTE_OF_WORDS * words) * size) + _PER_CELL * cells
        if form in ("parquet", "stata", "spss"):
            rows, columns = typed_shape(data, form)
            return 4 * size + 4 * _PER_CELL * min(LIMITS.cells, rows * columns)
        if form == "gzip":
            size = int.from_bytes(data[-4:], "little")  # of the last member only
            if data.count(data[:3]) > 1 + len(data) // 2**20 or size < len(data) / 2:
                size = 1000 * len(data)
        elif data.startswith(b"PK"):
            size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        else:
            return _LARGEST_XLS + 40 * size
        size = min(size, LIMITS.file_bytes)
        return 2**26 + size * (6 if form == "workbook" else 12)
    return size


def _format(data: bytes) -> str:
    form = next((form for form, start in _SIGNATURES.items() if re.match(start, data)), "text")
    if form == "zip":
        with suppress(DataError), _reading(form):
            if "xl/workbook.xml" in zipfile.ZipFile(io.BytesIO(data)).namelist():
                return "workbook"
    return form


@contextmanager
def _reading(form: str) -> Iterator[None]:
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


def _as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text with \\n after every line, and the encoding that it was in."""
    if encoding:
        try:
            text = data.decode(encoding)
        except (LookupError, ValueError) as error:
            raise DataError(f"The file cannot be read as {quoted(encoding)} text.") from error
    else:
        text, found = webencodings.decode(data, _detected(data))
        encoding = found.codec_info.name
    _check_is_table(text[:4000].removeprefix("\ufeff").encode(errors="replace"))
    if text.count("\0", 0, 4000) > min(len(text), 4000) / 4:
        raise DataError("The file is binary, or UTF-16 with no byte-order mark (set utf-16-le).")
    # Each step copies the text only if it changes something, as a file may be 200 MB.
    utf8 = data if encoding == "utf-8" and "\ufffd" not in text else text.encode(errors="replace")
    del text
    utf8 = utf8.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    if b"\r" in utf8:
        utf8 = utf8.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return utf8 if utf8.endswith(b"\n") else utf8 + b"\n", encoding


def _detected(data: bytes) -> str:
    """The detector is slow, so it gets the stretch where the text stops being ASCII."""
    first = 0 if data.isascii() else int(np.argmax(np.frombuffer(data, np.uint8) > 127))
    detector = chardetng_py.EncodingDetector()
    end = first + _DETECTED_BYTES
    detector.feed(data[max(0, first - 100) : end], last=end >= len(data))
    return str(detector.guess(tld=None, allow_utf8=True))


def _check_is_table(start: bytes) -> None:
    for name, pattern in _NOT_TABLES.items():
        if re.match(pattern, start):
            raise DataError(f"The file is {name}, not a table of rows. Save the table as CSV.")
    if len(re.findall(rb"[\x01-\x08\x0e-\x19]", start)) > 2 + len(start) / 50:
        raise DataError("The file is binary, and not a table in a format that can be read.")
