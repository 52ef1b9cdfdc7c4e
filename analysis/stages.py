"""Long work in stages, so that a page can show a first picture early and refine it."""

import math
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

FIRST_SECONDS = 1.0
GROWTH = 3


@dataclass
class Stages:
    """The drawing of one picture."""

    reached: dict[int, int]
    """The visitor's stage in each piece of long work."""
    unfinished: set[int] = field(default_factory=set)
    """The work of which this picture shows only a part."""
    goes_on: bool = False


_stages: ContextVar[Stages | None] = ContextVar("stages", default=None)


def parts_to_show(work: Hashable, parts: int, seconds: float, fewest: int = 1) -> int:
    """How many of the work's cached parts to use now. Outside `staged`, all of them."""
    stages, name = _stages.get(), hash(work)
    if stages is None or seconds <= 2 * FIRST_SECONDS:
        return parts
    first = max(fewest, math.floor(parts * FIRST_SECONDS / seconds))
    shown: int = min(parts, first * GROWTH ** stages.reached.get(name, 0))
    if shown < parts:
        stages.unfinished.add(name)
    return shown


@contextmanager
def staged(stages: Stages) -> Iterator[None]:
    """Draw one picture within this. Whatever it leaves unfinished goes further in the next."""
    token = _stages.set(stages)
    try:
        yield
    finally:
        _stages.reset(token)
    for name in stages.unfinished:
        stages.reached[name] = stages.reached.get(name, 0) + 1
    stages.goes_on = bool(stages.unfinished)
