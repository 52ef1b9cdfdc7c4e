import json
from base64 import b64decode

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shrinklab.analysis.keys import Number, Point, Position
from shrinklab.analysis.spec import Spec
from shrinklab.figures.axes import Axis
from shrinklab.figures.frames import Frames
from shrinklab.figures.live import Gesture, Live, Points, Slider, moves
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene, Scrubber, TextPanel
from shrinklab.figures.view import PageView

SAMPLE = ((0, 0), (1, 1), (2, 0))


class View(PageView):
    centre = Point("", (0, 0), reach=3)
    points = Points("", reach=5, least=2, most=4)
    rows = Number("", 10, 2, 200)
    seed = Number("", 0, 0, 9)
    at = Position("", high=1)


def edit(view, gesture):
    return view.replace(points=gesture.applied_to(view.points or SAMPLE))


ROWS = Slider(View.rows, "Rows", [2, 50], then=lambda view: view.without(View.points))
LIVE = Live(View(), None, {"centre": moves(View.centre), "points": edit}, [ROWS])


def test_points_are_added_moved_and_removed_in_order():
    view = LIVE.after(
        [
            Gesture("points", "add", (3.123456, 9)),
            Gesture("points", "remove", (0, 0), 0),
            Gesture("points", "move", (-1, -1), 1),
        ]
    )
    assert view.to_link() == {"points": "1,1,-1,-1,3.123,5"}
    assert LIVE.after([Gesture("points", "add", (0, 1))] * 3).points == (*SAMPLE, (0, 1))
    assert LIVE.after([Gesture("points", "remove", (0, 0))] * 3).points == SAMPLE[1:]


def test_only_declared_sliders_and_the_views_own_cursor_act():
    added = Gesture("points", "add", (0, 1))
    assert LIVE.after([added, Gesture("rows", "slide", (50.0, 0))]) == View(rows=50)
    assert LIVE.after([Gesture("seed", "slide", (5.0, 0))]) == View()
    assert LIVE.after([Gesture("", "scrub", (0.5, 0))], View.at) == View(at=0.5)
    assert LIVE.after([Gesture("", "scrub", (0.5, 0))], Spec.lam) == View()


numbers = st.floats(-300, 300) | st.floats(allow_nan=False, allow_infinity=False)
gestures = st.builds(
    Gesture,
    st.sampled_from(["centre", "points", "rows", "seed", "other"]),
    st.sampled_from(["move", "add", "remove", "click", "slide", "scrub"]),
    st.tuples(numbers, numbers),
    st.integers(-2, 6),
)


@settings(derandomize=True)
@given(st.lists(gestures, max_size=8))
def test_any_gestures_give_a_view_that_a_link_can_hold(made):
    view = LIVE.after(made, View.at)
    assert View.from_link(view.to_link()) == view
    assert type(view.rows) is int


@pytest.mark.parametrize("text", ["", "1,1", "1,1,2,2,3", "1,1,2,6", "1,1,2,nan", "0," * 9 + "0"])
def test_a_link_holds_only_so_many_points_so_far_out(text):
    with pytest.raises(ValueError):
        View.points.parse(text)


def test_a_links_own_value_joins_a_sliders():
    packed = ROWS.packed(View(rows=7))
    assert (packed["values"], packed["texts"], packed["index"]) == ([2, 7, 50], ["2", "7", "50"], 1)


def test_one_frame_holds_that_frame_and_no_other():
    panel = Panel(Axis(), Axis())
    panel.dots(Frames([[4, 5], [6, 7]], index=[0, 0, 1]), 9)
    panel.text(0, 0, Frames([["a"], ["b"], ["c"]]))
    scrubber = Scrubber("λ", [1, 2, 3], list("123"))
    scene = Scene("", [panel, TextPanel(Frames(list("def")))], Frames(list("ghi")), scrubber)
    frame = json.loads(scene.frame_json(2))
    plot, text = frame["rows"][0]
    dots, labels = plot["marks"]
    assert np.frombuffer(b64decode(dots["x"]["bdata"]), "<f4").tolist() == [6, 7]
    said = [labels["labels"], text["text"], frame["readout"], frame["scrubber"]["texts"]]
    assert said == [{"rows": [row]} for row in (["c"], "f", "i", "3")]
