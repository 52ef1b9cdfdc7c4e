"""Work that is done when first asked for, and only once when many ask at the same time."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from shrinklab.analysis import admission, progress

T = TypeVar("T")

_turns: "WeakValueDictionary[Hashable, Lock]" = WeakValueDictionary()
_turns_lock = Lock()


@contextmanager
def turn(key: Hashable) -> Iterator[None]:
    """Wait for any other thread that is working on `key`, as when a class opens one link."""
    with _turns_lock:
        lock = _turns.setdefault(key, Lock())
    if not lock.acquire(blocking=False):
        report = progress.task("Waiting for the same work, already under way")
        with admission.paused():
            while not lock.acquire(timeout=0.1):
                report(0.0)  # Lets a visitor who is waiting move on.
    try:
        yield
    finally:
        lock.release()


class lazy(Generic[T]):
    """A property computed on first use.

    Before Python 3.12 `functools.cached_property` has one lock for all instances, so one
    visitor's long fit would hold up everyone else's.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        name = self._compute.__name__
        known: dict[str, T] = instance.__dict__
        with turn((id(instance), name)):
            if name not in known:
                known[name] = self._compute(instance)
        return known[name]
