"""Runs the app's pages in this process, with Streamlit's AppTest and no browser."""

import html
import json
import re
from itertools import count
from unittest.mock import patch
from urllib.parse import parse_qsl, urlencode

from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

_clock = count(1)


class App:
    """One visitor's session. `test` is the AppTest, for whatever the methods here lack."""

    def __init__(self, address=""):
        self.test = AppTest.from_string(
            "from shrinklab.app import main\nmain()", default_timeout=300
        )
        self._downloads = {}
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
        once = iter([by_history])
        with patch("shrinklab.ui.history.went_back", lambda: next(once, False)):
            return self.run()

    def run(self, widget_states=None):
        add_deferred = MediaFileManager.add_deferred

        def keep(manager, make, *arguments, **options):
            name = add_deferred(manager, make, *arguments, **options)
            self._downloads[name] = make
            return name

        with patch.object(MediaFileManager, "add_deferred", keep):
            self.test.run() if widget_states is None else self.test._run(widget_states)
        assert not self.test.exception, [(e.message, e.stack_trace) for e in self.test.exception]
        return self

    def widget(self, label):
        found = [w for w in self.test if _unescaped(getattr(w, "label", "")) == label]
        assert found, f"Nothing is labelled {label!r}."
        return found[0]

    def click(self, label):
        next(button for button in self.test.button if _unescaped(button.label) == label).click()
        return self.run()

    def choose(self, label, value):
        """Set any widget, by its label. An option may be given by its value or by its text."""
        self.widget(label).set_value(value)
        return self.run()

    def pick(self, option):
        """Choose in a segmented control, by the option's text."""
        group = next(group for group in self.test.segmented_control if option in group.options)
        states = self.test._tree.get_widget_states()
        next(s for s in states.widgets if s.id == group.id).string_array_value.data[:] = [option]
        return self.run(states)

    def upload(self, name, content, key="uploader-sidebar"):
        uploader = next(w for w in self.test.file_uploader if w.key.startswith(key))
        file = name, content, "application/octet-stream"
        uploader.set_value([file] if uploader.proto.multiple_files else file)
        return self.run()

    def download(self, label):
        button = next(b for b in self.test.download_button if _unescaped(b.label) == label)
        content = self._downloads[button.proto.deferred_file_id]()
        return content.encode() if isinstance(content, str) else content

    def scrub(self, frame):
        """Release the main player's scrubber at this frame."""
        return self.gesture("", (float(self.scene.values[frame]), 0), "scrub")

    def step(self, frames=1):
        return self.scrub(self.frame + frames)

    def gesture(self, name, point, action="move", index=0):
        """Release a handle, or click, at this point of the main picture."""
        gesture = {"name": name, "action": action, "point": point, "index": index}
        return self.tell("player-main", gestures=[gesture])

    def slide(self, label, value):
        """Release one of the main player's own sliders."""
        (name,) = (s["name"] for s in self.player_data["sliders"] if s["label"] == label)
        return self.gesture(name, (value, 0), "slide")

    @property
    def player_data(self):
        """What the main player's JavaScript is given."""
        players = self.test.get("bidi_component")
        return next(json.loads(e.proto.json) for e in players if e.proto.id.endswith("player-main"))

    def tell(self, key, **messages):
        """Send what a component's JavaScript would."""
        (component,) = (e for e in self.test.get("bidi_component") if e.proto.id.endswith(key))
        state = {name: _timed(message) for name, message in messages.items()}
        states = self.test._tree.get_widget_states()
        states.widgets.add(id=component.proto.id, json_value=json.dumps(state))
        return self.run(states)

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
    def scene(self):
        return self.shown[0].scene

    @property
    def frame(self):
        return self.shown[0].frame

    @property
    def picture(self):
        """Equal for two sessions that show the same."""
        return [(shown.scene.id, shown.frame) for shown in self.shown]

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
    def drawn(self):
        """All of the main scene as one text, for finding titles, labels and notes."""
        return json.dumps(json.loads(self.scene.json), ensure_ascii=False)

    @property
    def text(self):
        return _plain(self.test.main, "title markdown caption code error warning info success")

    @property
    def everything(self):
        """All that the browser is sent, labels included."""
        return _unescaped(
            "".join(str(node.proto) for node in self.test if node is not self.test._tree)
        )

    @property
    def popovers(self):
        return _unescaped("\n".join(node.proto.popover.label for node in self.test.get("popover")))

    @property
    def table(self):
        return self.test.dataframe[0].value

    @property
    def alerts(self):
        return _plain(self.test, "error warning")


def _timed(message):
    if isinstance(message, list):
        return [_timed(part) for part in message]
    return {**message, "time": next(_clock)}


def _plain(block, kinds):
    texts = [e.value for e in block if e.type in kinds.split() and "<style>" not in e.value]
    return _unescaped("\n".join(texts))


def _unescaped(markdown):
    return re.sub(r"\\(.)", r"\1", markdown).replace("\u2060", "")
