"""Indicator columns against glmnet's sparse mode: `python -m benchmarks.categories [RSCRIPT]`.

Both run 10-fold lasso cross-validation on one thread, on the same folds and values of λ. The
command then fits the same table from a file, on all cores. Linux only.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import coo_array

from shrinklab.datasets import Floats, Indices
from shrinklab.solvers import cross_validate, lambda_grid, warm_up
from tests.browser.driver import ROOT

# Rows, categories, and the levels of each.
SHAPES = [(3_000, 3, 990), (50_000, 1, 999), (20_000, 5, 400), (2_000, 10, 60)]
GLMNET = """
suppressMessages(library(glmnet))
family <- commandArgs(TRUE)[1]
y <- scan("y", quiet = TRUE)
places <- as.matrix(read.table("places"))
x <- Matrix::sparseMatrix(c(row(places)), c(places) + 1, x = 1)
folds <- (seq_along(y) - 1) %% 10 + 1
run <- function(lams) cv.glmnet(x, y, family = family, lambda = lams, foldid = folds)
lams <- scan("lams", quiet = TRUE)
invisible(run(lams[1:2]))
cat(system.time(found <- run(lams))[["elapsed"]], length(found$lambda))
"""
COMMAND = """
import runpy, sys
try:
    runpy.run_path(sys.argv.pop(1), run_name="__main__")
finally:
    peak = open("/proc/self/status").read().split("VmHWM:")[1].split()[0]
    print(int(peak) // 1024, file=sys.stderr)
"""


def problem(family: str, rows: int, columns: int, levels: int) -> tuple[Indices, Floats]:
    """For each row, its features; a third of the levels matter."""
    random = np.random.default_rng(0)
    codes = random.integers(levels, size=(rows, columns)) + levels * np.arange(columns)
    places = np.unique(codes, return_inverse=True)[1].reshape(rows, columns)
    effects = random.normal(size=columns * levels) * (random.random(columns * levels) < 1 / 3)
    signal = 1.5 * effects[places].sum(axis=1) / effects[places].sum(axis=1).std()
    if family == "gaussian":
        return places, (signal + random.normal(size=rows)).round(3)
    return places, 1.0 * (signal + random.logistic(size=rows) > 0)


def race(family: str, places: Indices, y: Floats, folder: Path, rscript: str) -> str:
    rows = np.repeat(np.arange(len(y)), places.shape[1])
    X = coo_array((np.ones(places.size), (rows, places.ravel()))).tocsr()
    lams, start = lambda_grid(X, y, family=family), time.perf_counter()
    found = cross_validate(X, y, family=family, lams=lams, folds=np.arange(len(y)) % 10, threads=1)
    ours = time.perf_counter() - start
    assert found.converged.all()
    for name, values in {"y": y, "lams": lams, "places": places}.items():
        np.savetxt(folder / name, values, "%.17g")
    (folder / "race.R").write_text(GLMNET)
    theirs, count = _run([rscript, "race.R", family], folder).stdout.split()
    ratio = f"{float(theirs) / ours:.2g}×" if int(count) == len(lams) else "incomplete"
    return f"{len(y):,} × {X.shape[1]:,} | {family} | {ours:.2f} | {float(theirs):.2f} | {ratio}"


def command(places: Indices, y: Floats, folder: Path) -> str:
    table = ("L" + pd.DataFrame(places).astype(str)).add_prefix("g").assign(y=y)
    table.to_csv(folder / "table.csv", index=False)
    start = time.perf_counter()
    arguments = [
        "-c",
        COMMAND,
        str(ROOT / "cli.py"),
        "fit",
        str(folder / "table.csv"),
        "--target=y",
    ]
    megabytes = _run([sys.executable, *arguments], ROOT).stderr.split()[-1]
    return f"{time.perf_counter() - start:.1f} | {megabytes}"


def _run(arguments: list[str], folder: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(arguments, cwd=folder, capture_output=True, text=True, check=True)


def main(rscript: str = "Rscript") -> None:
    warm_up()
    print("| Rows × features | Family | Shrinklab, s | glmnet, s | Ratio | Command, s | MB |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for family in ("gaussian", "binomial"):
        for shape in SHAPES:
            with tempfile.TemporaryDirectory() as name:
                (places, y), folder = problem(family, *shape), Path(name)
                cells = race(family, places, y, folder, rscript), command(places, y, folder)
                print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
