"""Results kept for reuse, within a fixed amount of memory."""

import sys
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, is_dataclass
from itertools import count
from threading import RLock
from typing import Any, ParamSpec, TypeVar
from weakref import WeakSet

from shrinklab.analysis.admission import Cost, admitted
from shrinklab.analysis.lazy import turn

Arguments = ParamSpec("Arguments")
T = TypeVar("T")

MEGABYTE = 2**20
# Small results hold more than their arrays, so none counts as less than this.
LEAST_BYTES = MEGABYTE // 16

_lock = RLock()
_stores: "WeakSet[Store]" = WeakSet()
_pins: "WeakSet[Pins]" = WeakSet()
_numbers = count()


@dataclass
class _Entry:
    result: Any
    nbytes: int
    seconds: float
    used: float = field(default_factory=time.monotonic)
    number: int = field(default_factory=_numbers.__next__)

    @property
    def dear(self) -> bool:
        """Slow to compute again, and too small to be worth dropping for its memory."""
        return self.seconds > 1 and self.nbytes < 4 * MEGABYTE


class Pins:
    """The results behind one visitor's view. Nobody else's work pushes them out."""

    def __init__(self) -> None:
        self.now: set[int] = set()
        self.before: set[int] = set()
        with _lock:
            _pins.add(self)

    @contextmanager
    def renewed(self) -> Iterator[None]:
        """The last view's results stay pinned until the next is complete."""
        with _lock:
            self.now, self.before = set(), self.before | self.now
        yield
        self.before = set()


def _pinned(asker: Pins | None) -> set[int]:
    """A visitor's new work may take the place of that visitor's last."""
    return {n for pins in _pins for n in (pins.now if pins is asker else pins.now | pins.before)}


class Store:
    """The least recently used results make room, unless they are pinned."""

    def __init__(self, capacity: int, shared: bool = False) -> None:
        self.capacity, self.shared = capacity, shared
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._load = 0
        with _lock:
            _stores.add(self)

    def get(self, key: Hashable, compute: Callable[[], T], pins: Pins | None = None) -> T:
        with turn((id(self), key)):
            with _lock:
                if entry := self._entries.get(key):
                    self._entries.move_to_end(key)
                    entry.used = time.monotonic()
                    if pins:
                        pins.now.add(entry.number)
                    known: T = entry.result
                    return known
            start = time.monotonic()
            result = compute()  # Outside the lock, so that other work goes on.
            entry = _Entry(result, max(weigh(result), LEAST_BYTES), time.monotonic() - start)
            with _lock:
                if pins:
                    pins.now.add(entry.number)
                self._make_room(self._share(entry), pins)
                self._entries[key] = entry
                self._load += self._share(entry)
            return result

    def _share(self, entry: _Entry) -> int:
        # A result larger than the store still stays, with room for its scenes: it is the one
        # that would cost most to compute again. Two of that size do not fit.
        return min(entry.nbytes, self.capacity * 2 // 3)

    def _make_room(self, needed: int, asker: Pins | None) -> None:
        if self._load + needed <= self.capacity:
            return
        # What is pinned is charged to the server's budget, so it does not crowd out the rest.
        unpinned = self._unpinned(_pinned(asker))
        load = needed + sum(self._share(entry) for _, entry in unpinned)
        for key, entry in unpinned:
            if load <= self.capacity:
                break
            load -= self._share(entry)
            self._drop(key)

    def _unpinned(self, pinned: set[int]) -> list[tuple[Hashable, _Entry]]:
        return [(key, entry) for key, entry in self._entries.items() if entry.number not in pinned]

    def _drop(self, key: Hashable) -> int:
        entry = self._entries.pop(key)
        self._load -= self._share(entry)
        return entry.nbytes


def drop_large() -> int:
    """Drop from the shared stores what is too large to keep for nobody. Returns the bytes."""
    with _lock:
        pinned = _pinned(None)
        return sum(
            store._drop(key)
            for store in _stores
            if store.shared
            for key, entry in store._unpinned(pinned)
            if entry.nbytes > store.capacity // 4
        )


def _spare(asker: Pins | None) -> list[tuple[Store, Hashable, _Entry]]:
    pinned = _pinned(asker)
    spare = [(s, key, e) for s in _stores for key, e in s._unpinned(pinned) if not e.dear]
    return sorted(spare, key=lambda place: place[2].used)


def spare_bytes(asker: Pins | None = None) -> int:
    """What all stores together could give up at little loss."""
    with _lock:
        return sum(entry.nbytes for _, _, entry in _spare(asker))


def release(wanted: int, asker: Pins | None = None) -> int:
    """Give up that many spare bytes, the longest unused first. Returns how many there were."""
    freed = 0
    with _lock:
        for store, key, _ in _spare(asker):
            if freed >= wanted:
                break
            freed += store._drop(key)
    return freed


_place: ContextVar[tuple[Store, Pins | None] | None] = ContextVar("store", default=None)


@contextmanager
def kept_in(store: Store, pins: Pins | None = None) -> Iterator[None]:
    """Keep the results of all `cached` work on this thread in `store`."""
    token = _place.set((store, pins))
    try:
        yield
    finally:
        _place.reset(token)


def cached(
    function: Callable[Arguments, T], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> T:
    """`function(*args)`, remembered. Arguments must be hashable, and results never modified.

    Outside `kept_in` nothing is remembered, so no result lands in a store by accident. Work on
    an argument that has a `working_memory`, as a study has, is admitted at that cost.
    """
    if (place := _place.get()) is None:
        return function(*args, **kwargs)

    def compute() -> T:
        memory = max((getattr(argument, "working_memory", 0) for argument in args), default=0)
        with admitted("This view", Cost(memory)):
            return function(*args, **kwargs)

    store, pins = place
    key = (function.__module__, function.__qualname__, _token(args), _token(tuple(kwargs.items())))
    return store.get(key, compute, pins)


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
