from tests.browser.driver import PHONE


def hold_scrubber(visitor, share):
    box = visitor.player.locator(".sl-scrubber input").bounding_box()
    visitor.page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)


def test_the_picture_follows_a_held_scrubber_and_python_hears_on_release(visitor):
    visitor.open("path")
    hold_scrubber(visitor, 0.1)
    visitor.page.mouse.down()
    early = visitor.marks, visitor.readout
    hold_scrubber(visitor, 0.9)
    visitor.settle()
    assert visitor.marks != early[0]
    assert visitor.readout != early[1]
    assert "lam" not in visitor.query

    frame = visitor.frame
    visitor.page.mouse.up()
    visitor.settle()
    assert float(visitor.query["lam"]) > 15
    assert visitor.frame == frame


def test_buttons_and_keys(visitor):
    start = visitor.open("path").frame
    assert visitor.click("Step").frame == start + 1
    assert visitor.click("Back").click("Back").frame == start - 1
    for key in ["Home", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"]:
        visitor.page.keyboard.press(key)
    assert visitor.settle().frame == 2

    visitor.player.get_by_label("Speed").select_option("0.25")
    paused = visitor.play().click("Pause").frame
    assert paused > 2
    assert visitor.settle().frame == paused

    visitor.player.get_by_label("Speed").select_option("4")
    visitor.click("Play").player.get_by_role("button", name="Play").wait_for()
    assert visitor.frame == int(visitor.player.locator(".sl-scrubber input").get_attribute("max"))


def test_the_cursor_can_be_dragged_in_the_picture(visitor):
    start = visitor.open("path").frame
    box = visitor.player.locator(".sl-body").first.bounding_box()
    visitor.page.mouse.click(box["x"] + 0.9 * box["width"], box["y"] + 0.2 * box["height"])
    assert visitor.settle().frame > start
    assert "lam" in visitor.query


def test_a_rerun_updates_the_picture_in_place(visitor):
    visitor.open("path")
    plot = visitor.player.locator(".main-svg").first.element_handle()
    before = visitor.marks
    visitor.pick("Ridge")
    assert visitor.marks != before
    assert plot.evaluate("(node) => node.isConnected")


def test_colours_follow_a_change_of_theme(visitor):
    visitor.open("path")
    assert visitor.player.locator('.sl-marks [fill="rgba(213,94,0,1)"]').count()
    visitor.page.emulate_media(color_scheme="dark")
    visitor.player.locator('.sl-marks [fill="rgba(255,143,63,1)"]:visible').first.wait_for()


def test_a_figure_downloads_with_its_moving_marks(visitor):
    visitor.open("path")
    assert visitor.download("PNG").startswith(b"\x89PNG")
    picture = visitor.download("SVG").decode()
    assert "BMI" in picture
    assert visitor.player.locator(".sl-value").inner_text() in picture


def test_on_a_phone_nothing_is_wider_than_the_screen(new_visitor):
    visitor = new_visitor(viewport=PHONE).open("path")
    main = visitor.page.get_by_test_id("stMain")
    assert main.evaluate("(node) => node.scrollWidth") <= PHONE["width"]
    transport = visitor.player.locator(".sl-transport").bounding_box()
    assert transport["y"] + transport["height"] <= PHONE["height"]
