"""Times Shrinklab's solvers beside their peers, and prints Markdown tables.

The real files are read from the folder that SHRINKLAB_TEST_DATA names, if it is set.
"""

import argparse
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from shrinklab.solvers import lambda_grid, standardized

from .race import FLOOR, OURS, Judge, Race, Worker, run_race
from .report import report
from .shapes import FILES, SHAPES, Shape

PEERS = ["scikit-learn", "glmnet", "adelie", "celer", "skglm", "SVD"]
PENALTIES = ["lasso", "elastic-net", "ridge"]
WORKS = ["path", "cv", "fit"]


def _arguments(shapes: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.solvers", description=__doc__)
    for flag, choices in [
        ("--shapes", shapes),
        ("--work", WORKS),
        ("--penalties", PENALTIES),
        ("--peers", PEERS),
    ]:
        parser.add_argument(flag, nargs="*", choices=choices, default=choices)
    parser.add_argument("--rscript", default="Rscript", help="the Rscript that has glmnet")
    parser.add_argument(
        "--python",
        action="append",
        default=[],
        metavar="PEER=PATH",
        help="the interpreter of a peer that has its own environment (adelie needs numpy 1)",
    )
    return parser.parse_args()


def _start_workers(arguments: argparse.Namespace) -> list[Worker]:
    interpreters = dict(entry.split("=", 1) for entry in arguments.python)
    workers = []
    for name in (OURS, FLOOR, *arguments.peers):
        if name == "glmnet":
            script = str(Path(__file__).with_name("glmnet.R"))
            commands = [[arguments.rscript, script, mode] for mode in ("naive", "covariance")]
        else:
            commands = [
                [interpreters.get(name, sys.executable), "-m", f"{__package__}.worker", name]
            ]
        workers += [Worker(name, command) for command in commands if shutil.which(command[0])]
    for worker in workers:
        worker.wait_until_ready()
    return workers


def _is_timed(shape: Shape, work: str, l1_ratio: float) -> bool:
    if shape.tuned:
        return work != "fit" or l1_ratio > 0
    if shape.huge:
        return work == "path" and l1_ratio == 1
    return work != "fit" and l1_ratio > 0


def _enters(name: str, race: Race) -> bool:
    if name == FLOOR:
        return race.work == "path" and race.size[0] > race.size[1]
    if name == "SVD":
        return race.l1_ratio == 0
    if name == "skglm":
        return race.l1_ratio > 0 and race.tuned
    return race.l1_ratio > 0 or name != "celer"


def _races(
    name: str, shape: Shape, folder: Path, arguments: argparse.Namespace, workers: list[Worker]
) -> Iterator[Race]:
    X, y = shape.make()
    problem = standardized(X, y)
    ratios = dict(zip(PENALTIES, (1.0, shape.l1_ratio, 0.0), strict=True))
    grids = {ratios[p]: lambda_grid(X, y, ratios[p]) for p in arguments.penalties}
    if np.isnan(X).any():
        np.save(folder / "X-with-gaps.npy", X)
        X = np.where(np.isnan(X), problem.scaling.x_fill, X)
    np.save(folder / "X.npy", X)
    np.ascontiguousarray(X.T).tofile(folder / "X-by-column.bin")
    problem.scaling.x_scale.tofile(folder / "scales.bin")
    y.tofile(folder / "y.bin")

    # Whoever won the last race starts first, so that the others can be stopped early.
    leaders: dict[str, float] = {}
    for ratio, grid in grids.items():
        for work in arguments.work:
            if not _is_timed(shape, work, ratio):
                continue
            race = Race(name, X.shape, shape.tuned, work, ratio)
            ours, *others = (worker for worker in workers if _enters(worker.name, race))
            others.sort(key=lambda worker: leaders.get(worker.name, 0.0))
            lams = grid[50:51] if work == "fit" else grid
            run_race(race, Judge(folder, problem, work, lams, ratio), [ours, *others])
            if work != "fit":
                leaders = {peer: timing.seconds for peer, timing in race.timings.items()}
            yield race


def main() -> None:
    shapes = SHAPES | (FILES if os.environ.get("SHRINKLAB_TEST_DATA") else {})
    arguments, start = _arguments(list(shapes)), time.monotonic()
    workers, races = _start_workers(arguments), list[Race]()
    ready = [worker for worker in workers if worker.label]
    try:
        if not workers[0].label:
            sys.exit("Shrinklab's own worker did not start.")
        for name in arguments.shapes:
            print(f"{time.monotonic() - start:4.0f} s  {name}", file=sys.stderr)
            with tempfile.TemporaryDirectory() as folder:
                races += _races(name, shapes[name], Path(folder), arguments, ready)
    finally:
        for worker in workers:
            worker.close()
    absent = [name for name in arguments.peers if all(w.name != name for w in ready)]
    print(report(races, [worker.label for worker in ready], absent))


if __name__ == "__main__":
    main()
