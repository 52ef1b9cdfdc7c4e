"""Drives an ordinary Firefox over WebDriver BiDi. Playwright needs a build of its own."""

import json
import os
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.browser.driver import COMPILING_MS, LAPTOP, WATCHER, free_port, wait_for_port
from tests.programs import require

# Firefox calls no service of its own, and with no names resolved can reach loopback only.
PREFERENCES = {
    "app.normandy.enabled": False,
    "app.shield.optoutstudies.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "nimbus.rollouts.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


@contextmanager
def firefox(profile):
    program, port = require("firefox-esr", "firefox"), free_port()
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    options = ["--headless", "--no-remote", "--profile", profile, f"--remote-debugging-port={port}"]
    env = {**os.environ, "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}  # Or the last preference is ignored.
    process = subprocess.Popen([program, *options, "about:blank"], env=env)
    try:
        wait_for_port(port, process)
        with connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as socket:
            yield Tab(socket)
    finally:
        process.terminate()
        process.wait()


class Tab:
    def __init__(self, socket):
        self._socket, self._numbers, self.errors = socket, count(), []
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        watcher = f"() => {{ {WATCHER.read_text('utf-8')} }}"
        self._call("script.addPreloadScript", functionDeclaration=watcher)
        self._id = self._call("browsingContext.create", type="tab")["context"]
        self._call("browsingContext.setViewport", context=self._id, viewport=LAPTOP)

    def _call(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv(COMPILING_MS / 1000))).get("id") != number:
            if answer["params"].get("type") == "javascript":
                self.errors.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    def _evaluate(self, expression):
        target = {"context": self._id}
        done = self._call(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert done["type"] == "success", done["exceptionDetails"]["text"]
        return done["result"]

    def read(self, selector, attribute="innerText"):
        value = f"JSON.stringify(document.querySelector({selector!r}).{attribute})"
        return json.loads(self._evaluate(value)["value"])

    def settle(self):
        self._evaluate(f"watcher.settled({COMPILING_MS})")
        return self

    def open(self, url):
        self._call("browsingContext.navigate", context=self._id, url=url, wait="complete")
        return self.settle()

    def drag(self, selector, right=0, down=0):
        """With no distance, a click."""
        box = self.read(selector, "getBoundingClientRect()")
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        actions = [
            {"type": "pointerMove", "x": x, "y": y},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerMove", "x": x + right, "y": y + down, "duration": 100},
            {"type": "pointerUp", "button": 0},
        ]
        mouse = {"type": "pointer", "id": "mouse", "actions": actions}
        self._call("input.performActions", context=self._id, actions=[mouse])
        return self.settle()

    def upload(self, path):
        field = {"sharedId": self._evaluate("document.querySelector('[type=file]')")["sharedId"]}
        self._call("input.setFiles", context=self._id, element=field, files=[str(path)])
        return self.settle()
