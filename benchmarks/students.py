"""A visitor without a browser, who speaks Streamlit's websocket protocol to a loopback port."""

import time
from dataclasses import dataclass
from urllib.parse import urljoin

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import ClientConnection, connect

PATIENCE_SECONDS = 600
_GOING_AWAY = 1001


@dataclass(frozen=True)
class Answer:
    seconds: float
    content: bytes
    errors: list[str]
    alerts: list[str]
    buttons: dict[str, str]
    """Each button's id, by its label."""


class Student:
    def __init__(self, port: int) -> None:
        self._url = f"http://127.0.0.1:{port}"
        self._socket: ClientConnection = connect(
            f"ws://127.0.0.1:{port}/_stcore/stream", max_size=None, proxy=None, ping_interval=None
        )
        self._file: list[WidgetState] = []
        self._session = self._uploader = ""
        self.query = ""
        """What the address bar would show."""

    def ask(self, page: str, query: str, press: str = "") -> None:
        """Go to an address within this session, as Back does; or press the button of that id."""
        message = BackMsg()
        rerun = message.rerun_script
        rerun.page_name, rerun.is_history_navigation = page, not press
        rerun.query_string = self.query = query
        rerun.widget_states.widgets.extend(self._file)
        if press:
            rerun.widget_states.widgets.add(id=press, trigger_value=True)
        self._socket.send(message.SerializeToString())

    def visit(self, page: str, query: str = "", press: str = "") -> Answer:
        start = time.perf_counter()
        self.ask(page, query, press)
        messages = []
        while (message := self._receive()).WhichOneof("type") != "script_finished":
            messages.append(message)
        seconds = time.perf_counter() - start
        elements = [message.delta.new_element for message in messages]
        return Answer(
            seconds,
            b"".join(message.SerializeToString() for message in messages),
            [e.exception.message for e in elements if e.HasField("exception")],
            [e.alert.body.replace("\\", "") for e in elements if e.HasField("alert")],
            {e.button.label: e.button.id for e in elements if e.HasField("button")},
        )

    def upload(self, name: str, content: bytes) -> None:
        """Put a file in the uploader last shown; the next visit reads it."""
        request = BackMsg()
        request.file_urls_request.session_id = self._session
        request.file_urls_request.file_names.append(name)
        self._socket.send(request.SerializeToString())
        while not (message := self._receive()).HasField("file_urls_response"):
            pass
        urls = message.file_urls_response.file_urls[0]
        with requests.Session() as web:
            web.trust_env = False
            web.get(f"{self._url}/_stcore/health", timeout=PATIENCE_SECONDS)
            web.put(
                urljoin(self._url, urls.upload_url),
                files={"file": (name, content)},
                headers={"X-Xsrftoken": web.cookies["_streamlit_xsrf"] or ""},
                timeout=PATIENCE_SECONDS,
            ).raise_for_status()
        self._file = [WidgetState(id=self._uploader)]
        files = self._file[0].file_uploader_state_value.uploaded_file_info
        files.add(name=name, size=len(content), file_id=urls.file_id)

    def leave(self) -> None:
        """Close the tab."""
        self._socket.close(_GOING_AWAY)

    def _receive(self) -> ForwardMsg:
        message: ForwardMsg = ForwardMsg.FromString(
            self._socket.recv(PATIENCE_SECONDS, decode=False)
        )
        self._session = message.new_session.initialize.session_id or self._session
        self._uploader = message.delta.new_element.file_uploader.id or self._uploader
        if message.HasField("page_info_changed"):
            self.query = message.page_info_changed.query_string
        return message
