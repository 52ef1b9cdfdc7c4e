import json
from base64 import b64decode

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shrinklab.datasets.wording import number, shorten
from shrinklab.figures.axes import Axis, span, spread
from shrinklab.figures.frames import Frames, joined
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene, Scrubber, TextPanel
from shrinklab.figures.standalone import Shown, html_page
from shrinklab.figures.words import bold, listing, sentence

HOSTILE = '</script><a href="x">b</a>'


def unpacked(array):
    return np.frombuffer(b64decode(array["bdata"]), "<f4").tolist()


def test_still_values_go_to_plotly_and_frames_become_marks():
    panel = Panel(Axis("x"), Axis("y"))
    panel.line([0, 1], [2, 3])
    panel.dots(Frames([[4, 5], [6, 7]], index=[0, 0, 1]), 9)
    (trace,), (mark,) = panel.figure()["data"], panel.marks
    assert unpacked(trace["y"]) == [2, 3]
    assert (unpacked(mark["x"]), mark["x"]["width"], mark["x"]["frames"]) == ([4, 5, 6, 7], 2, 3)
    low, high = panel.figure()["layout"]["xaxis"]["range"]
    assert low < 0 < 7 < high


def test_a_scene_refuses_marks_with_another_number_of_frames():
    panel = Panel(Axis(), Axis())
    panel.vline(Frames([1, 2, 3]))
    with pytest.raises(ValueError, match="3 frames"):
        Scene("", [panel], scrubber=Scrubber("λ", [1, 2], ["1", "2"]))


def test_the_nearest_frame_is_found_for_any_value():
    scene = Scene("", [TextPanel("")], scrubber=Scrubber("λ", [10, 1, 0.1], list("abc")))
    assert [scene.frame_of(value) for value in (1e300, 1.2, 0)] == [0, 1, 2]


def test_text_is_escaped_wherever_markup_would_render():
    panel = Panel(Axis(HOSTILE), Axis.of_names([HOSTILE]))
    panel.line([0], [0], name=HOSTILE, hover=HOSTILE)
    readout = sentence("{} {}", HOSTILE, bold(HOSTILE))
    scene = Scene(HOSTILE, [panel, TextPanel(Frames([HOSTILE]))], readout)
    content = json.loads(scene.json)
    plot, text = content["rows"][0]
    assert "<" not in json.dumps([plot["figure"], text["text"]])
    assert "<a" not in content["readout"]["rows"][0]
    assert HOSTILE not in html_page(HOSTILE, [HOSTILE, Shown(scene)])


@settings(derandomize=True)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=11))
def test_spread_labels_keep_their_order_their_distance_and_their_bounds(places):
    placed = spread(places, 0.1, 0, 1)
    assert (np.diff(placed[np.argsort(places, kind="stable")]) > 0.1 - 1e-9).all()
    assert -1e-9 <= placed.min() <= placed.max() <= 1 + 1e-9


def test_labels_with_room_stay_where_they_are():
    assert spread([0.8, 0.2], 0.1, 0, 1) == pytest.approx([0.8, 0.2])


@pytest.mark.parametrize("values", [[], [0], [5, 5], [np.nan, np.inf], [-1, 0, 1e-9]])
@pytest.mark.parametrize("log", [False, True])
def test_a_span_is_never_empty(values, log):
    low, high = span(values, log=log)
    assert -np.inf < low < high < np.inf


def test_joined_curves_have_gaps():
    np.testing.assert_equal(joined([[1, 2], [3, 4]]), [1, 2, np.nan, 3, 4, np.nan])


def test_words():
    values = [0, -0.0, -1.234, 999.7, 12345.6, 1.5e-7, 3e12]
    texts = ["0", "0", "−1.23", "1,000", "12,346", "1.5e−7", "3e12"]
    assert [number(value) for value in values] == texts
    assert [listing(list(names)) for names in ("a", "ab", "abcde")] == [
        "a",
        "a and b",
        "a, b, c and 2 more",
    ]
    assert shorten("Neighborhood=NoRidge") == "Neigh…hood=NoRidge"
