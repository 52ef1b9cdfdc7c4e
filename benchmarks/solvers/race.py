"""Runs the solvers one after another on the same work, and judges their answers."""

import math
import os
import subprocess
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from shrinklab.solvers import FAMILIES, split_penalty
from shrinklab.solvers.arrays import Floats

OURS, FLOOR = "shrinklab", "XᵀX"
# A peer is stopped once it has taken this many times the fastest peer so far, plus some slack.
PATIENCE, SLACK = 1.1, 0.1
# Under a likelihood the path is a heat, with this patience: only those within it go further.
HEAT_PATIENCE = 1.25

_ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Timing:
    seconds: float  # the limit, if it was stopped
    status: str = "finished"  # or "stopped", "failed" or "incomplete"
    extra_bytes: float = math.nan
    excess: float = math.nan  # worst objective above the optimum, as a share of the null loss


@dataclass
class Race:
    family: str
    shape: str
    size: tuple[int, ...]
    tuned: bool
    work: str
    l1_ratio: float
    timings: dict[str, Timing] = field(default_factory=dict)
    two_threads: Timing | None = None

    @property
    def is_heat(self) -> bool:
        return self.family != "gaussian" and self.work == "path"

    def fastest_peer(self) -> Timing | None:
        """The quickest peer to finish or, if none did, the one stopped soonest."""
        peers = [t for name, t in self.timings.items() if name not in (OURS, FLOOR)]
        return min(
            (t for t in peers if t.status in ("finished", "stopped")), key=rank, default=None
        )


def rank(timing: Timing) -> tuple[bool, float]:
    return timing.status != "finished", timing.seconds


class Worker:
    """A process that holds one solver. `label` is empty if the solver is not installed."""

    def __init__(self, name: str, command: list[str], families: list[str]) -> None:
        self.name, self.families, self.label = name, families, ""
        one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
        self._process = subprocess.Popen(
            [*command, *families],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=_ROOT,
            env=os.environ | one_thread,
            text=True,
        )

    def _read(self) -> str:
        assert self._process.stdout
        return str(self._process.stdout.readline()).strip()

    def wait_until_ready(self) -> None:
        self.label = self._read()

    def run(self, judge: "Judge", limit: float, threads: int = 1) -> Timing:
        request = judge.folder, judge.work, judge.l1_ratio, threads, limit, judge.family
        print(*request, sep="\t", file=self._process.stdin, flush=True)
        reply = self._read().split() or ["failed"]
        if reply[0] in ("stopped", "failed"):
            return Timing(limit, reply[0])
        status = "finished" if judge.is_complete() else "incomplete"
        return Timing(float(reply[0]), status, float(reply[1]), judge.excess())

    def close(self) -> None:
        self._process.communicate()


class Judge(ABC):
    """Reads the answer that a worker left in the folder: a row for each λ, which comes first."""

    def __init__(self, folder: Path, race: Race, X: Floats, y: Floats, lams: Floats) -> None:
        self.folder, self.family = folder, race.family
        self.work, self.l1_ratio = race.work, race.l1_ratio
        self._X, self._y, self._lams = X, y, lams
        self._bounds: Floats | None = None
        lams.tofile(folder / "lams.bin")

    def _answer(self, width: int) -> Floats:
        return np.fromfile(self.folder / "answer.bin").reshape(-1, width + 1)

    def is_complete(self) -> bool:
        return True

    @abstractmethod
    def excess(self) -> float:
        """The worst objective above the optimum, as a share of the null loss."""


class LikelihoodJudge(Judge):
    """Measures answers against the first, which is Shrinklab's and certified."""

    def is_complete(self) -> bool:
        return len(self._answer(self._X.shape[1] + 1)) == len(self._lams)

    def excess(self) -> float:
        answer, family = self._answer(self._X.shape[1] + 1), FAMILIES[self.family]
        lams, intercepts, coefs = answer[:, 0], answer[:, 1:2], answer[:, 2:]
        loss, rows, _ = family.loss_on(self._y, np.zeros(len(self._y)), None)
        losses = loss.deviances(intercepts.T + self._X[rows] @ coefs.T) / 2
        penalties = self.l1_ratio * np.abs(coefs) + (1 - self.l1_ratio) / 2 * coefs**2
        values = losses + lams * penalties.sum(axis=1)
        if self._bounds is None:
            self._bounds = values
        return float(np.max(values - self._bounds[: len(values)], initial=0.0) / self._bounds[0])


class SquaredErrorJudge(Judge):
    """Measures answers against a lower bound on the optimum, from duality.

    The bound is built from the residuals of the first answer, but holds whatever they are.
    """

    def excess(self) -> float:
        X, y = self._X, self._y - self._y.mean()
        answer = self._answer(X.shape[1])
        if not len(answer):
            return math.nan
        points = np.abs(answer[:, :1] - self._lams).argmin(axis=1)
        coefs, residuals = answer[:, 1:], y - answer[:, 1:] @ X.T
        shares = split_penalty(1.0, self.l1_ratio, float(y.std()))
        l1, l2 = np.outer(shares, self._lams[points])
        losses = np.einsum("ki,ki->k", residuals, residuals) / (2 * len(y))
        if self._bounds is None:
            correlations, overlaps = np.abs(residuals @ X) / len(y), residuals @ y / len(y)
            if self.l1_ratio == 1:
                scale = np.minimum(1, l1 / correlations.max(axis=1))
                self._bounds = scale * overlaps - scale**2 * losses
            else:
                beyond = np.maximum(correlations - l1[:, None], 0)
                self._bounds = overlaps - losses - (beyond**2).sum(axis=1) / (2 * l2)
        values = losses + l1 * np.abs(coefs).sum(axis=1) + l2 / 2 * (coefs**2).sum(axis=1)
        return max(0.0, float(np.max(values - self._bounds[points]) / (np.mean(y**2) / 2)))


def run_race(race: Race, judge: Judge, workers: list[Worker]) -> list[Worker]:
    """`workers` begin with Shrinklab's, and go on in the order in which they should try.

    Returns the peers that finished within the patience.
    """
    finished = {}
    ours, *others = workers
    own = race.timings[OURS] = ours.run(judge, limit=120)
    if race.tuned and race.work == "cv" and race.l1_ratio > 0:
        race.two_threads = ours.run(judge, limit=120, threads=2)
    # Only a mean needs the size of a large lead; elsewhere the question is whether there is one.
    lead = (50 if race.l1_ratio > 0 else 10) if race.tuned else 3
    ceiling = lead * own.seconds + 0.2
    patience = HEAT_PATIENCE if race.is_heat else PATIENCE
    for worker in others:
        best = race.fastest_peer()
        limit = ceiling if best is None else min(ceiling, patience * best.seconds + SLACK)
        timing = worker.run(judge, limit)
        race.timings[worker.name] = min(timing, race.timings.get(worker.name, timing), key=rank)
        if timing.status == "finished":
            finished[worker] = timing.seconds
    least = min(finished.values(), default=0.0)
    return [worker for worker, seconds in finished.items() if seconds <= patience * least + 0.01]
