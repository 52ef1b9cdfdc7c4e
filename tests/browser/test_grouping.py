def test_the_plane_takes_clicks(visitor):
    plane = visitor.open("grouping?view=corners").player.locator(".nsewdrag").first.bounding_box()
    visitor.page.mouse.click(plane["x"] + 10, plane["y"] + plane["height"] / 3)
    assert "ridge keeps 60 of 60" in visitor.settle().readout
