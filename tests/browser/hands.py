"""A mouse and a finger, for tests that must look at the page in the middle of a gesture."""


def place(locator, across=0.5, down=0.5):
    box = locator.first.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def hold(visitor, start, right, down=0):
    mouse, (x, y) = visitor.page.mouse, start
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + right, y + down, steps=4)


def let_go(visitor):
    visitor.page.mouse.up()
    return visitor.settle()


def swipe(visitor, start, right, down):
    """Real touches, which the browser may take for a scroll."""
    touch, (x, y) = visitor.context.new_cdp_session(visitor.page), start
    for step in range(7):
        at = {"x": x + right * step / 6, "y": y + down * step / 6}
        kind = "touchMove" if step else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [at]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    return visitor.settle()
