"""One action is one entry in the history, and Back undoes it."""

from tests.browser.driver import PHONE


def entries(visitor):
    return visitor.page.evaluate("history.length")


def test_back_and_forward_retrace_settings_and_pages(visitor):
    start = entries(visitor.open("path"))
    assert "lasso" in visitor.pick("Ridge").back().readout
    assert "ridge" in visitor.forward().readout
    visitor.click("Step").pick("Entries and exits")
    left = visitor.query
    visitor.go("Fit", "Cross-validation").pick("Lasso").go("Learn", "Geometry")
    assert entries(visitor) == start + 6
    assert visitor.back().back().query == {"penalty": "ridge", "lam": left["lam"]}
    assert visitor.back().query == left
    assert "Ridge has no threshold" in visitor.text
    assert entries(visitor) == start + 6


def test_an_untidy_link_is_one_entry_too(visitor):
    start = entries(visitor)
    visitor.open("path?view=entries&lam=5.0&unknown=1").go("Fit", "Model").back()
    assert visitor.query == {"lam": "5.0", "view": "entries"}
    assert entries(visitor) == start + 2


def test_on_a_phone_the_menu_closes_on_the_chosen_page(new_visitor):
    visitor = new_visitor(viewport=PHONE).open("path")
    visitor.page.get_by_test_id("stExpandSidebarButton").click()
    visitor.page.get_by_test_id("stSidebarNavLink").filter(has_text="Geometry").click()
    sidebar = visitor.settle().page.get_by_test_id("stSidebar")
    assert sidebar.get_attribute("data-collapsed") == "true"
