"""Time the descent lesson's scene, from a cross-validated study to the packed frames.

Usage: python -m benchmarks.descent_lesson

Each time is the median of three builds, in cyclic order at the cross-validated λ. gasoline.csv is
read from the folder that SHRINKLAB_TEST_DATA names, if it is there.
"""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from timeit import repeat

from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Study
from shrinklab.datasets import Simulation, load_builtin, read_table, simulate
from shrinklab.pages.learn.descent.runs import OnData
from shrinklab.pages.learn.descent.scenes import descent_lesson


def studies() -> Iterator[Study]:
    yield Study(load_builtin("diabetes"), Spec(target="Y"))
    file = Path(os.environ.get("SHRINKLAB_TEST_DATA", ".")) / "gasoline.csv"
    if file.exists():
        yield Study(read_table(file.read_bytes(), file.name), Spec(target="octane"))
    for simulation in (Simulation(100_000, 100, correlation=0.9), Simulation(100, 50_000)):
        yield Study(simulate(simulation), Spec(target="y"))


def main() -> None:
    print("| Data | Rows × features | Updates | Seconds | Scene, kB |\n|---|--:|--:|--:|--:|")
    for study in studies():
        build = partial(descent_lesson, OnData(study, study.resolve("min")))
        scene, (rows, features) = build().scene, study.design.X.shape
        print(
            f"| {study.table.name} | {rows:,} × {features:,} | {scene.values[-1]:,.0f} "
            f"| {median(repeat(build, number=1, repeat=3)):.2f} | {scene.nbytes / 1000:.0f} |"
        )


if __name__ == "__main__":
    main()
