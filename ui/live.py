"""The route that draws one frame while a hand holds a point or a slider.

A request carries gestures and a secret, and nothing else: what is drawn, and from which data, was
fixed by the run of the page that gave out the secret. Importing this loads no numerical library.
"""

import json
import time
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from shrinklab.analysis import progress
from shrinklab.analysis.admission import Cost, guarded_by
from shrinklab.analysis.cache import MEGABYTE, Store, kept_in
from shrinklab.analysis.keys import Key, finite
from shrinklab.figures.live import Gesture, Live, changes

ADDRESS = "live-frame"
MOST_BYTES = 16_000
MOST_GESTURES = 64
MOST_SECONDS = 2.0
MOST_MEMORY = 16 * MEGABYTE
# A drag makes hundreds of pictures that nobody will ask for again. Here they push out no others.
STORE_BYTES = 4 * MEGABYTE

Timed = list[tuple[float, Gesture]]


class _TooLarge(Exception):
    """The frame is left to the page, which works within the server's budget."""


@dataclass(frozen=True)
class _SmallWorkOnly:
    deadline: float

    def admitted(self, label: str, cost: Cost) -> AbstractContextManager[None]:
        if cost.memory > MOST_MEMORY or cost.seconds > MOST_SECONDS:
            raise _TooLarge
        return nullcontext()

    def paused(self) -> AbstractContextManager[None]:
        return nullcontext()

    def progressed(self, _label: str, _fraction: float) -> None:
        if time.monotonic() > self.deadline:
            raise _TooLarge


@dataclass
class Channel:
    """One player of one visitor, as the last run of its page left it."""

    state: tuple[Live[Any], float]
    """The lesson, and the time of the last gesture that its view includes. Replaced as one, since
    the page's thread writes it while the route's reads it."""
    cursor: Key[Any] | None
    store: Store = field(default_factory=lambda: Store(STORE_BYTES))

    def commit(self, at: float, gesture: Gesture) -> dict[Key[Any], Any]:
        """Make a gesture part of the view. Returns the settings that it changes."""
        live, _ = self.state
        view = live.after([gesture], self.cursor)
        self.state = replace(live, view=view), at
        return changes(live.view, view)

    def frame(self, gestures: Timed) -> str:
        live, heard = self.state
        view = live.after([gesture for at, gesture in gestures if at > heard], self.cursor)
        limit = _SmallWorkOnly(time.monotonic() + MOST_SECONDS)
        with kept_in(self.store), guarded_by(limit), progress.reported_to(limit.progressed):
            picture = live.draw(view)
            return picture.scene.frame_json(picture.frame)


# Held weakly: a channel ends, with the data that it can draw, when its player or its session does.
channels: "WeakValueDictionary[str, Channel]" = WeakValueDictionary()
_drawing: set[str] = set()


def timed_gestures(sent: Any) -> Timed:
    """Raises ValueError for anything but what the player sends."""
    if not isinstance(sent, list):
        raise ValueError("Not a list of gestures.")
    gestures = [(item, Gesture.from_json(item)) for item in sent[-MOST_GESTURES:]]
    return [(finite(item.get("time")), gesture) for item, gesture in gestures]


async def answer(request: Request) -> Response:
    """A frame, or no content if there is none to give: the picture then waits for the release."""
    body = b""
    async for part in request.stream():
        body += part
        if len(body) > MOST_BYTES:
            return Response(status_code=413)
    try:
        sent = json.loads(body)
        secret, gestures = str(sent["secret"]), timed_gestures(sent["gestures"])
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        return Response(status_code=400)
    channel = channels.get(secret)
    if channel is None or secret in _drawing:
        return Response(status_code=204)
    _drawing.add(secret)
    try:
        frame = await run_in_threadpool(channel.frame, gestures)
    except (ValueError, _TooLarge):  # On release the page itself says what is wrong.
        return Response(status_code=204)
    finally:
        _drawing.remove(secret)
    return Response(frame, media_type="application/json", headers={"Cache-Control": "no-store"})
