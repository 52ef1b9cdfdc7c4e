"""Times one call."""

from collections.abc import Callable
from time import perf_counter
from typing import TypeVar

from shrinklab.solvers.jobs import single_threaded_blas

T = TypeVar("T")

MOST_RUNS = 3
_PATIENCE = 0.05  # seconds, beyond which a call is not repeated

# A decorator: what is compared runs on one core each, whether or not it calls BLAS.
on_one_thread = single_threaded_blas.held


def timed(run: Callable[[], T]) -> tuple[T, float]:
    """The result and the least seconds of several runs, so that an interruption does not count.

    The caller has already run it once on arrays of the same types, so nothing compiles here.
    """
    laps: list[float] = []
    while True:
        start = perf_counter()
        result = run()
        laps.append(perf_counter() - start)
        if len(laps) == MOST_RUNS or sum(laps) + min(laps) > _PATIENCE:
            return result, min(laps)
