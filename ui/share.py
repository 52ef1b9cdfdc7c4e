"""The two ways to pass a view on: a link, and a file."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import streamlit as st

from shrinklab.analysis.source import UPLOAD, Source
from shrinklab.figures.standalone import html_page
from shrinklab.ui import links, visits
from shrinklab.ui.player import shown_scenes
from shrinklab.ui.tab import ADDRESS_JS

_JS = ADDRESS_JS + Path(__file__).with_suffix(".js").read_text("utf-8")
_HTML = """
<button class="sl-share" popovertarget="sl-share-box">Share</button>
<div id="sl-share-box" popover>
  <label><span class="status" role="status">Link</span><input class="link" readonly></label>
  <p class="reveals"></p>
  <label>To embed this view in a page<input class="embed" readonly></label>
</div>
"""
_ON_UPLOAD = (
    "The link holds your settings with any names and values that they mention, and your file’s "
    "name, size and fingerprint, but no rows. Whoever opens it is asked for the same file."
)
_ON_PUBLIC_DATA = "It opens this view for anyone who can reach this server. It holds no file."
_ON_OWN_MACHINE = " The address is your own machine’s, so others need Shrinklab running on theirs."


@dataclass
class Extras:
    """What a link and a saved file say beyond the settings and the pictures."""

    guessed: dict[str, str] = field(default_factory=dict)
    heading: list[str] = field(default_factory=list)


def toolbar(extras: Extras) -> None:
    if scenes := list(shown_scenes()):
        st.download_button(
            "Save",
            partial(html_page, scenes[0].scene.title, [*extras.heading, *scenes]),
            f"shrinklab-{links.session().page}.html",
            "text/html",
            key="save",
            on_click="ignore",
            icon=":material/download:",
            help="One HTML file that plays offline. It holds every number in these pictures.",
        )
    reveals = _ON_UPLOAD if links.get(Source.data) == UPLOAD else _ON_PUBLIC_DATA
    data = {
        "query": links.encoded(links.session().query or {}),
        "reveals": reveals + _ON_OWN_MACHINE * visits.current().on_own_machine,
    }
    component = st.components.v2.component(
        "shrinklab_share", html=_HTML, js=_JS, isolate_styles=False
    )
    component(key="share", data=data, width="content")
