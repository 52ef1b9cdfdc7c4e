"""The app inside another page."""

import re
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest


@contextmanager
def another_site(folder, html):
    """To a browser, localhost and 127.0.0.1 are different sites."""
    (folder / "index.html").write_text(f'<link rel="icon" href="data:,">{html}')
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        Thread(target=site.serve_forever, daemon=True).start()
        yield f"http://localhost:{site.server_port}/"
        site.shutdown()


def settled(frame):
    frame.locator(".st-key-page").wait_for(state="attached")
    frame.evaluate("() => watcher.settled(120000)")
    return frame


def test_embedded_there_is_only_the_picture_and_its_controls(visitor):
    visitor.open("path?penalty=ridge&embed=true")
    assert "ridge" in visitor.readout
    assert visitor.page.get_by_text("Horizontal axis").is_visible()
    for other in ["h1", '[data-testid="stSidebar"]', ".sl-share"]:
        assert not visitor.page.locator(other).is_visible()
    assert visitor.click("Step").query["embed"] == "true"
    assert not visitor.open("geometry?embed=true").page.get_by_test_id("stSidebar").count()


@pytest.mark.parametrize(
    ("address", "part"),
    [("data", ".stDataFrame"), ("model", ".sl-player"), ("model?show=export", ".stDownloadButton")],
)
def test_the_code_that_share_gives_shows_the_whole_view(visitor, address, part):
    code = visitor.open(address).click("Share").page.locator("input.embed").input_value()
    source, width, height = re.search(r'src="(.*?)" width="(\d+)" height="(\d+)"', code).groups()
    visitor.page.set_viewport_size({"width": int(width), "height": int(height)})
    box = visitor.open(source).page.locator(part).last.bounding_box()
    assert 0 < box["height"] <= int(height) - box["y"]


def test_an_embed_leaves_its_host_s_history_alone_and_sends_uploads_to_the_app(visitor, tmp_path):
    needs_file = "path?data=upload&file=0123456789ab"
    frames = "".join(
        f'<iframe src="{visitor.base_url}/{address}&embed=true" width=640 height=620></iframe>'
        for address in ("path?lam=5.00&unknown=1", needs_file)
    )
    with another_site(tmp_path, frames) as host:
        visitor.page.goto(host)
        entries = visitor.page.evaluate("history.length")
        picture, waiting = map(settled, visitor.page.frames[1:])
        picture.get_by_role("button", name="Step").click()
        assert "lam=5.00" not in settled(picture).evaluate("location.search")
        assert visitor.page.evaluate("history.length") == entries

        assert not waiting.locator(".stFileUploader").is_visible()
        link = waiting.get_by_role("link", name="Open this view in Shrinklab")
        assert link.get_attribute("href") == f"{visitor.base_url}/{needs_file}"
        visitor.requests.remove(host)
