import asyncio

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from shrinklab.ui import express
from shrinklab.ui.startup import PLAYER


def element(text):
    message = ForwardMsg()
    message.delta.new_element.markdown.body = text
    return message


def picture(json):
    message = ForwardMsg()
    message.delta.new_element.bidi_component.component_name = PLAYER
    message.delta.new_element.bidi_component.json = json
    return message


COPY = ForwardMsg(heartbeat_ack=True, hash=express.MARK + "{}")
TITLE, PICTURE, END = element("title"), picture("{}"), ForwardMsg(script_finished=0)


def delivered(*events):
    """What the browser gets, when it says each text and the server sends each message."""
    got, said = [], []

    async def receive():
        return said.pop(0)

    async def send(message):
        got.append(ForwardMsg.FromString(message["bytes"]))

    async def app(_scope, receive, send):
        for event in events:
            if isinstance(event, str):
                said.extend([{"text": event}, {"bytes": b"rerun"}])
                assert await receive() == {"bytes": b"rerun"}
            else:
                await send({"type": "websocket.send", "bytes": event.SerializeToString()})

    asyncio.run(express.Express(app)({"type": "websocket"}, receive, send))
    return got


def test_a_picture_goes_ahead_and_the_rest_follows_in_order():
    run = TITLE, PICTURE, picture("{ }"), END
    assert delivered("hold", *run) == [COPY]
    assert delivered("hold", *run, "release", TITLE) == [COPY, *run, TITLE]


def test_nothing_waits_unless_the_browser_asks():
    assert delivered(TITLE, PICTURE, END) == [TITLE, PICTURE, END]


def test_nothing_waits_for_a_picture_that_does_not_come_or_is_too_large_to_copy():
    large = picture(" " * (express.LARGEST_COPY + 1))
    assert delivered("hold", TITLE, END) == [TITLE, END]
    assert delivered("hold", TITLE, large) == [TITLE, large]


def test_a_browser_that_never_releases_fills_no_memory():
    assert len(delivered("hold", PICTURE, *[TITLE] * express.MOST_HELD)) == express.MOST_HELD + 2


def test_text_cannot_pose_as_a_picture():
    assert delivered("hold", element(PLAYER + express.MARK)) == []
