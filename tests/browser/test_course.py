"""A newcomer follows Next through the whole course, in the app and in the static site."""

import pytest

from shrinklab.pages.course.order import LESSONS, steps_of
from shrinklab.pages.course.site import write_site
from tests.browser.driver import PHONE
from tests.browser.files import csv_of

ALL_STEPS = [step for lesson in LESSONS for step in steps_of(lesson)]
DRAWN = """() => [...document.querySelectorAll('.sl-player[aria-busy="false"]')]
    .some((node) => node.checkVisibility() && node.querySelector(".main-svg"))"""


def walk(page, press):
    """On a phone, every step must also keep its scrubber on the first screen."""

    def check_picture(title):
        page.wait_for_function(DRAWN)
        for scrubber in page.locator(".sl-scrubber:visible").all():
            box = scrubber.bounding_box()
            assert box["y"] + box["height"] <= PHONE["height"], title

    for step in ALL_STEPS:
        page.get_by_text(step.title, exact=True).first.wait_for()
        check_picture(step.title)
        if step.question:
            press(step.question.options[0])
            page.get_by_text("The answer:").or_(page.get_by_text("✓ Yes")).filter(
                visible=True
            ).wait_for()
            check_picture(step.title)
        press("Next")


def test_the_course_in_the_app(new_visitor):
    visitor = new_visitor(viewport=PHONE).open().click("Start lesson 1")
    walk(visitor.page, visitor.click)
    assert visitor.page.url.endswith("/data")
    assert visitor.back().query["guide"] == str(len(steps_of(LESSONS[-1])))
    visitor.open(f"{LESSONS[1].address}?guide=1").click("Previous")
    assert steps_of(LESSONS[0])[-1].title in visitor.text


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return write_site(tmp_path_factory.mktemp("site"))


def test_the_course_in_the_site_from_disk(new_visitor, site):
    page = new_visitor(viewport=PHONE).page
    page.goto(site.as_uri())
    page.get_by_role("link", name="Start lesson 1").click()
    walk(page, lambda name: page.get_by_role("button", name=name, exact=True).click())
    page.get_by_role("heading", name="Fit your own file").wait_for()


def test_the_site_scrubs_plays_and_has_plotly_once(visitor, site):
    page = visitor.page
    page.goto(site.with_name("overfitting.html").as_uri() + "#2")
    page.wait_for_function(DRAWN)
    page.locator(".sl-scrubber input:visible").fill("8")
    page.get_by_text("At degree 9").wait_for()
    page.get_by_role("button", name="Play", exact=True).click()
    page.get_by_text("passes through every training point").filter(visible=True).wait_for()
    files = [file for file in site.parent.rglob("*") if file.is_file()]
    assert [file.name for file in files if b"plotly.js v" in file.read_bytes()] == ["plotly.min.js"]


def test_a_held_point_moves_the_fit_before_it_is_released(visitor):
    page, before = visitor.open("overfitting").page, visitor.readout
    page.locator("#sl-handle-points-3").hover()
    page.mouse.down()
    page.mouse.move(700, 550, steps=3)
    visitor.until("(old) => document.querySelector('.sl-readout').innerText !== old", before)
    assert "points" not in visitor.query
    page.mouse.up()
    assert len(visitor.settle().query["points"].split(",")) == 24
    assert visitor.click("Reset the picture").readout == before


def test_users_names_stay_text_in_the_lessons(visitor):
    names = ['<a href="z">a</a>', "![x](y)", "www.a.org"]
    visitor.open("overfitting?on=data").upload("mine.csv", csv_of(names))
    assert "www.a.org" in visitor.player.inner_text()
    for title in "Geometry", "Soft threshold":
        visitor.go("Learn", title).click("Explore freely").pick("My data")
        assert not visitor.page.locator('img[src="y"], a[href*="a.org"], a[*|href="z"]').count()
