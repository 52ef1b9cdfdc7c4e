"""What must hold on all pages."""

import pytest

from benchmarks.browser import PAGES
from tests.browser.driver import LAPTOP
from tests.browser.files import csv_of

HOSTILE = ["![x](y)", "<b>b</b>", '<a href="z">a</a>', "www.a.org", ":red[$x$]", "=1+1", "**y**"]


def test_users_text_stays_text(visitor):
    visitor.open().upload("![f](g).csv", csv_of(HOSTILE))
    for page in PAGES:
        visitor.menu_link(PAGES[page], page).click()
        assert visitor.settle().query.get("data") == "upload" or PAGES[page] != "Fit"
        rendered = 'img[src="y"], img[src="g"], a[href*="a.org"], a[*|href="z"]'
        assert visitor.page.locator(rendered).count() == 0, page


def test_a_notice_shows_a_link_s_text_as_it_is(visitor):
    visitor.open("path?penalty=![x](y) www.a.org a@b.co $x$")
    notice = visitor.page.get_by_test_id("stAlert").first
    assert "![x](y) www.a.org" in notice.inner_text().replace("\u2060", "")
    assert notice.locator("a, img, .katex").count() == 0


@pytest.mark.parametrize("page", sorted(set(PAGES) - {"data", "model"}))
def test_the_picture_and_its_transport_fit_the_first_screen(visitor, page):
    box = visitor.open(page).player.locator(".sl-readout").bounding_box()
    assert box["y"] + box["height"] <= LAPTOP["height"]
    assert not visitor.page.get_by_text("was ignored").count()
