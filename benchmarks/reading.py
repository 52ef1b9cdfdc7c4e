"""Time and memory from a file's bytes to a cross-validated fit, and the time to refuse one.

Usage: python -m benchmarks.reading [CASE ...]

Each case runs in a process of its own, so the peak memory is that of the whole process: Python,
its libraries and the file's bytes included. Kernels are loaded before the clock starts.
"""

import io
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Study
from shrinklab.datasets import DataError, Simulation, guess_target, read_table, simulate


def table_text(rows: int, columns: int, digits: int, text_columns: int = 0) -> bytes:
    rng = np.random.default_rng(0)
    X, y = Simulation(rows, columns, nonzero=10, noise=2).draw(rng)
    table: dict[str, object] = {f"x{j}": X[:, j].round(digits) for j in range(columns)}
    for j in range(text_columns):
        table[f"kind{j}"] = rng.choice([f"level {letter}" for letter in "abcdef"], rows)
        table[f"x{j}"] = pa.array(table[f"x{j}"], mask=rng.random(rows) < 0.05)
    out = io.BytesIO()
    pyarrow.csv.write_csv(pa.table({**table, "y": y.round(digits)}), out)
    return out.getvalue()


def with_decimal_commas(text: bytes) -> bytes:
    return text.translate(bytes.maketrans(b",.", b";,"))


def with_blank_row(text: bytes) -> bytes:
    middle = text.index(b"\n", len(text) // 2)
    return text[:middle] + b"\n,,," + text[middle:]


def with_identifiers(text: bytes) -> bytes:
    """Two more columns in which no text repeats."""
    header, *rows = text.splitlines()
    times = (np.datetime64("2020-01-01T00:00:00") + 61 * np.arange(len(rows))).astype("S19")
    lines = (b"C-%08d,%s,%s" % (7 * i, times[i], row) for i, row in enumerate(rows))
    return b"\n".join([b"customer,time," + header, *lines])


def thousands(count: int, decimals: int) -> bytes:
    """Every cell is like "12,345.67", or like "12,345", which takes the slow, careful parser."""
    rows = np.random.default_rng(0).uniform(1e4, 1e5, (count, 100))
    lines = [",".join(f'"{value:,.{decimals}f}"' for value in row) for row in rows.tolist()]
    return "\n".join([",".join(f"x{j}" for j in range(100)), *lines]).encode()


def single_digits() -> bytes:
    """The most cells that 100 MB can hold."""
    cells = np.full((495_000, 202), ord(","), np.uint8)
    cells[:, ::2] = np.random.default_rng(0).integers(ord("0"), ord("9") + 1, (495_000, 101))
    cells[:, -1] = ord("\n")
    return b"".join(b"x%d," % j for j in range(100)) + b"y\n" + cells.tobytes()


def workbook(rows: int, columns: int) -> bytes:
    import openpyxl  # type: ignore[import-untyped]

    X, y = Simulation(rows, columns).draw(np.random.default_rng(0))
    book, out = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in [[*(f"x{j}" for j in range(columns)), "y"], *np.c_[X, y].round(6).tolist()]:
        sheet.append(row)
    book.save(out)
    return out.getvalue()


def swollen_workbook() -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", b" " * 201 * 2**20)
    return out.getvalue()


def many_levels(rows: int = 1_000_000) -> bytes:
    period = b"".join(b"k%d,%d\n" % (row % 500, row % 7) for row in range(1000))
    return b"kind,y\n" + period * (rows // 1000)


CASES: dict[str, Callable[[], bytes]] = {
    "small": lambda: table_text(442, 10, 4),
    "tall": lambda: table_text(110_000, 100, 6),
    "narrow": lambda: table_text(1_010_000, 10, 6),
    "identifiers": lambda: with_identifiers(table_text(775_000, 10, 6)),
    "mixed": lambda: table_text(210_000, 40, 6, text_columns=12),
    "single-digits": single_digits,
    "decimal-commas": lambda: with_decimal_commas(table_text(110_000, 100, 6)),
    "blank-row": lambda: with_blank_row(table_text(110_000, 100, 6)),
    "spaces": lambda: table_text(110_000, 100, 6).replace(b",", b" "),
    "percent-signs": lambda: table_text(99_000, 100, 6).replace(b",", b"%,"),
    "thousands": lambda: thousands(87_000, 2),
    "whole-thousands": lambda: thousands(116_000, 0),
    "wide": lambda: table_text(550, 20_000, 6),
    "workbook": lambda: workbook(50_000, 20),
    "too-large": lambda: b"1,2\n" * (51 * 2**20),
    "too-wide": lambda: (b"1.25," * 50_000 + b"1\n") * 700,
    "too-many-cells": lambda: b"a,b,c\n" + b"1,2,3\n" * 33_000_000,
    "too-many-levels": many_levels,
    "too-many-levels-late": lambda: many_levels(25_000_000),
    "too-large-workbook": swollen_workbook,
}


def measure(path: Path) -> None:
    for rows, columns in ((50, 5), (20, 200)):
        _ = Study(simulate(Simulation(rows, columns)), Spec(target="y")).cv
    data = path.read_bytes()
    clock = [time.perf_counter()]
    try:
        table = read_table(data, path.name)
        clock.append(time.perf_counter())
        study = Study(table, Spec(target=guess_target(table)))
        clock.append(time.perf_counter())
        outcome = "certified" if study.cv.converged.all() else "NOT certified"
        steps = np.diff([*clock, time.perf_counter()])
        outcome += " (read {:.2f}, encode {:.2f}, fit {:.2f})".format(*steps)
    except DataError:
        outcome = "refused"
    seconds = time.perf_counter() - clock[0]
    unit = 2**20 if sys.platform == "darwin" else 2**10
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
    print(f"{path.stem:20}{len(data) / 2**20:6.1f} MB{seconds:7.2f} s{peak:7.0f} MB  {outcome}")


def main(arguments: list[str]) -> None:
    # A child inherits its parent's peak memory, so the files are made in children too.
    match arguments:
        case ["--write", path]:
            Path(path).write_bytes(CASES[Path(path).stem]())
        case ["--measure", path]:
            measure(Path(path))
        case _:
            for case in arguments or CASES:
                with tempfile.TemporaryDirectory() as folder:
                    for step in ("--write", "--measure"):
                        command = [sys.executable, __file__, step, f"{folder}/{case}.csv"]
                        subprocess.run(command, check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
