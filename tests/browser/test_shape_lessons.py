"""The geometry and norms pages."""


def test_dragging_out_of_the_shaded_region_ends_the_zero(visitor, new_visitor):
    visitor.open("geometry")
    assert "at a corner" in visitor.readout
    visitor.drag("lasso", 0, -70)
    assert "on a side" in visitor.readout
    visitor.click("Step")
    assert set(visitor.query) == {"ls", "at"}
    other = new_visitor().open(visitor.page.evaluate("location.href"))
    assert (other.readout, other.marks) == (visitor.readout, visitor.marks)


def test_distances_balls_and_priors(visitor):
    visitor.open("norms")
    assert "7 from A by the streets and 5 in a straight line" in visitor.readout
    visitor.drag("b", -60, 0)
    assert "the crow is at B" in visitor.readout and "B is 7" not in visitor.readout
    visitor.click("Spikes below q = 1").player.locator(".sl-scrubber input").press("End")
    assert visitor.settle().query == {"view": "ball", "q": "inf", "guide": "0"}
    assert "square" in visitor.readout
    visitor.click("A zero mode, a non-zero mean")
    assert "the mode is exactly 0, but" in visitor.readout
