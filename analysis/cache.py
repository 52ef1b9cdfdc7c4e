"""Results kept for reuse, within a fixed amount of memory."""

import sys
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import is_dataclass
from threading import Lock
from typing import Any, ParamSpec, TypeVar

from cachetools import LRUCache

from shrinklab.analysis.lazy import turn

Arguments = ParamSpec("Arguments")
T = TypeVar("T")

MEGABYTE = 2**20
# Small results hold more than their arrays, so none counts as less than this.
LEAST_BYTES = MEGABYTE // 16


class Store:
    def __init__(self, capacity: int) -> None:
        # A result larger than the store still stays, with room for its scenes: it is the one
        # that would cost most to compute again. Two of that size do not fit.
        most = capacity * 2 // 3
        self._results: LRUCache[Hashable, Any] = LRUCache(
            capacity, lambda result: min(max(weigh(result), LEAST_BYTES), most)
        )
        self._lock = Lock()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with turn((id(self), key)):
            with self._lock:
                if key in self._results:
                    known: T = self._results[key]
                    return known
            result = compute()  # Outside the store's lock, so that other work goes on.
            with self._lock:
                self._results[key] = result
            return result


_store: ContextVar[Store | None] = ContextVar("store", default=None)


@contextmanager
def kept_in(store: Store) -> Iterator[None]:
    """Keep the results of all `cached` work on this thread in `store`."""
    token = _store.set(store)
    try:
        yield
    finally:
        _store.reset(token)


def cached(
    function: Callable[Arguments, T], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> T:
    """`function(*args)`, remembered. Arguments must be hashable, and results never modified.

    Outside `kept_in` nothing is remembered, so no result lands in a store by accident.
    """
    if (store := _store.get()) is None:
        return function(*args, **kwargs)
    key = (function.__module__, function.__qualname__, _token(args), _token(tuple(kwargs.items())))
    return store.get(key, lambda: function(*args, **kwargs))


def _token(argument: Any) -> Any:
    """A key must not keep a table or a study alive, so those stand in by their fingerprint."""
    if isinstance(argument, tuple):
        return tuple(_token(part) for part in argument)
    return getattr(argument, "fingerprint", argument)


def weigh(result: Any) -> int:
    if hasattr(result, "nbytes"):
        return int(result.nbytes)
    if is_dataclass(result):
        result = vars(result)
    if isinstance(result, dict):
        result = list(result.values())
    if isinstance(result, list | tuple):
        return sum(weigh(part) for part in result)
    return sys.getsizeof(result)
