"""The estimates of `analysis/costs.py` beside what happens: `python -m benchmarks.costs [FAMILY]…`.

Each case is one cross-validation in a process of its own, on Linux. Seconds are those of the
processor, over the number of threads. Exits with status 1 if memory was underestimated.
"""

import multiprocessing
import re
import sys
import time
from pathlib import Path

import numpy as np

from shrinklab.analysis import costs, memory
from shrinklab.analysis.cache import MEGABYTE
from shrinklab.datasets import Floats
from shrinklab.solvers import FAMILIES, cross_validate
from shrinklab.solvers.jobs import thread_count

SHAPES = [(100_000, 30), (10_000, 300), (1_500, 1_000), (500, 5_000), (100, 30_000)]
RATIOS = [1.0, 0.5, 0.05, 0.0]
FOLDS = 3
SLACK_BYTES = 16 * MEGABYTE  # Threads' stacks, and pages of libraries touched for the first time.


def problem(rows: int, features: int, family: str) -> tuple[Floats, Floats]:
    """Neighbours correlate, and a fifth of the features matter."""
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, features))
    X[:, 1:] += 0.6 * X[:, :-1]
    signal = X[:, : min(rows, features) : 5].sum(axis=1)
    signal /= signal.std()
    outcomes = {
        "gaussian": signal + random.normal(size=rows),
        "binomial": signal + random.logistic(size=rows) > 0,
        "poisson": random.poisson(np.exp(signal / 2)),
        "cox": np.c_[random.exponential(np.exp(-signal)), random.random(rows) < 0.7],
    }
    return X, np.asarray(outcomes[family], float)


def measure(size: costs.Size) -> tuple[int, float]:
    small = problem(60, 200 if size.features > size.rows else 5, size.family)
    cross_validate(*small, size.l1_ratio, family=size.family, folds=2)
    X, y = problem(size.rows, size.features, size.family)
    memory.give_back()
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before, start = memory.resident(), time.process_time()
    cross_validate(X, y, size.l1_ratio, family=size.family, folds=size.folds)
    seconds = (time.process_time() - start) / min(thread_count(None), size.folds + 1)
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return int(peak) * 1024 - before, seconds


def main() -> None:
    print("| Family | Rows × features | ρ | MB | Estimate | Seconds | Estimate |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    sizes = [
        costs.Size(rows, features, FOLDS, 1, ratio, family)
        for family in sys.argv[1:] or FAMILIES
        for rows, features in SHAPES
        for ratio in RATIOS
    ]
    too_low = False
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        for size, (used, seconds) in zip(sizes, pool.imap(measure, sizes), strict=True):
            cost = costs.validation(size)
            too_low |= used > cost.memory + SLACK_BYTES
            case = f"{size.family} | {size.rows:,} × {size.features:,} | {size.l1_ratio:g}"
            megabytes = f"{used // MEGABYTE} | {cost.memory // MEGABYTE}"
            print(f"| {case} | {megabytes} | {seconds:.2f} | {cost.seconds:.2f} |", flush=True)
    sys.exit(too_low)


if __name__ == "__main__":
    main()
