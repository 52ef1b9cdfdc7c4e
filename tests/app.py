"""Runs the app's pages in this process, with Streamlit's AppTest and no browser."""

import html
import json
import re
from itertools import chain, repeat
from unittest.mock import patch
from urllib.parse import parse_qsl, urlencode

from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash


class App:
    """One visitor's session. `test` is the AppTest, for whatever the methods here lack."""

    def __init__(self, address=""):
        self.test = AppTest.from_string(
            "from shrinklab.app import main\nmain()", default_timeout=300
        )
        self.open(address)

    def open(self, address):
        """With a query, follow that link in this session. Without one, use the menu."""
        return self._visit(address, by_history="?" in address)

    def back(self, address):
        """Return to an entry of the history."""
        return self._visit(address, by_history=True)

    def _visit(self, address, by_history):
        page, _, query = address.removeprefix("/").partition("?")
        # AppTest.switch_page knows only pages that are scripts.
        self.test._page_hash = calc_hash(page or "home")
        self.test.query_params = dict(parse_qsl(query))
        with patch(
            "shrinklab.ui.history.went_back", side_effect=chain([by_history], repeat(False))
        ):
            return self.run()

    def run(self):
        self.test.run()
        assert not self.test.exception, [(e.message, e.stack_trace) for e in self.test.exception]
        self.test._page_hash = calc_hash(self.page)
        return self

    def click(self, label):
        next(button for button in self.test.button if button.label == label).click()
        return self.run()

    def choose(self, label, value):
        """Set any widget, by its label."""
        next(w for w in self.test if getattr(w, "label", None) == label).set_value(value)
        return self.run()

    def upload(self, name, content, key="uploader-sidebar"):
        self.test.file_uploader(key=key).set_value((name, content, "application/octet-stream"))
        return self.run()

    @property
    def query(self):
        """The link that Share gives."""
        return self.test.session_state["settings"].query

    @property
    def page(self):
        return self.test.session_state["settings"].page

    @property
    def link(self):
        return f"/{self.page}?{urlencode(self.query)}"

    @property
    def shown(self):
        return self.test.session_state["shown_scenes"]

    @property
    def readout(self):
        """What the page's pictures say at their current frames."""
        texts = []
        for shown in self.shown:
            readout = json.loads(shown.scene.json)["readout"]
            frame = shown.frame if "frames" in readout else 0
            texts.append(
                readout["rows"][readout["index"][frame] if readout.get("index") else frame]
            )
        return html.unescape(re.sub("<[^>]*>", "", re.sub("<br>", " ", " ".join(texts))))

    @property
    def text(self):
        return _plain(self.test.main, "title markdown caption code error warning info success")

    @property
    def alerts(self):
        return _plain(self.test, "error warning")


def _plain(block, kinds):
    texts = [e.value for e in block if e.type in kinds.split() and "<style>" not in e.value]
    return re.sub(r"\\(.)", r"\1", "\n".join(texts)).replace("\u2060", "")
