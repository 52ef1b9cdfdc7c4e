"""The guide's structure, and its ways in and out."""

import re

import pytest

from shrinklab.pages.course.order import LESSONS, steps_of
from shrinklab.pages.course.steps import MOST_OPTIONS, MOST_STEPS
from tests.app import App


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda page: page.address)
def test_a_guide_is_short_asks_a_question_and_fits_in_links(lesson):
    steps = steps_of(lesson)
    assert 4 <= len(steps) <= MOST_STEPS and any(step.question for step in steps)
    for step in steps:
        assert len(re.findall(r"[.?](?: |$)", step.text)) <= 3, step.title
        assert bool(step.by_hand) == bool(step.drags or step.sliders)
        assert not step.question or 2 <= len(step.question.options) <= MOST_OPTIONS
        for view in {step.setup_after(guess).view for guess in (0, 1)}:
            assert not view.uses_data and type(view).from_link(view.to_link()) == view


def test_each_term_is_defined_once():
    steps = [step for lesson in LESSONS for step in steps_of(lesson)]
    terms = [term.lower() for step in steps for term in re.findall(r"\*\*(.+?)\*\*", step.text)]
    assert sorted(terms) == sorted(set(terms))


def test_the_menu_leads_into_the_guide_and_a_released_link_does_not():
    app = App("/norms")
    assert "guide" not in app.query and "Step 1" not in app.text
    assert app.open("/grouping").query["guide"] == "1"
    assert "Step 1 of 5" in app.text and not list(app.test.sidebar)[1:]
    assert "Step 1 of 7" in App("/overfitting").text
    assert "Step 1" not in App("/overfitting?degree=4").text


def test_a_link_to_a_step_sets_its_view_and_keeps_what_the_reader_changed():
    app = App("/overfitting?guide=2")
    assert "At degree 3" in app.readout
    changed = "&".join(f"{key}={text}" for key, text in (app.query | {"degree": "9"}).items())
    assert "At degree 9" in App(f"/overfitting?{changed}").readout
    assert "“guide=7” was ignored" in App("/grouping?guide=7").alerts


def test_a_question_hides_its_answer_until_the_reader_has_guessed():
    app = App("/overfitting?guide=3")
    assert "test error" not in app.text + app.readout
    app.click("Degree 11, the perfect fit")
    assert "The answer: **Degree 3**" in app.text and "the test error" in app.readout
    assert "✓ Yes" in App("/overfitting?guide=3&guess=2").text
    assert "guess" not in app.click("Next").query


def test_leaving_the_guide_keeps_the_picture_and_shows_all_of_it():
    app = App("/geometry?guide=2")
    before = app.readout
    assert app.click("Explore freely").readout == before
    assert app.query["penalty"] == "ridge" and "hide" not in app.query
    assert "Step 1" not in app.open("/norms").open("/geometry").text
    assert "Step 1 of 6" in app.click("Start the guide").text


def test_a_steps_penalty_is_its_own_and_no_lesson_changes_the_model():
    app = App("/path?penalty=elastic-net&mix=0.3&lam=2")
    model = app.query
    assert "ridge divides" in app.open("/soft-threshold").readout
    app.click("Explore freely").click("Ridge has no kink").click("My data at the 1-SE λ")
    assert app.query["lam"] == "1se"
    assert app.open("/path").query == model


def test_an_experiment_says_what_to_notice_until_the_view_changes():
    app = App("/geometry").click("Diamond against circle")
    assert "touched at a corner" in app.text
    assert "touched at a corner" not in app.choose("Side by side", False).text


def test_the_landing_page_shows_the_path_only_to_a_link_that_asks():
    app = App("/?lam=5")
    assert app.shown[0].scene.title != "A penalty tames a curve"
    assert app.open("/norms").open("/").shown[0].scene.title == "A penalty tames a curve"
