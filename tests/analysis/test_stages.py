"""Long work is drawn from a part of it first, and ends as if it had been done at once."""

import pytest

from shrinklab.analysis import stages
from shrinklab.analysis.stages import Stages, parts_to_show, staged
from shrinklab.ui import player
from tests.app import App


def test_each_picture_shows_three_times_as_much_as_the_last():
    reached, shown, goes_on = {}, [], True
    while goes_on:
        with staged(drawing := Stages(reached)):
            assert parts_to_show("quick", 20, seconds=1.5) == 20
            shown.append(parts_to_show("slow", 20, seconds=10))
        goes_on = drawing.goes_on
    assert shown == [2, 6, 18, 20]
    assert parts_to_show("slow", 20, seconds=10) == 20


@pytest.mark.parametrize(
    ("link", "first"),
    [
        ("stability?halves=50&lam=3", "From the first 10 of 50 half-samples."),
        ("cross-validation?view=mix", "More mixes are on their way."),
        ("model?show=scores", "Still to come"),
        ("model?show=scores&data=breast-cancer", "Still to come"),
    ],
)
def test_a_page_says_that_it_is_not_finished_and_ends_with_the_whole(link, first, monkeypatch):
    whole, drawn, shown = App(link), [], player.Shown
    monkeypatch.setattr(stages, "FIRST_SECONDS", 1e-9)
    monkeypatch.setattr(player, "Shown", lambda *parts: drawn.append(parts[0]) or shown(*parts))
    app = App(link)
    assert first in drawn[0].json
    assert first not in app.readout
    assert (app.picture, app.query) == (whole.picture, whole.query)
