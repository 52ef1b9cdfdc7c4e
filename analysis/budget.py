"""One memory budget for all visitors. Work that does not fit waits, or is refused."""

import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock

from shrinklab.analysis import cache, memory, progress
from shrinklab.analysis.admission import Cost
from shrinklab.analysis.cache import MEGABYTE, Pins
from shrinklab.datasets import DataError

LONG_SECONDS = 10.0
# Work below this size may use the reserve, so that the lessons go on beside the largest job.
SMALL_BYTES = 16 * MEGABYTE
RESERVE_SHARE = 0.1


class Refused(DataError):
    """There is no room for some work. Nothing of it has begun."""


class Unapproved(Exception):
    """Long work that the visitor has yet to ask for."""

    def __init__(self, label: str, seconds: float) -> None:
        super().__init__(label, seconds)
        self.label, self.seconds = label, seconds


class Budget:
    """What is in use is measured, so it covers uploads, results and the server itself.

    Work under way counts in full on top of that, since it may not have reached its peak.
    """

    def __init__(self, limit: int, resident: Callable[[], int] = memory.resident) -> None:
        self.limit, self._resident = limit, resident
        self._idle = resident()
        # A job uses every core, so more of them at once would only slow the lessons down.
        self.most_long_jobs = max(1, (os.cpu_count() or 1) // 4)
        self._running: dict[object, Cost] = {}
        self._lock = Lock()

    def ceiling(self, cost: Cost) -> int:
        return self.limit if cost.memory < SMALL_BYTES else int(self.limit * (1 - RESERVE_SHARE))

    def check(self, label: str, cost: Cost) -> None:
        """Refuse what would not fit even on an idle server."""
        if cost.memory > (room := self.ceiling(cost) - self._idle):
            raise Refused(
                f"{_needs(label, cost)}, and this server has at most {_size(room)} to give. "
                "Use fewer rows, columns or categories, or run Shrinklab with more memory."
            )

    def enter(self, owner: object, label: str, cost: Cost, pins: Pins | None = None) -> None:
        """Wait until `cost` fits, and then charge it to `owner`."""
        self.check(label, cost)
        report = progress.task("Waiting for others’ work to end")
        while not self.try_enter(owner, label, cost, pins):
            report(0.0)  # Lets a visitor who is waiting move on.
            time.sleep(0.2)

    def try_enter(self, owner: object, label: str, cost: Cost, pins: Pins | None = None) -> bool:
        """False if it is worth waiting. Refuses if no work is under way whose end could help."""
        with self._lock:
            self._running.pop(owner, None)
            if self._queued(cost):
                return False
            if self._make_room(cost, pins):
                self._running[owner] = cost
                return True
            if self._running:
                return False
            free = self.ceiling(cost) - self._resident()
        raise Refused(
            f"{_needs(label, cost)}, and only {_size(free)} is free on this server now. "
            "Try again later, or use fewer rows, columns or categories."
        )

    def charge(self, owner: object, cost: Cost | None) -> None:
        """Set what `owner` is charged, without asking. None ends its work."""
        with self._lock:
            if cost is None:
                self._running.pop(owner, None)
            else:
                self._running[owner] = cost

    def relieve(self) -> None:
        """Drop spare results if many small ones have grown into the reserve."""
        excess = self._resident() - int(self.limit * (1 - RESERVE_SHARE / 2))
        if excess > 0 and cache.release(excess + SMALL_BYTES) >= SMALL_BYTES:
            memory.give_back()

    def _shortfall(self, cost: Cost) -> int:
        # Large work has left the reserve alone, so small work need not allow for its peak.
        small = cost.memory < SMALL_BYTES
        claims = (c.memory for c in self._running.values() if not small or c.memory < SMALL_BYTES)
        return self._resident() + sum(claims) + cost.memory - self.ceiling(cost)

    def _queued(self, cost: Cost) -> bool:
        long_jobs = sum(other.seconds > LONG_SECONDS for other in self._running.values())
        return cost.seconds > LONG_SECONDS and long_jobs >= self.most_long_jobs

    def _make_room(self, cost: Cost, pins: Pins | None) -> bool:
        """Results are dropped only if that would be enough."""
        if self._shortfall(cost) > 0 and not self._running:
            memory.give_back()
        if 0 < (short := self._shortfall(cost)) <= cache.spare_bytes(pins):
            cache.release(short + SMALL_BYTES, pins)
            memory.give_back()
        return self._shortfall(cost) <= 0


class Run:
    """One visitor's work for one view: a `Gate`, and a listener to its progress."""

    def __init__(self, budget: Budget, pins: Pins | None = None, approved: bool = True) -> None:
        self._budget, self._pins, self._approved = budget, pins, approved
        self._cost: Cost | None = None
        self._worked = 0.0
        self._last = ("", 0.0, 0.0)
        self._task_start = 0.0

    @contextmanager
    def admitted(self, label: str, cost: Cost) -> Iterator[None]:
        outer = self._cost
        self._budget.check(label, cost)
        within = outer is not None and cost.seconds <= outer.seconds
        if not (self._approved or within) and cost.seconds > max(1, LONG_SECONDS - self._worked):
            raise Unapproved(label, cost.seconds)
        if outer is not None and within and cost.memory <= outer.memory:
            yield
            return
        try:
            self._cost = Cost(cost.memory, max(cost.seconds, outer.seconds if outer else 0.0))
            self._budget.enter(self, label, self._cost, self._pins)
            yield
        finally:
            self._cost = outer
            self._budget.charge(self, outer)

    @contextmanager
    def paused(self) -> Iterator[None]:
        self._budget.charge(self, None)
        try:
            yield
        finally:
            self._budget.charge(self, self._cost)

    def progressed(self, label: str, fraction: float) -> None:
        """Stop unapproved work that proves much longer than its estimate, or that had none."""
        now, (last_label, last_fraction, then) = time.monotonic(), self._last
        if label != last_label or fraction < last_fraction:
            self._task_start = self._worked
        elif fraction == last_fraction:
            return
        else:
            self._worked += min(now - then, 2.0)  # A longer silence is a wait, or compilation.
            if not self._approved and self._worked > 1.5 * LONG_SECONDS:
                whole = (self._worked - self._task_start) / fraction
                if whole * (1 - fraction) > LONG_SECONDS / 2:
                    raise Unapproved(label, whole)
        self._last = (label, fraction, now)


def _needs(label: str, cost: Cost) -> str:
    return f"{label} needs about {_size(cost.memory)} of memory"


def _size(nbytes: int) -> str:
    megabytes = max(nbytes, 0) / MEGABYTE
    return f"{megabytes / 1024:.1f} GB" if megabytes >= 1024 else f"{math.ceil(megabytes):,} MB"
