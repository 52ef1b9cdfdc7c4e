"""The half of an exported script that reads files as the app does.

It defines `read_file(path)`, for the training file, and `read_new_file(path)`, for new rows. Each
maps the names of columns to numbers (NaN or NA where missing) or to levels (None or NA). New rows
may lack columns. Every other name that it defines begins with `read_` or `READ_`.
"""

import codecs
import math
from collections.abc import Iterable
from typing import Any

from shrinklab.analysis.export.rendering import render
from shrinklab.datasets import Column, Table
from shrinklab.datasets.reading.spelling import MISSING


def python_reading(table: Table, names: Iterable[str]) -> str:
    """Needs `import numpy as np` above it."""
    return render("read.py", **_facts(table, names, first=0))


def r_reading(table: Table, names: Iterable[str]) -> str:
    facts = _facts(table, names, first=1)
    name = codecs.lookup(facts["encoding"]).name.removesuffix("-sig")
    facts["encoding"] = name.replace("-le", "le").replace("-be", "be").upper()
    return render("read.R", **facts)


def _facts(table: Table, names: Iterable[str], first: int) -> dict[str, Any]:
    """`first` is the number from which the language counts."""
    read = table.understood
    return {
        "sheet": read.sheet if table.sheets else None,
        "separator": read.separator or ",",
        "encoding": read.encoding or "utf-8",
        "header_line": read.header_row or 0,
        "skip": table.first_line - 1,
        "not_data": [row + first for row in table.skipped],
        "rows": table.n_rows,
        "missing": [*MISSING],
        "columns": [_column(table.columns[name], first) for name in dict.fromkeys(names)],
    }


def _column(column: Column, first: int) -> dict[str, Any]:
    spelling = column.spelling
    facts: dict[str, Any] = {"name": column.name, "position": spelling.position + first}
    if column.numeric:
        facts["decimal"] = spelling.decimal
    if spelling.variants:
        facts["written"] = [*spelling.variants]
        facts["meant"] = [math.nan if v is None else v for v in spelling.variants.values()]
    return facts
