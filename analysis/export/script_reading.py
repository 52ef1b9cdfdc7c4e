"""The half of an exported script that reads files as the app does.

It defines `read_file(path)`, for the training file, and `read_new_file(path)`, for new rows. Each
maps the names of columns to numbers (NaN or NA where missing) or to levels (None or NA). New rows
may lack columns. Every other name that it defines begins with `read_` or `READ_`.
"""

import codecs
import math
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from shrinklab.analysis.export.rendering import render
from shrinklab.datasets import Column, Table
from shrinklab.datasets.kinds import MOST_LEVELS
from shrinklab.datasets.reading.codes import numeric_codes
from shrinklab.datasets.reading.numerals import BEYOND_LIMIT
from shrinklab.datasets.reading.spelling import (
    AFTER,
    BEFORE,
    DURATION,
    MISSING,
    UNIT,
    WITH_COMMA,
    WITH_POINT,
)

_ICONV_NAMES = {
    "-sig": "",
    "-le": "le",
    "-be": "be",
    "_": "-",
    "iso8859": "iso-8859",
    "hkscs": "-hkscs",
    "mac-roman": "macintosh",
}


def python_reading(table: Table, names: Iterable[str]) -> str:
    """Needs `import numpy as np` above it."""
    return render("read.py", **_facts(table, names, first=0))


def r_reading(table: Table, names: Iterable[str]) -> str:
    facts = _facts(table, names, first=1)
    name = codecs.lookup(facts["encoding"]).name
    for python, iconv in _ICONV_NAMES.items():
        name = name.replace(python, iconv)
    return render("read.R", **facts | {"encoding": name.upper()})


def _facts(table: Table, names: Iterable[str], first: int) -> dict[str, Any]:
    """`first` is the number from which the language counts."""
    read = table.understood
    columns = [table.columns[name] for name in dict.fromkeys(names)]
    header_line = 1 if read.header_row is None else read.header_row
    rows = np.arange(table.n_rows + len(table.left_out_rows) + len(table.skipped))
    data = np.delete(rows, table.skipped)[table.row_numbers - 1]
    return {
        "format": table.format,
        "packing": table.packing,
        "sheet": read.sheet,
        "member": None if table.format == "workbook" else read.sheet,
        "separator": read.separator or ",",
        "encoding": read.encoding or "utf-8",
        "header_line": header_line,
        "header_lines": table.header_lines,
        "skip": header_line - 1 if read.turn and header_line else table.first_line - 1,
        "turn": read.turn,
        "not_data": (np.delete(rows, data) + first).tolist(),
        "missing": [*MISSING],
        "numbers": [f"^{BEFORE}({digits}){AFTER}$" for digits in (WITH_POINT, WITH_COMMA)],
        "beyond": [*BEYOND_LIMIT["beyond"]],
        "duration": DURATION if any(column.spelling.duration for column in columns) else None,
        "columns": [_column(column, first) for column in columns],
    }


def _column(column: Column, first: int) -> dict[str, Any]:
    how = column.spelling
    variants = dict.fromkeys(how.missing) | dict(how.variants)
    facts: dict[str, Any] = {
        "written": [*variants],
        "meant": [math.nan if meant is None else meant for meant in variants.values()],
    }
    if column.levels is None:
        facts |= {
            "decimal": how.decimal,
            "unit": "" if re.fullmatch(UNIT, how.unit) else how.unit,
            "codes": numeric_codes(how.missing),
            "duration": how.duration,
            "beyond": [] if how.censored == "beyond" else [*BEYOND_LIMIT[how.censored]],
            "floor": how.floor,
        }
    elif len(column.levels) <= MOST_LEVELS:
        facts["known"] = [*column.levels]
    given = {key: value for key, value in facts.items() if value}
    return {"name": column.name, "position": how.position + first, **given}
