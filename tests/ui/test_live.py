import asyncio
import json
from threading import Event

import pytest
from starlette.requests import Request

from shrinklab.analysis import progress
from shrinklab.analysis.admission import Cost, admitted
from shrinklab.analysis.keys import Point
from shrinklab.figures.live import Live, moves
from shrinklab.figures.scene import Scene, TextPanel
from shrinklab.figures.view import PageView, Picture
from shrinklab.ui import live


class View(PageView):
    ls = Point("", (0, 0), reach=3)


def move(x, time=1e15, name="ls"):
    return {"name": name, "action": "move", "point": [x, 1], "time": time}


async def post(sent):
    async def receive():
        body = sent if isinstance(sent, bytes) else json.dumps(sent).encode()
        return {"type": "http.request", "body": body}

    return await live.answer(Request({"type": "http"}, receive))


def readout(secret, *gestures):
    response = asyncio.run(post({"secret": secret, "gestures": gestures}))
    return json.loads(response.body)["readout"]["rows"][0] if response.body else None


@pytest.fixture
def open_channel():
    kept = []

    def make(secret, work=lambda: None, heard=0):
        def draw(view):
            work()
            return Picture(Scene("", [TextPanel("")], f"{secret} {view.ls[0]:g}"))

        kept.append(live.Channel((Live(View(), draw, {"ls": moves(View.ls)}), heard), None))
        live.channels[secret] = kept[-1]

    return make


def test_a_secret_reaches_its_own_channel_within_a_links_bounds(open_channel):
    open_channel("one")
    open_channel("two", heard=5)
    assert readout("one", move(1), move(1e9)) == "one 3"
    assert readout("one") == "one 0"
    assert readout("two", move(1, time=6), move(2, time=5)) == "two 1"
    assert readout("three", move(1)) is None


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (b"", 400),
        (b"[" * 5000, 400),
        ([], 400),
        ({"secret": "one", "gestures": {}}, 400),
        ({"secret": "one", "gestures": [move(float("nan"))]}, 400),
        ({"secret": "one", "gestures": [move(10**400)]}, 400),
        ({"secret": "one", "gestures": [move(1, time="now")]}, 400),
        ({"secret": "one", "gestures": [move(1) | {"index": 0.5}]}, 400),
        ({"secret": "one", "gestures": [move(1)] * 1000}, 413),
    ],
    ids=range(9),
)
def test_bad_requests_are_refused(open_channel, sent, status):
    open_channel("one")
    assert asyncio.run(post(sent)).status_code == status


def test_large_or_long_work_waits_for_the_release(open_channel, monkeypatch):
    open_channel("large", lambda: admitted("Work", Cost(live.MOST_MEMORY + 1)))
    open_channel("long", lambda: progress.task("Work")(0.5))
    assert (readout("large"), readout("long")) == (None, "long 0")
    monkeypatch.setattr(live, "MOST_SECONDS", -1)
    assert readout("long") is None


def test_a_visitor_has_one_frame_drawn_at_a_time(open_channel):
    finish = Event()
    open_channel("one", lambda: finish.wait(60))

    async def two_requests():
        first = asyncio.create_task(post({"secret": "one", "gestures": []}))
        await asyncio.sleep(0)
        second = await post({"secret": "one", "gestures": []})
        finish.set()
        return (await first).status_code, second.status_code

    assert asyncio.run(two_requests()) == (200, 204)
