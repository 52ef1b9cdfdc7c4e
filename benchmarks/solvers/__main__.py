"""Times Shrinklab's solvers beside their peers, and prints Markdown tables.

The real files are read from the folder that SHRINKLAB_TEST_DATA names, if it is set.
"""

import argparse
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from shrinklab.solvers import FAMILIES, lambda_grid, standardized
from shrinklab.solvers.arrays import Floats

from .race import FLOOR, OURS, LikelihoodJudge, Race, SquaredErrorJudge, Worker, run_race
from .report import report
from .shapes import Shape, shapes_of

# The families that each solver fits.
SOLVERS = {
    OURS: list(FAMILIES),
    FLOOR: ["gaussian"],
    "scikit-learn": ["gaussian", "binomial"],
    "glmnet": list(FAMILIES),
    "adelie": list(FAMILIES),
    "celer": ["gaussian"],
    "skglm": list(FAMILIES),
    "glum": ["binomial", "poisson"],
    "scikit-survival": ["cox"],
    "SVD": ["gaussian"],
}
GLMNET_MODES = {
    "naive": ["gaussian"],
    "covariance": ["gaussian"],
    "Newton": ["binomial", "poisson", "cox"],
    "modified.Newton": ["binomial"],
}
PENALTIES = ["lasso", "elastic-net", "ridge"]
WORKS = ["path", "cv", "fit"]


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.solvers", description=__doc__)
    parser.add_argument("--families", nargs="*", choices=list(FAMILIES), default=["gaussian"])
    for flag, choices in [
        ("--shapes", list({name: 0 for family in FAMILIES for name in shapes_of(family)})),
        ("--work", WORKS),
        ("--penalties", PENALTIES),
        ("--peers", [name for name in SOLVERS if name not in (OURS, FLOOR)]),
    ]:
        parser.add_argument(flag, nargs="*", choices=choices, default=choices)
    parser.add_argument("--seed", type=int, default=0, help="of the shapes that are drawn")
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
            script = [arguments.rscript, str(Path(__file__).with_name("glmnet.R"))]
            commands = [([*script, mode], fitted) for mode, fitted in GLMNET_MODES.items()]
        else:
            python = interpreters.get(name, sys.executable)
            commands = [([python, "-m", f"{__package__}.worker", name], SOLVERS[name])]
        for command, fitted in commands:
            families = [family for family in arguments.families if family in fitted]
            if families and shutil.which(command[0]):
                workers.append(Worker(name, command, families))
    for worker in workers:
        worker.wait_until_ready()
    return workers


def _is_timed(family: str, shape: Shape, work: str, l1_ratio: float) -> bool:
    if shape.tuned and family == "gaussian":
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


def _grid(family: str, X: Floats, y: Floats, l1_ratio: float) -> Floats:
    grid = lambda_grid(X, y, l1_ratio, family=family)
    if family == "cox" and X.shape[1] > len(X):  # further down, the peers give up
        return np.geomspace(grid[0], 0.05 * grid[0], len(grid))
    return grid


def _races(
    family: str, name: str, folder: Path, arguments: argparse.Namespace, workers: list[Worker]
) -> Iterator[Race]:
    shape = shapes_of(family, arguments.seed)[name]
    X, y = shape.make()
    problem = standardized(X, FAMILIES[family].response(y))
    ratios = dict(zip(PENALTIES, (1.0, shape.l1_ratio, 0.0), strict=True))
    grids = {ratios[p]: _grid(family, X, y, ratios[p]) for p in arguments.penalties}
    if np.isnan(X).any():
        np.save(folder / "X-with-gaps.npy", X)
        X = np.where(np.isnan(X), problem.scaling.x_fill, X)
    np.save(folder / "X.npy", X)
    np.save(folder / "y.npy", y)
    np.ascontiguousarray(X.T).tofile(folder / "X-by-column.bin")
    problem.scaling.x_scale.tofile(folder / "scales.bin")
    y.tofile(folder / "y.bin")

    judge = SquaredErrorJudge if family == "gaussian" else LikelihoodJudge
    # Whoever won the last race starts first, so that the others can be stopped early.
    leaders: dict[str, float] = {"glmnet": -1.0, "adelie": -2.0}
    for ratio, grid in grids.items():
        entrants = [worker for worker in workers if family in worker.families]
        for work in arguments.work:
            if not _is_timed(family, shape, work, ratio):
                continue
            race = Race(family, name, X.shape, shape.tuned, work, ratio)
            ours, *others = (worker for worker in entrants if _enters(worker.name, race))
            others.sort(key=lambda worker: leaders.get(worker.name, 0.0))
            lams = grid[50:51] if work == "fit" else grid
            finishers = run_race(race, judge(folder, race, problem.X, y, lams), [ours, *others])
            if race.is_heat and finishers:
                entrants = [ours, *finishers]
            if work != "fit":
                leaders = {peer: timing.seconds for peer, timing in race.timings.items()}
            yield race


def main() -> None:
    arguments, start = _arguments(), time.monotonic()
    workers, races = _start_workers(arguments), list[Race]()
    ready = [worker for worker in workers if worker.label]
    try:
        if not workers[0].label:
            sys.exit("Shrinklab's own worker did not start.")
        for family in arguments.families:
            for name in (name for name in arguments.shapes if name in shapes_of(family)):
                print(f"{time.monotonic() - start:4.0f} s  {family} {name}", file=sys.stderr)
                with tempfile.TemporaryDirectory() as folder:
                    races += _races(family, name, Path(folder), arguments, ready)
    finally:
        for worker in workers:
            worker.close()
    wanted = [name for name in arguments.peers if set(SOLVERS[name]) & set(arguments.families)]
    absent = [name for name in wanted if all(worker.name != name for worker in ready)]
    print(report(races, [worker.label for worker in ready], absent))


if __name__ == "__main__":
    main()
