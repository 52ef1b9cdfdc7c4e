"""Admits an upload before its bytes arrive. Streamlit would hold all that are sent to it."""

import asyncio
import re
from contextlib import suppress

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.runtime import Runtime

from shrinklab.analysis.admission import Cost
from shrinklab.analysis.cache import MEGABYTE
from shrinklab.ui import visits

_UPLOAD = re.compile(r"/_stcore/upload_file/([^/]+)/[^/]+$")
_COPIES = 2  # The parser's buffer, and the file read from it.


class UploadGate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        found = scope.get("method") == "PUT" and _UPLOAD.search(scope["path"])
        if found and Runtime.instance().is_active_session(found[1]):
            await self._admit(found[1], Request(scope, receive), send)
        else:
            await self.app(scope, receive, send)

    async def _admit(self, session_id: str, request: Request, send: Send) -> None:
        # A session has loaded the numerical libraries by now. The server starts without them.
        from shrinklab.analysis.budget import Refused
        from shrinklab.ui.capacity import BUDGET

        owner, label = object(), "Receiving the file"
        cost = Cost(_COPIES * _length(request))
        try:
            BUDGET.check(label, cost)
            while not await run_in_threadpool(BUDGET.try_enter, owner, label, cost):
                if not Runtime.instance().is_active_session(session_id):
                    raise Refused("The session has ended.")
                await asyncio.sleep(0.2)
            await self.app(request.scope, request.receive, send)
        except Refused as refusal:
            visits.refuse_upload(session_id, str(refusal))
            # A browser reads no answer before it has sent everything.
            with suppress(ClientDisconnect):
                async for _ in request.stream():
                    pass
            await PlainTextResponse(str(refusal), 507)(request.scope, request.receive, send)
        finally:
            BUDGET.charge(owner, None)


def _length(request: Request) -> int:
    """Streamlit refuses what is longer than its limit, so that much is the most to expect."""
    most: int = st.get_option("server.maxUploadSize") * MEGABYTE
    return min(int(request.headers.get("content-length", most)), most)
