"""Tables for tests: a small one saved in many ways, and the public files where they are given."""

import csv
import io
import os
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from shrinklab.datasets import read_table

HOSTILE = ["=1+1", "![x](y)", "<b>", 'a"b', "c'\\d", "${x} `y` %s", "面积 é"]


def public_file(name):
    folder = os.environ.get("SHRINKLAB_TEST_DATA")
    if not folder:
        pytest.skip("SHRINKLAB_TEST_DATA is not set")
    return Path(folder) / name


def public_table(name):
    return read_table(public_file(name).read_bytes(), name)


def houses(rows=60, seed=0):
    """A header and rows, with text columns, missing cells and numbers in the thousands."""
    rng = np.random.default_rng(seed)
    table = [["area", "change", "rate", "town", "garden", "rooms", "price"]]
    for row in range(rows):
        area, change = int(rng.integers(600, 4000)), round(rng.normal(0, 3), 2)
        rate, rooms = round(rng.uniform(1, 9), 1), int(rng.integers(1, 5))
        town = str(rng.choice(["Bern", "Lyon", "New York"], p=[0.5, 0.3, 0.2]))
        garden = str(rng.choice(["no", "yes"]))
        effects = 3 * area + 400 * change + 2000 * (town == "Lyon") + 900 * (garden == "yes")
        price = round(1000 + effects + rng.normal(0, 900), 2)
        cells = [area, change, rate, town, garden, rooms, price]
        for column, period in ((1, 11), (3, 13), (6, 29)):
            if row % period == 5:
                cells[column] = None
        table.append(cells)
    return table


def as_text(table, separator=",", number=str, missing="", end="\n", quoting=csv.QUOTE_MINIMAL):
    def cell(value):
        return missing if value is None else value if isinstance(value, str) else number(value)

    out = io.StringIO()
    writer = csv.writer(out, delimiter=separator, lineterminator=end, quoting=quoting)
    writer.writerows(map(cell, row) for row in table)
    return out.getvalue()


def as_workbook(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def table_of(rows):
    return read_table(as_text(rows).encode(), "table.csv")


def with_column(table, index, change):
    return [table[0]] + [
        [*row[:index], row[index] and change(row[index]), *row[index + 1 :]] for row in table[1:]
    ]


def german(value):
    return f"{value:,}".translate(str.maketrans(",.", ".,"))


def saved_forms():
    """Name -> bytes. Each holds exactly the data of `houses()`."""
    table = houses()
    header, *rows = table
    clean = as_text(table)
    sums = [sum(row[j] or 0 for row in rows) if j not in (3, 4) else None for j in range(7)]

    def total(label, part):
        return [
            label,
            *(sum(row[j] or 0 for row in part) if j in (5, 6) else None for j in range(1, 7)),
        ]

    first, second = rows[:25], rows[25:]
    texts = {
        "clean": clean,
        "tabs": as_text(table, "\t"),
        "bars": as_text(table, "|"),
        "spaces": as_text(table, " ", missing="NA").replace(" 1", "   1"),
        "windows lines": as_text(table, end="\r\n"),
        "old mac lines": as_text(table, end="\r"),
        "no last line end": clean.rstrip(),
        "decimal commas": as_text(table, ";", lambda v: str(v).replace(".", ",")),
        "quoted decimal commas": as_text(table, ",", lambda v: str(v).replace(".", ",")),
        "thousands commas": as_text(table, number="{:,}".format),
        "thousands points": as_text(table, ";", german),
        "thousands spaces": as_text(table, ";", lambda v: german(v).replace(".", "\u202f")),
        "swiss thousands": as_text(table, ";", lambda v: f"{v:,}".replace(",", "'")),
        "everything quoted": as_text(table, quoting=csv.QUOTE_ALL),
        "exponents": as_text(table, number="{:.8E}".format),
        "dollars": as_text(with_column(table, 6, "${:,.2f}".format)),
        "euros": as_text(with_column(table, 6, lambda v: f"{german(v)}\xa0€"), ";", german),
        "percent": as_text(with_column(table, 2, "{}%".format)),
        "units": as_text(with_column(table, 0, "{} m²".format)),
        "brackets": as_text(table, number=lambda v: f"({-v})" if v < 0 else str(v)),
        "real minus": as_text(table, number=lambda v: str(v).replace("-", "−")),
        "full-width digits": clean.replace("7", "７"),
        "question marks": as_text(table, missing="?"),
        "NA": as_text(table, missing="NA"),
        "spreadsheet errors": as_text(table, missing="#DIV/0!"),
        "padded": clean.replace(",", " ,  "),
        "padded quotes": as_text(table, quoting=csv.QUOTE_ALL).replace('","', '", "'),
        "title": "House prices, 2024\n\n" + clean,
        "padded title": "House prices,,,,,,\n,,,,,,\n" + clean,
        "export details": "Exported by,someone\nRows,60\n\n" + clean,
        "separator line": "sep=;\n" + as_text(table, ";"),
        "group names": as_text(
            [["size", "size", "money", "place", "place", "size", "money"], *table]
        ),
        "units row": as_text([header, ["m²", "%", "%", "", "", "", "USD"], *rows]),
        "empty rows": as_text([header, [], *rows[:9], [None] * 7, ["  "], *rows[9:], [], []]),
        "empty columns": as_text([[None, *row[:2], None, *row[2:], None] for row in table]),
        "trailing separator": as_text([header, *([*row, None] for row in rows)]),
        "totals": as_text([*table, ["Total", *sums[1:]]]),
        "unlabelled totals": as_text([*table, sums]),
        "totals on top": as_text([header, total("Total", rows), *rows]),
        "subtotals": as_text(
            [header, *first, total("A Total", first), *second, total("B Total", second)]
        ),
        "statistics below": as_text(
            [*table, *([name, *sums[1:]] for name in ("Mean", "SD", "Max"))]
        ),
        "two files joined": as_text([header, *first]) + "\ufeff" + as_text([header, *second]),
        "footnote": clean + "\nSource: a survey, 2024\n",
        "R's row names": as_text([header, *([f"r{i}", *row] for i, row in enumerate(rows))]),
        "R's row numbers": as_text([["", *header], *([3 * i, *row] for i, row in enumerate(rows))]),
        "stray capitals": clean.replace("Lyon", "LYON", 2).replace("yes", "Yes.", 1),
        "no-break spaces": clean.replace("New York", "New\xa0York", 3),
    }
    forms = {name: text.encode() for name, text in texts.items()}
    forms |= {name: clean.encode(name) for name in ("utf-8-sig", "utf-16")}
    forms["workbook"] = as_workbook({"data": table})
    offset = [[], [None, "Prices"], [], *([None, *row] for row in table)]
    forms["workbook with a cover"] = as_workbook({"cover": [["Read me"]], "data": offset})
    forms["workbook of text"] = as_workbook({"data": with_column(table, 6, german)})
    return forms


def rows_of(download):
    return list(csv.reader(io.StringIO(download.decode("utf-8-sig"))))
