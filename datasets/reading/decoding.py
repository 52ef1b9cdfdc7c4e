"""Bytes as text."""

import codecs
import re

import chardetng_py  # type: ignore[import-untyped, unused-ignore]
import numpy as np
import webencodings  # type: ignore[import-untyped, unused-ignore]

from shrinklab.datasets.errors import DataError
from shrinklab.datasets.wording import quoted

_NOT_TABLES = {
    "JSON": rb'\s*(\{\s*["}]|\[\s*[\[{\]])',
    "HTML": rb"(?i)\s*<(!doctype html|html|head|body|table|tr|meta|div)[\s>]",
    "XML": rb"\s*<\?xml",
    "a PDF document": rb"%PDF-",
}
_DETECTED_BYTES = 2**18


def as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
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
    label = str(detector.guess(tld=None, allow_utf8=True))
    return label.replace("cp874", "windows-874")  # the one name that is not the web's own


def _check_is_table(start: bytes) -> None:
    for name, pattern in _NOT_TABLES.items():
        if re.match(pattern, start):
            raise DataError(f"The file is {name}, not a table of rows. Save the table as CSV.")
    if len(re.findall(rb"[\x01-\x08\x0e-\x19]", start)) > 2 + len(start) / 50:
        raise DataError("The file is binary, and not a table in a format that can be read.")
