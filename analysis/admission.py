"""Large work says what it will cost; whoever started the work decides whether it may begin."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Cost:
    memory: int
    """The most bytes held at once, beyond what was held before."""
    seconds: float = 0.0


class Gate(Protocol):
    def admitted(self, label: str, cost: Cost) -> AbstractContextManager[None]: ...
    def paused(self) -> AbstractContextManager[None]: ...


_gate: ContextVar[Gate | None] = ContextVar("gate", default=None)


def admitted(label: str, cost: Cost) -> AbstractContextManager[None]:
    """Surround large work with this. In the app it may wait, or raise; elsewhere it does nothing.

    `label` starts a sentence, as "Cross-validating" does.
    """
    gate = _gate.get()
    return gate.admitted(label, cost) if gate and cost != Cost(0) else nullcontext()


def paused() -> AbstractContextManager[None]:
    """Surround a wait for another thread, which may itself be waiting to be admitted."""
    gate = _gate.get()
    return gate.paused() if gate else nullcontext()


@contextmanager
def guarded_by(gate: Gate) -> Iterator[None]:
    """Let `gate` decide on all work on this thread."""
    token = _gate.set(gate)
    try:
        yield
    finally:
        _gate.reset(token)
