"""What the server keeps of a visitor, and for how long."""

import time

import pytest
import requests

from tests.browser.driver import serve
from tests.browser.files import csv_of

FILE = csv_of(["height", "age", "weight"])
LOSE_CONNECTION = "watcher.socket.close()"
STATE = "(state) => document.querySelector(`[data-test-connection-state='${state}']`)"


@pytest.fixture(scope="module")
def small_server():
    """It ends a session as soon as the connection is lost, and has little memory."""
    with serve("--server.disconnectedSessionTTL=3", env={"SHRINKLAB_MEMORY_MB": "600"}) as server:
        yield server


def eventually(condition, seconds=60):
    end = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.1)


def get(url):
    with requests.Session() as web:
        web.trust_env = False
        return web.get(url, timeout=60)


def held(server, kind):
    """Streamlit's own account of the bytes that it holds."""
    lines = get(f"{server.url}/_stcore/metrics").text.splitlines()
    return sum(int(line.split()[-1]) for line in lines if f'cache_type="{kind}"' in line)


def test_a_closed_tab_takes_its_upload_and_downloads_with_it(new_visitor, server):
    visitor = new_visitor().open("path").upload("mine.csv", FILE)
    with visitor.page.expect_download() as started:
        visitor.page.get_by_role("button", name="Save").first.click()
    address = started.value.url
    assert b"height" in get(address).content and held(server, "UploadedFileManager")
    visitor.page.close()
    eventually(lambda: not held(server, "UploadedFileManager") and get(address).status_code == 404)


def test_on_ones_own_machine_the_work_outlasts_a_lost_connection(visitor):
    before = visitor.open("path").upload("mine.csv", FILE).readout
    visitor.page.evaluate(LOSE_CONNECTION)
    visitor.until("watcher.socket.readyState === WebSocket.OPEN").until(STATE, "CONNECTED")
    assert visitor.settle().readout == before and "ended your session" not in visitor.text
    assert b"height" in visitor.download("Save")


def test_a_page_says_at_once_that_its_session_has_ended(new_visitor, small_server):
    visitor = new_visitor(small_server.url).open("path?penalty=ridge").upload("mine.csv", FILE)
    before = visitor.click("Step").readout
    visitor.page.route("**/_stcore/health", lambda route: route.abort())
    visitor.page.evaluate(LOSE_CONNECTION)
    eventually(lambda: not held(small_server, "UploadedFileManager"))
    visitor.page.unroute("**/_stcore/health")
    visitor.page.get_by_text("ended your session").wait_for()
    assert "needs its file" in visitor.settle().text
    assert visitor.upload("again.csv", FILE).readout == before


def test_an_upload_that_cannot_fit_is_refused_before_it_is_held(
    new_visitor, small_server, tmp_path
):
    visitor = new_visitor(small_server.url).open("path")
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(190 * 2**20)
    visitor.page.locator("input[type=file]").set_input_files(file.name)
    visitor.page.get_by_text("Receiving the file needs about 381 MB of memory").wait_for()
    assert "of 10 features" in visitor.settle().readout
    assert not held(small_server, "UploadedFileManager")
    assert "status code 507" in visitor.errors.pop()
