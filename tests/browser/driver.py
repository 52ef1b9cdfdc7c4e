"""Starts the app on loopback and drives it in Chromium. The browser benchmarks use it too."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import sync_playwright

from tests.programs import require

ROOT = Path(__file__).parents[2]
STREAMLIT_RUN = [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")]
COMPILING_MS = 120_000
# The first has no browser window around its pages, and so opens them a third sooner.
CHROMIUMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}

WATCHER = Path(__file__).with_name("watcher.js")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for_port(port, process):
    while process.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.03)
    raise RuntimeError(f"{process.args} ended with status {process.returncode}")


class Server:
    def __init__(self, port, process, log):
        self.port, self.process, self._log = port, process, log
        self.url = f"http://127.0.0.1:{port}"

    def output(self):
        return self._log.read_text()


@contextmanager
def serve(*options, command=STREAMLIT_RUN, env=None, cwd=None, **popen):
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "server.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*command, f"--server.port={port}", "--server.headless=true", *options],
                stdout=output,
                stderr=subprocess.STDOUT,
                env={**os.environ, **(env or {})},
                cwd=cwd or folder,
                **popen,
            )
        try:
            wait_for_port(port, process)
            yield Server(port, process, log)
        finally:
            process.kill()
            process.wait()


@contextmanager
def chromium():
    named = os.environ.get("SHRINKLAB_CHROMIUM")
    program = require(*([named] if named else CHROMIUMS))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        try:
            yield browser
        finally:
            browser.close()


class Visitor:
    """One person with a browser of their own."""

    def __init__(self, browser, base_url, viewport=LAPTOP, scheme="light", **options):
        self.base_url = base_url
        self.context = browser.new_context(
            viewport=viewport,
            color_scheme=scheme,
            permissions=["clipboard-read", "clipboard-write"],
            **options,
        )
        self.context.set_default_timeout(60_000)
        self.context.add_init_script(path=WATCHER)
        self.page = self.context.new_page()
        self.errors, self.requests = [], []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._heard)
        self.page.on("request", lambda request: self.requests.append(request.url))

    def _heard(self, message):
        # On a deep link Streamlit looks for its server under the page's own address first.
        if message.type == "error" and "/_stcore/" not in message.location["url"]:
            self.errors.append(message.text)

    def open(self, address=""):
        self.page.goto(address if "://" in address else f"{self.base_url}/{address}")
        self.page.locator(".st-key-page").wait_for(state="attached", timeout=COMPILING_MS)
        return self.settle()

    def visit(self, address):
        """Follow a link within the session, as Back does. It is much quicker than `open`."""
        self.page.evaluate("(url) => watcher.visit(url)", f"{self.base_url}/{address}")
        return self.settle()

    def settle(self):
        """Wait until what the last action set off has ended."""
        self.page.evaluate("(limit) => watcher.settled(limit)", COMPILING_MS)
        exceptions = self.page.get_by_test_id("stException").all_inner_texts()
        assert not exceptions, exceptions
        return self

    def until(self, condition, argument=None):
        """Wait for a JavaScript function to return something true."""
        self.page.wait_for_function(condition, arg=argument)
        return self

    def play(self, frames=1):
        """Press Play, and wait until the player has moved on. It may still be playing."""
        start = self.frame
        self.player.get_by_role("button", name="Play", exact=True).click()
        moved = "([node, start, by]) => Math.abs(node.dataset.frame - start) >= by"
        return self.until(moved, [self.player.element_handle(), start, frames])

    def back(self):
        self.page.evaluate("() => watcher.travel(-1)")
        return self.settle()

    def forward(self):
        self.page.evaluate("() => watcher.travel(1)")
        return self.settle()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).first.click()
        return self.settle()

    def pick(self, name):
        """Choose in a segmented control."""
        self.page.get_by_test_id("stButtonGroup").get_by_text(name, exact=True).first.click()
        return self.settle()

    def choose(self, label, option):
        """Choose in a select box."""
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.type(option)
        return self.click(option, "option")

    def menu_link(self, section, address):
        """Open a section of the navigation, and find a page in it."""
        self.page.get_by_test_id("stTopNavSection").filter(has_text=section).click()
        return self.page.get_by_test_id("stTopNavPopover").locator(f'a[href$="/{address}"]')

    def go(self, section, title):
        """Follow the navigation at the top."""
        self.page.get_by_test_id("stTopNavSection").filter(has_text=section).click()
        self.page.get_by_role("menuitem", name=re.compile(title)).click()
        return self.settle()

    def upload(self, name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        with self.page.expect_response(lambda response: response.request.method == "PUT"):
            self.page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(file)
        return self.settle()

    def download(self, name):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).first.click()
        return Path(started.value.path()).read_bytes()

    def scrub(self, frame):
        self.player.locator(".sl-scrubber input").fill(str(frame))
        return self.settle()

    def drag(self, handle, right, down):
        box = self.page.locator(f"#sl-handle-{handle}").first.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + right, y + down, steps=4)
        self.page.mouse.up()
        return self.settle()

    @property
    def player(self):
        return self.page.locator(".sl-player").first

    @property
    def frame(self):
        return int(self.player.get_attribute("data-frame"))

    @property
    def readout(self):
        return self.player.locator(".sl-readout").inner_text()

    @property
    def marks(self):
        """The moving marks as drawn now, for comparing pictures."""
        return self.player.locator(".sl-marks > g > *").evaluate_all(
            "(nodes) => nodes.map((node) => node.getAttribute('d') ?? node.textContent)"
        )

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text().replace("\u2060", "")

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))
