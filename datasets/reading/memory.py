"""How much memory it will take to read a file."""

import io
import re
import zipfile
from contextlib import suppress

from shrinklab.datasets.errors import DataError
from shrinklab.datasets.limits import LIMITS
from shrinklab.datasets.reading.formats import format_of, plain_errors
from shrinklab.datasets.reading.typed import typed_shape

# Peak bytes of memory for each byte of the unpacked file, and for each cell.
_PER_BYTE, _PER_BYTE_OF_WORDS, _PER_CELL = 4, 18, 20
_LARGEST_XLS = 65_536 * 256 * 32  # an old workbook's sheets are all loaded, as rectangles


def memory_to_read(data: bytes) -> int:
    """A generous estimate of the peak bytes that reading takes, from the file's own sizes."""
    form, size = format_of(data), len(data)
    with suppress(DataError), plain_errors(form):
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
