"""The browser tab: its history and menu, and its return after a lost connection."""

import secrets
from pathlib import Path

import streamlit as st

from shrinklab.ui import links

ENDED = (
    "The connection was lost for so long that the server ended your session and deleted any "
    "upload. Your settings are as you left them."
)
ADDRESS_JS = Path(__file__).with_name("address.js").read_text("utf-8")
_JS = ADDRESS_JS + Path(__file__).with_suffix(".js").read_text("utf-8")
_HTML = """
<p class="sl-open-app">A file cannot be uploaded inside another site’s page.
<a target="_blank">Open this view in Shrinklab</a></p>
"""


def connect() -> None:
    """The tab keeps a copy of the shared settings, and hands it back if the session has ended."""
    session = links.session()
    name = st.session_state.setdefault("session_name", secrets.token_hex(8))
    shared = {key: text for (page, key), text in session.texts.items() if not page}
    data = {
        "embedded": st.context.is_embedded,
        "query": links.encoded(links.current_query()),
        "session": {"name": name, "settings": shared},
    }
    component = st.components.v2.component(
        "shrinklab_tab", html=_HTML, js=_JS, isolate_styles=False
    )
    match component(key="tab", data=data, on_resumed_change=lambda: None).get("resumed"):
        case {"name": earlier, "settings": dict(settings)} if earlier != name:
            for key, text in settings.items():
                session.store(("", key), str(text))
            session.notices.append(ENDED)
