import io
import os
import subprocess
import sys
import tracemalloc
import zipfile
from pathlib import Path

import openpyxl
import pytest

from shrinklab.datasets import DataError, Role, build_design, read_table


def refused(data, cause):
    with pytest.raises(DataError, match=cause):
        read_table(data, "file")


def test_too_many_bytes():
    refused(bytes(200 * 2**20 + 1), "201 MB; the limit is 200 MB")


def test_too_many_columns():
    refused((b"1," * 50_000 + b"1\n") * 3, "50,001 columns; the limit is 50,000")


def test_too_many_cells_are_refused_before_they_are_parsed():
    header = b",".join(b"c%d" % j for j in range(1000)) + b"\n"
    refused(header + (b"1," * 999 + b"1\n") * 200 + b"1\n" * 50_000, "the limit is 50,000,000")


def test_too_many_cells_once_encoded_take_no_memory():
    rows = b"".join(b"k%d,%d\n" % (row % 900, row % 7) for row in range(60_000))
    table = read_table(b"kind,y\n" + rows, "file")
    tracemalloc.start()
    with pytest.raises(DataError, match=r"54,000,000 cells.*“kind” alone makes 900"):
        build_design(table, "y", {"kind": Role.CATEGORY})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * 2**20


def test_a_workbook_counts_unpacked():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", bytes(201 * 2**20))
    refused(out.getvalue(), "Unpacked, the workbook is 201 MB")


def test_one_far_cell_cannot_ask_for_all_memory():
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["ZZ100000"] = "x", 1
    book.save(out)
    refused(out.getvalue(), "100,000 rows by 702 columns.*stray cell")


def test_a_host_sets_the_limits():
    names = ("FILE_MB", "COLUMNS", "CELLS")
    env = os.environ | {f"SHRINKLAB_MAX_{name}": str(7 + i) for i, name in enumerate(names)}
    command = [sys.executable, "-c", "from shrinklab import datasets; print(datasets.LIMITS)"]
    shown = subprocess.check_output(command, env=env, cwd=Path(__file__).parents[2], text=True)
    assert shown.strip() == "Limits(file_mb=7, columns=8, cells=9, memory_mb=0)"
