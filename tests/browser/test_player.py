import re

from tests.browser.driver import PHONE
from tests.browser.hands import hold, let_go, place, swipe

SCRUBBER = ".sl-scrubber input"
SMALLEST_LABEL = """(node) => Math.min(...[...node.querySelectorAll("svg text, figcaption")]
    .filter((text) => text.textContent)
    .map((text) => parseFloat(getComputedStyle(text).fontSize)))"""


def test_the_picture_follows_the_scrubber_the_keys_and_the_cursor(visitor):
    start = visitor.open("path").frame
    early = visitor.marks, visitor.readout
    hold(visitor, place(visitor.player.locator(SCRUBBER), 0.8), 30)
    held = visitor.settle().frame
    assert visitor.marks != early[0]
    assert visitor.readout != early[1]
    assert "lam" not in visitor.query
    assert let_go(visitor).frame == held > start
    assert float(visitor.query["lam"]) > 10

    assert visitor.click("Step").frame == held + 1
    assert visitor.click("Back").frame == held
    for key in ["Home", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"]:
        visitor.page.keyboard.press(key)
    assert visitor.settle().frame == 2
    visitor.page.mouse.click(*place(visitor.player.locator(".nsewdrag"), 0.9))
    assert visitor.settle().frame > start


def test_play_is_saved_as_seen_and_gives_way_to_a_choice(visitor):
    start = visitor.open("path").frame
    visitor.player.get_by_label("Speed").select_option("0.25")
    saved = visitor.play(2).download("Save").decode()
    assert int(re.search(r'data-start="(\d+)"', saved)[1]) == visitor.settle().frame > start

    for _ in range(2):  # The second time, the rule is chosen already and Python hears nothing.
        chosen = visitor.play(2).pick("1-SE rule").frame
        assert visitor.player.locator(".sl-play").inner_text() == "Play"
        assert visitor.query["lam"] == "1se"
        assert "λ = 7" in visitor.readout

    visitor.player.get_by_label("Speed").select_option("4")
    visitor.play().player.get_by_role("button", name="Play").wait_for()
    assert visitor.frame == int(visitor.player.locator(SCRUBBER).get_attribute("max")) > chosen


def test_a_rerun_or_a_new_theme_updates_the_picture_in_place(visitor):
    visitor.open("path")
    plot = visitor.player.locator(".main-svg").first.element_handle()
    before = visitor.marks
    assert visitor.pick("Ridge").marks != before
    assert plot.evaluate("(node) => node.isConnected")
    assert visitor.player.locator('.sl-marks [fill="rgba(68,51,187,1)"]').count()
    visitor.page.emulate_media(color_scheme="dark")
    visitor.player.locator('.sl-marks [fill="rgba(144,128,255,1)"]:visible').first.wait_for()


def test_on_a_phone_a_scroll_is_a_scroll_and_the_scrubber_is_in_reach(new_visitor):
    visitor = new_visitor(viewport=PHONE | {"height": 520}, has_touch=True).open("path")
    main, start = visitor.page.get_by_test_id("stMain"), visitor.frame
    assert main.evaluate("(node) => node.scrollWidth") <= PHONE["width"]
    assert place(visitor.player.locator(".sl-transport"), down=1)[1] <= 520

    for part, across in [(".nsewdrag", 0.9), (SCRUBBER, 0.9)]:
        scrolled = main.evaluate("(node) => node.scrollTop")
        swipe(visitor, place(visitor.player.locator(part), across), -8, -60)
        assert main.evaluate("(node) => node.scrollTop") > scrolled
        assert (visitor.frame, visitor.query) == (start, {})
    main.evaluate("(node) => node.scrollTo(0, 0)")
    assert swipe(visitor, place(visitor.player.locator(".nsewdrag")), 110, 5).frame > start
    assert "lam" in visitor.query


def test_on_the_mix_map_only_one_click_on_a_cell_picks(visitor):
    visitor.open("cross-validation?view=mix")
    for part in [".colorbar", ".legend"]:
        visitor.page.mouse.click(*place(visitor.player.locator(part)))
    assert visitor.settle().query == {"view": "mix"}

    x, y = place(visitor.player.locator(".nsewdrag"), 0.3, 4.85 / 8)
    for slip in (0, 14):  # The second half of a double click lands on the next row.
        visitor.page.mouse.click(x, y + slip)
    picked = visitor.settle().query
    assert (picked["penalty"], picked["mix"]) == ("elastic-net", "0.25")


def test_the_transport_stays_put_whatever_a_step_shows(new_visitor):
    visitor = new_visitor(viewport={"width": 1280, "height": 720}).open("descent?step=part")
    places = visitor.player.evaluate("""(node) => Array.from({ length: 120 }, (_, frame) => {
        node.player.show(frame);
        const { x, y } = node.querySelector(".sl-step").getBoundingClientRect();
        return `${x},${y}`;
    })""")
    assert len(set(places)) == 1
    box = visitor.pick("Sweep").player.locator(".sl-step").bounding_box()
    assert [box["x"], box["y"]] == [float(part) for part in places[0].split(",")]


def test_on_a_large_screen_labels_grow_and_the_picture_fills_it(new_visitor):
    visitor = new_visitor(viewport={"width": 1920, "height": 1080}).open("path?embed=true")
    for presenting in (False, True):
        if presenting:
            visitor.click("Present").until("() => document.fullscreenElement")
        stage = visitor.player.locator(".sl-stage").bounding_box()
        assert stage["width"] > 1800
        assert stage["height"] > (850 if presenting else 750)
        assert place(visitor.player.locator(".sl-readout"), down=1)[1] <= 1080
        assert visitor.player.evaluate(SMALLEST_LABEL) >= 18
    visitor.page.keyboard.press("Escape")
    visitor.player.get_by_role("button", name="Present").wait_for()
