"""Long work reports how far it is; whoever started the work decides how to show that."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import partial

Listener = Callable[[str, float], None]

_listener: ContextVar[Listener | None] = ContextVar("progress_listener", default=None)


def task(label: str) -> Callable[[float], None]:
    """Return a function to call with the fraction done. It raises if the work is abandoned."""
    listener = _listener.get()
    return partial(listener, label) if listener else lambda _fraction: None


@contextmanager
def reported_to(listener: Listener) -> Iterator[None]:
    """Send the progress of all work on this thread to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def also_reported_to(listener: Listener) -> AbstractContextManager[None]:
    """Add a listener to the one that this thread has."""
    first = _listener.get()

    def both(label: str, fraction: float) -> None:
        if first:
            first(label, fraction)
        listener(label, fraction)

    return reported_to(both)
