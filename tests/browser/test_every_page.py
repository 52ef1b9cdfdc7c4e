"""What must hold on all pages."""

from shrinklab.pages import PAGES
from tests.browser.driver import LAPTOP
from tests.browser.files import csv_of

HOSTILE = ["![x](y)", "<b>b</b>", '<a href="z">a</a>', "www.a.org", ":red[$x$]", "=1+1", "**y**"]
TABLES = ("data", "model", "saved-model")


def test_users_text_stays_text(visitor):
    visitor.open("path").upload("![f](g).csv", csv_of(HOSTILE))
    for page in (page for page in PAGES if page.section):
        visitor.menu_link(page.section, page.address).click()
        on_data = page.section == "Fit" and page.address != "saved-model"
        assert visitor.settle().query.get("data") == "upload" or not on_data
        rendered = 'img[src="y"], img[src="g"], a[href*="a.org"], a[*|href="z"]'
        assert visitor.page.locator(rendered).count() == 0, page


def test_a_notice_shows_a_link_s_text_as_it_is(visitor):
    visitor.open("path?penalty=![x](y) www.a.org a@b.co $x$")
    notice = visitor.page.get_by_test_id("stAlert").first
    assert "![x](y) www.a.org" in notice.inner_text().replace("\u2060", "")
    assert notice.locator("a, img, .katex").count() == 0


def test_the_picture_and_its_transport_fit_the_first_screen(visitor):
    visitor.open()
    for page in (page for page in PAGES if page.section and page.address not in TABLES):
        box = visitor.visit(page.address).player.locator(".sl-readout").bounding_box()
        assert box["y"] + box["height"] <= LAPTOP["height"], page
        assert not visitor.page.get_by_text("was ignored").count()
