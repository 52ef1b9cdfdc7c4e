"""Time stability selection: 200 half-samples, 100 values of λ, lasso and elastic net together.

Usage: python -m benchmarks.stability

gasoline.csv is read from the folder that SHRINKLAB_TEST_DATA names. The time is the median of
three runs, from a cross-validated study to the frequencies. A missed goal gives status 1.
"""

import os
import sys
import time
from pathlib import Path
from statistics import median

from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Study
from shrinklab.datasets import Table, load_builtin, read_table
from shrinklab.pages.fit.stability.frequencies import tally
from shrinklab.pages.fit.stability.selection import Resampling, select


def meets_goal(table: Table, target: str, goal: float) -> bool:
    study = Study(table, Spec(target=target))
    select(study, Resampling(count=2))  # cross-validates, and loads the kernels
    times = []
    for seed in range(3):
        start = time.perf_counter()
        found = tally(study, [select(study, Resampling(seed=seed))], [])
        times.append(time.perf_counter() - start)
    rows, features = study.design.X.shape
    certified = "all certified" if found.converged.all() else "NOT all certified"
    print(
        f"{table.name}, {rows} × {features}: {median(times):.2f} s (goal {goal:g} s), {certified}"
    )
    return median(times) < goal and bool(found.converged.all())


def main() -> int:
    met = [meets_goal(load_builtin("hitters"), "Salary", 1)]
    file = Path(os.environ.get("SHRINKLAB_TEST_DATA", ".")) / "gasoline.csv"
    if file.exists():
        met.append(meets_goal(read_table(file.read_bytes(), file.name), "octane", 3))
    else:
        print("gasoline.csv was skipped: SHRINKLAB_TEST_DATA names no folder that holds it.")
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
