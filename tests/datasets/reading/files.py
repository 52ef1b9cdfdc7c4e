"""Small files of each awkward kind, and ways to look at what was read."""

import gzip
import io
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat

from shrinklab.datasets import ReadOptions, read_table
from tests.tables import as_text, houses


def read(text, **options):
    data = text if isinstance(text, bytes) else text.encode()
    options["answers"] = tuple(options.get("answers", {}).items())
    return read_table(data, "file.csv", ReadOptions(**options))


def contents(table):
    return {name: column.cells() for name, column in table.columns.items()}


def said(table):
    return " ".join(table.notes)


def asked(table):
    return " ".join(question.with_flags for question in table.questions(table.columns))


def measurements(rows=12, seed=1):
    """A header, and rows with a label and three measurements of one decimal."""
    values = np.random.default_rng(seed).normal([50, 4, 130], [6, 1, 12], (rows, 3)).round(1)
    return [["sample", "a", "b", "y"], *([f"S{i}", *row] for i, row in enumerate(values.tolist()))]


def column_file(cells, name="a"):
    """These cells, beside a column of decimals."""
    y = np.random.default_rng(0).normal(9, 3, len(cells)).round(2).tolist()
    return as_text([[name, "y"], *zip(cells, y, strict=True)])


def zipped(**files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def houses_frame():
    header, *rows = houses()
    return pd.DataFrame(rows, columns=header)


def statistics_file(form):
    """The houses, with `garden` as labelled codes and a declared code for a missing `change`."""
    frame = houses_frame().assign(garden=lambda f: 1.0 + (f["garden"] == "yes"))
    labels = {"variable_value_labels": {"garden": {1: "no", 2: "yes"}, "rooms": {1: "a studio"}}}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "file"
        if form == "spss":
            frame["change"] = frame["change"].fillna(55)
            pyreadstat.write_sav(frame, path, missing_ranges={"change": [55]}, **labels)
        else:
            pyreadstat.write_dta(frame, path, **labels)
        return path.read_bytes()


def other_formats():
    """Name -> bytes. Each holds exactly the data of `houses()`."""
    text = as_text(houses()).encode()
    return {
        "gzip": gzip.compress(text),
        "zip": zipped(**{"__MACOSX/._h.csv": b"\0" * 9000, "README": b"Houses", "d/h.csv": text}),
        "parquet": houses_frame().to_parquet(),
        "stata": statistics_file("stata"),
        "spss": statistics_file("spss"),
    }
