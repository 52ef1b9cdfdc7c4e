"""What the server holds for each visitor, and when it lets go. This loads no numerical library."""

import asyncio
import time
from dataclasses import dataclass, field
from urllib.parse import urlsplit
from weakref import WeakValueDictionary

import streamlit as st
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from shrinklab.analysis import cache, memory
from shrinklab.analysis.cache import MEGABYTE, Pins

# How long a session outlives its connection. A closed tab cannot come back; a sleeping one can.
CLOSED_SECONDS, AWAY_SECONDS = 5, 120
SWEEP_SECONDS = 1
_GOING_AWAY = 1001  # What a browser tells a socket when its page is closed or replaced.
_OWN_MACHINE = ("localhost", "127.0.0.1", "::1")


@dataclass
class Visit:
    pins: Pins = field(default_factory=Pins)
    socket: str = ""
    on_own_machine: bool = False
    closed: bool = False
    refusal: str = ""
    """Why the server would not take the last upload."""

    @property
    def patience(self) -> float:
        # Streamlit must still know the session when we end it.
        most: float = st.get_option("server.disconnectedSessionTTL") - 2 * SWEEP_SECONDS
        if self.closed:
            return min(CLOSED_SECONDS, most)
        return most if self.on_own_machine else min(AWAY_SECONDS, most)


_visits: "WeakValueDictionary[str, Visit]" = WeakValueDictionary()


def current() -> Visit:
    visit: Visit = st.session_state.setdefault("visit", Visit())
    visit.socket, visit.closed = st.context.headers.get("Sec-WebSocket-Key", ""), False
    # The browser's own address: behind a proxy, every connection comes from this machine.
    visit.on_own_machine = urlsplit(st.context.url or "").hostname in _OWN_MACHINE
    if context := get_script_run_ctx():
        _visits[context.session_id] = visit
    return visit


def refuse_upload(session_id: str, reason: str) -> None:
    """Rerun the visitor's page, which then gives the reason. The uploader only shows a status."""
    info = Runtime.instance()._session_mgr.get_active_session_info(session_id)
    if info and (visit := _visits.get(session_id)):
        visit.refusal = reason
        info.session.request_rerun(info.session._client_state)


class ClosedTabs:
    """Middleware that tells a tab that was closed from a connection that was lost."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def heard() -> Message:
            message = await receive()
            if message["type"] == "websocket.disconnect" and message.get("code") == _GOING_AWAY:
                socket = dict(scope["headers"]).get(b"sec-websocket-key", b"").decode("latin-1")
                for visit in list(_visits.values()):
                    visit.closed |= visit.socket == socket
            return message

        await self.app(scope, heard if scope["type"] == "websocket" else receive, send)


async def sweep() -> None:
    """End sessions on time, and return their memory. Streamlit waits for its next visitor."""
    away_since: dict[str, float] = {}
    floor = memory.resident()
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        ended, dropped = _end_overdue(Runtime.instance(), away_since), cache.drop_large()
        floor = min(floor, memory.resident())
        # Giving back pauses everyone for a moment, so it waits until there is much to give.
        if dropped or (ended and memory.resident() > floor + 32 * MEGABYTE):
            await asyncio.to_thread(memory.give_back)
            floor = memory.resident()


def _end_overdue(runtime: Runtime, away_since: dict[str, float]) -> int:
    now, ended = time.monotonic(), 0
    sessions = [info.session for info in runtime._session_mgr.list_sessions()]
    away = {s.id: s for s in sessions if not runtime.is_active_session(s.id)}
    for name in away_since.keys() - away.keys():
        del away_since[name]
    for name, session in away.items():
        if now - away_since.setdefault(name, now) >= (_visits.get(name) or Visit()).patience:
            runtime.close_session(name)
            session.session_state.clear()
            ended += 1
    return ended
