"""Lets a new picture overtake the rest of its rerun.

Streamlit renders the whole page several times as a rerun's messages come in, and only then hands
the player its scene. So when a visitor changes a setting, `express.js` says "hold". The messages
then wait here, a copy of the first picture goes ahead, and once that is painted the browser says
"release". Streamlit later delivers the same picture, to no effect.
"""

import asyncio

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from shrinklab.ui.startup import PLAYER

MARK = "shrinklab-picture"
LARGEST_COPY = 500_000  # bytes; beyond that, sending it twice may cost more time than it saves
MOST_HELD = 500  # messages
_ENDINGS = "script_finished", "file_urls_response", "backend_operation_response"


class Express:
    """Middleware. A browser that never says "hold" is served as without it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            return await self.app(scope, receive, send)
        line = _Line(receive, send)
        return await self.app(scope, line.receive, line.send)


class _Line:
    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send, self._in_order = receive, send, asyncio.Lock()
        self._held: list[Message] | None = None
        self._has_picture = False

    async def receive(self) -> Message:
        while (message := await self._receive()).get("text") in ("hold", "release"):
            async with self._in_order:
                await self._release()
                if message["text"] == "hold":
                    self._held, self._has_picture = [], False
        return message

    async def send(self, message: Message) -> None:
        async with self._in_order:
            if self._held is None:
                await self._send(message)
                return
            self._held.append(message)
            if not message.get("bytes") or len(self._held) > MOST_HELD:
                await self._release()
            elif not self._has_picture:
                await self._look_for_picture(ForwardMsg.FromString(message["bytes"]))

    async def _look_for_picture(self, message: ForwardMsg) -> None:
        component = message.delta.new_element.bidi_component
        is_picture = component.component_name == PLAYER
        if is_picture and len(component.json) <= LARGEST_COPY:
            # In a message to which Streamlit's own page does nothing.
            copy = ForwardMsg(heartbeat_ack=True, hash=MARK + component.json)
            self._has_picture = True
            await self._send({"type": "websocket.send", "bytes": copy.SerializeToString()})
        elif is_picture or message.WhichOneof("type") in _ENDINGS:
            await self._release()

    async def _release(self) -> None:
        held, self._held = self._held or [], None
        for message in held:
            await self._send(message)
