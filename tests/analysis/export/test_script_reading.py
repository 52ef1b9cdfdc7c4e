"""The scripts read each kind of file, and new rows, as the app does."""

import os
import subprocess
from datetime import timedelta

import numpy as np
import pytest

from shrinklab.analysis.export.script_reading import python_reading, r_reading
from shrinklab.datasets import Rules, read_new_rows
from tests.datasets.reading.files import column_file, contents, measurements, other_formats, read
from tests.programs import require
from tests.tables import as_text, as_workbook, houses, saved_forms

FORMS = saved_forms()
TURNED = as_text(zip(*measurements(), strict=True))
NEW_HOUSES = "Town;rate;area\nLYON;2,5;1 250\n;;\nRome;about 3;<900\n"
R_PACKAGES = {"workbook": "readxl", "parquet": "nanoparquet", "stata": "haven", "spss": "haven"}
LAPS = [["a", "y"], *([timedelta(seconds=61 * i), 1.234 * i] for i in range(1, 6))]

# Name -> the training file, its options, and new rows; None for the training file again.
CASES = {
    **{name: (data, {}, None) for name, data in other_formats().items()},
    **{name: (FORMS[name], {}, None) for name in ("title", "units row", "R's row names", "units")},
    "new rows": (FORMS["utf-16"], {}, NEW_HOUSES),
    "workbook": (FORMS["workbook with a cover"], {}, NEW_HOUSES),
    "workbook of times": (as_workbook({"s": LAPS}), {}, None),
    "thousands": (FORMS["thousands points"], {}, "area\trate\n12.345\t10\n2.500\t20\n"),
    "rows left out": (FORMS["subtotals"], {"leave_out": (1, 30)}, "area\n5\n\n7\n"),
    "no header": (as_text(houses()[1:]), {}, None),
    "turned": (TURNED, {"turn": True, "leave_out": (2,)}, None),
    "turned, then not": (TURNED, {"turn": True}, "b,a\n1,2\n"),
    "spaces and tabs": ('a\tb y\t\n1.5   2\t"n 1"\n2.5  4 \t"n 2" \n', {}, None),
    "limits": (column_file(["<5", ">100", "<LOD", 6, 8.5]), {}, "a\n<LOD\n≥20\n"),
    "no limits": (column_file(["<5", 6, 8.5]), {"answers": {"limits:a": "missing"}}, None),
    "codes": (column_file([1, 2, 3, 4, 5, 7, 99, "?"]), {"missing": ("7",)}, "a\n99.0\n7\n2\n"),
    "durations": (column_file(["5:07", "1:02:10.5", None]), {}, "a\n6:00\n"),
    "NA": (column_file(["EU", "NA", None, "(missing)"]), {"keep_level": ("NA",)}, None),
    "Japanese": ("地域,面積,価格\n東京,1.5,2\n大阪,2.5,3\n".encode("cp932"), {}, "地域\n東京\n"),
}


def prepared(name, folder):
    """The table, the two files, and what the app reads from each."""
    data, options, new = CASES[name]
    data, new = (text.encode() if isinstance(text, str) else text for text in (data, new or data))
    table, paths = read(data, **options), [folder / f"{name}.{part}" for part in ("old", "new")]
    for path, content in zip(paths, (data, new), strict=True):
        path.write_bytes(content)
    new_rows = read_new_rows(new, "new", Rules.of(table, table.columns))
    return table, paths, [contents(table), contents(new_rows.table)]


@pytest.mark.parametrize("name", CASES)
def test_python(name, tmp_path):
    table, paths, expected = prepared(name, tmp_path)
    script = {"np": np}
    exec(python_reading(table, table.columns), script)
    for reader, path, columns in zip(("read_file", "read_new_file"), paths, expected, strict=True):
        found = {n: [None if c != c else c for c in v] for n, v in script[reader](path).items()}
        assert found == columns


SHOW = r"""
show <- function(columns) for (i in seq_along(columns)) {
  values <- columns[[i]]
  text <- if (is.numeric(values)) sprintf("%.12g", values) else values
  line <- paste(c(names(columns)[i], ifelse(is.na(values), "None", text)), collapse = "|")
  writeLines(line, useBytes = TRUE)
}
options(warn = 2)
"""


def shown(columns):
    for name, cells in columns.items():
        yield "|".join([name, *(f"{c:.12g}" if isinstance(c, float) else str(c) for c in cells)])


@pytest.mark.parametrize("package", ["base", "readxl", "haven", "nanoparquet"])
def test_r(package, tmp_path):
    rscript = require("Rscript")
    script, expected = (
        f"if (!nzchar(system.file(package = '{package}'))) quit(status = 7)\n{SHOW}",
        [],
    )
    for name in CASES:
        if R_PACKAGES.get(name.split()[0], "base") == package:
            table, (old, new), both = prepared(name, tmp_path)
            script += r_reading(table, table.columns)
            script += f'show(read_file("{old.name}")); show(read_new_file("{new.name}"))\n'
            expected += [line for columns in both for line in shown(columns)]
    (tmp_path / "all.R").write_text(script, "utf-8")
    env = os.environ | {"LC_ALL": "C"}
    result = subprocess.run([rscript, "all.R"], cwd=tmp_path, env=env, capture_output=True)
    if result.returncode == 7:
        pytest.skip(f"R has no {package}")
    assert result.returncode == 0, result.stderr.decode(errors="replace")
    assert result.stdout.decode().splitlines() == expected
