"""Runs pieces of work on threads, reports progress to the caller, and stops when told to."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from shrinklab.solvers.arrays import Floats
from shrinklab.solvers.inputs import InputError
from shrinklab.solvers.jit import inner_kernel

Result = TypeVar("Result")
Progress = Callable[[float], None]

_REPORT_EVERY = 0.1  # seconds
# A meter's counters: the share of the current piece that is done, a flag that tells it to stop,
# and the share that one λ adds.
_DONE, _STOP, _PER_POINT = range(3)


@inner_kernel
def is_stopped(counters: Floats) -> bool:
    return bool(counters[_STOP] != 0)


@inner_kernel
def count_point(counters: Floats) -> None:
    counters[_DONE] += counters[_PER_POINT]


class _AbandonedError(Exception):
    """Unwinds a pool thread whose job has been given up."""


class Meter:
    """One worker's line to the calling thread, in an array that a running kernel can use."""

    def __init__(self) -> None:
        self.counters = np.zeros(3)

    def check(self) -> None:
        if self.counters[_STOP]:
            raise _AbandonedError

    def expect(self, points: int) -> None:
        """Start counting a piece that has this many values of λ."""
        self.counters[_DONE], self.counters[_PER_POINT] = 0.0, 1 / points

    def advance(self, points: int) -> None:
        self.counters[_DONE] += points * self.counters[_PER_POINT]

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Count nothing, for work that may have to be done again."""
        share, self.counters[_PER_POINT] = self.counters[_PER_POINT], 0.0
        yield
        self.counters[_PER_POINT] = share


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


class _SingleThreadedBlas:
    """BLAS has one thread limit for the whole process: the first job sets it, the last lifts it.

    threadpoolctl obeys only the thread that set the limit, so one thread is kept to do both.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._jobs = 0
        self._undo = ExitStack()

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._lock:
            if not self._jobs:
                owner = self._undo.enter_context(ThreadPoolExecutor(1, "shrinklab-blas"))
                limit = owner.submit(_blas().limit, limits=1).result()
                self._undo.callback(owner.submit, limit.restore_original_limits)
            self._jobs += 1
        try:
            yield
        finally:
            with self._lock:
                self._jobs -= 1
                if not self._jobs:
                    self._undo.close()


single_threaded_blas = _SingleThreadedBlas()


def thread_count(threads: int | None) -> int:
    if threads is None:
        usable = getattr(os, "sched_getaffinity", None)
        return min(8, len(usable(0)) if usable else os.cpu_count() or 1)
    if not isinstance(threads, int | np.integer) or threads < 1:
        raise InputError("threads must be a whole number, 1 or more.")
    return int(threads)


@dataclass
class Job:
    """A run of stages, each of them a list of independent pieces."""

    progress: Progress | None
    threads: int
    heavy: bool  # whether one piece takes long enough to be worth a thread
    _done: float = 0.0

    def run(self, pieces: Sequence[Callable[[Meter], Result]], until: float) -> list[Result]:
        """The pieces' results, in order. Progress moves from where it stands to `until`."""
        start = self._done

        def report(finished: float) -> None:
            self.report(start + (until - start) * min(1.0, finished / len(pieces)))

        workers = min(self.threads, len(pieces))
        if self.heavy and (workers > 1 or self.progress):
            results = _run_on_threads(pieces, workers, report)
        else:
            results = _run_here(pieces, report)
        self.report(until)
        return results

    def report(self, done: float) -> None:
        self._done = max(self._done, done)
        if self.progress:
            self.progress(self._done)


def _run_here(pieces: Sequence[Callable[[Meter], Result]], report: Progress) -> list[Result]:
    results: list[Result] = []
    meter, due = Meter(), 0.0
    for piece in pieces:
        if time.monotonic() >= due:
            report(len(results))
            due = time.monotonic() + _REPORT_EVERY
        results.append(piece(meter))
    return results


def _run_on_threads(
    pieces: Sequence[Callable[[Meter], Result]], workers: int, report: Progress
) -> list[Result]:
    results: dict[int, Result] = {}
    queue = iter(range(len(pieces)))
    meters = [Meter() for _ in range(workers)]

    def work(meter: Meter) -> None:
        for index in queue:
            meter.check()
            result = pieces[index](meter)
            meter.counters[_DONE] = 0.0
            results[index] = result

    report(0)
    with ThreadPoolExecutor(workers, thread_name_prefix="shrinklab") as pool:
        try:
            running = {pool.submit(work, meter) for meter in meters}
            while running:
                ended, running = wait(running, _REPORT_EVERY, FIRST_EXCEPTION)
                for future in ended:
                    future.result()
                report(len(results) + sum(float(meter.counters[_DONE]) for meter in meters))
        finally:
            for meter in meters:
                meter.counters[_STOP] = 1.0
    return [results[index] for index in range(len(pieces))]
