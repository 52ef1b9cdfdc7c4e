"""Times one Python solver on request; glmnet.R does the same for R. Linux only.

Its arguments are the solver and the families. It prints its version, then answers each line
`folder work l1_ratio threads limit family` with `seconds extra_bytes`, `stopped` or `failed`. Each
request runs in a fork, which starts with the libraries warm, has a memory peak of its own, and can
be stopped at the limit.
"""

import os
import signal
import sys
import time
import warnings
from collections.abc import Callable
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from . import contenders, likelihoods
from .contenders import Answer, Floats, Task

_DISTRIBUTIONS = {"shrinklab": "numba", "XᵀX": "numpy", "SVD": "numpy"}  # whose version is reported
REPEAT_FOR, MOST_RUNS = 0.6, 12  # seconds and runs; the best time counts


def _resident_bytes(field: str) -> int:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(1024 * int(line.split()[1]) for line in lines if line.startswith(field))


@lru_cache(maxsize=1)
def _data(folder: Path, name: str) -> tuple[Floats, Floats]:
    gaps = folder / "X-with-gaps.npy"  # peers get the cells filled in, off the clock
    file = gaps if name == "shrinklab" and gaps.exists() else folder / "X.npy"
    return np.load(file), np.load(folder / "y.npy")


def _solver(name: str, family: str) -> Callable[[Task], Answer]:
    return (contenders.CONTENDERS if family == "gaussian" else likelihoods.CONTENDERS)[name]


def _measure(solve: Callable[[Task], Answer], task: Task, limit: float, folder: Path) -> str:
    before, times = _resident_bytes("VmRSS"), list[float]()
    while sum(times) < min(REPEAT_FOR, limit) and len(times) < MOST_RUNS:
        signal.setitimer(signal.ITIMER_REAL, 0 if times else limit)  # its default action kills
        start = time.perf_counter()
        lams, coefs = solve(task)
        times.append(time.perf_counter() - start)
        signal.setitimer(signal.ITIMER_REAL, 0)
        if len(times) == 1:
            extra = _resident_bytes("VmHWM") - before
            np.column_stack((lams, coefs)).tofile(folder / "answer.bin")
    return f"{min(times)} {extra}"


def _warm(name: str, family: str) -> None:
    """Import and compile before any clock starts."""
    random = np.random.default_rng(0)
    with_ridge = name in ("shrinklab", "scikit-learn") and family == "gaussian"
    for shape in ((60, 5), (30, 700)):
        X = random.standard_normal(shape)
        y = X[:, 0] + X[:, 1]
        if family != "gaussian":
            y = np.column_stack((np.exp(y), y < 1)) if family == "cox" else np.heaviside(y, 0.0)
        for ratio in (1.0, 0.5, 0.0) if with_ridge else (1.0, 0.5):
            for work in ("fit", "path", "cv") if family == "gaussian" else ("cv",):
                lams = np.array([0.5] if work == "fit" else [0.5, 0.1])
                _solver(name, family)(Task(work, X, y, lams, ratio, family=family))
    if name == "shrinklab":
        sys.modules["shrinklab.solvers"].warm_up()


def main(name: str, *families: str) -> None:
    warnings.simplefilter("ignore")
    distribution = _DISTRIBUTIONS.get(name, name)
    label = f"{distribution} {version(distribution)}"
    for family in families:
        _warm(name, family)
    threadpool_limits(1)
    print(label, flush=True)
    for line in sys.stdin:
        place, work, ratio, threads, limit, family = line.rstrip("\n").split("\t")
        folder = Path(place)
        X, y = _data(folder, name)
        lams, solve = np.fromfile(folder / "lams.bin"), _solver(name, family)
        task = Task(work, X, y, lams, float(ratio), int(threads), family)
        if not (child := os.fork()):
            try:
                print(_measure(solve, task, float(limit), folder), flush=True)
            except Exception as error:
                print("failed", repr(error)[:200], flush=True)
            os._exit(0)
        if os.waitpid(child, 0)[1]:
            print("stopped", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
