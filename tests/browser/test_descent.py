import numpy as np

from tests.browser.driver import PHONE


def lit_line(visitor):
    return visitor.player.locator(".sl-panel:has(.lit) figcaption").inner_text()


def test_steps_go_both_ways_by_update_and_by_part(visitor, new_visitor):
    visitor.open("descent")
    frame, marks = visitor.frame, visitor.marks
    assert "BMI" in visitor.readout
    visitor.click("Step")
    assert (visitor.frame, visitor.query["at"]) == (frame + 1, "4")
    assert "BP" in visitor.readout
    assert visitor.click("Back").marks == marks
    visitor.pick("Part").click("Step").click("Step")
    assert lit_line(visitor) == "2. Correlate"
    assert new_visitor().open(visitor.page.url).readout == visitor.readout


def test_it_plays_on_an_upload_whose_names_stay_text(visitor):
    X = np.random.default_rng(0).standard_normal((40, 3))
    lines = [f"{a},{b},{c},{3 * a - b + c / 9}" for a, b, c in X]
    visitor.open("descent").upload("mine.csv", "\n".join(["<i>a</i>,b,c,y", *lines]).encode())
    assert "<i>a</i>" in visitor.readout
    visitor.page.get_by_role("button", name="Play", exact=True).click()
    visitor.player.get_by_text("Converged after").wait_for()
    visitor.settle().pick("Two features")
    assert "Contours of the objective" in visitor.text


def test_the_busiest_view_keeps_its_transport_on_a_phones_first_screen(visitor):
    visitor.page.set_viewport_size(PHONE)
    assert "Thinned" in visitor.open("descent?on=pair&step=part&lam=0.01").text
    transport = visitor.player.locator(".sl-transport").bounding_box()
    assert transport["y"] + transport["height"] <= PHONE["height"]
