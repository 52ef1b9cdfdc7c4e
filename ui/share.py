"""The two ways to pass a view on: a link, and a file."""

from functools import partial
from pathlib import Path

import streamlit as st

from shrinklab.analysis.source import UPLOAD, Source
from shrinklab.figures.standalone import html_page
from shrinklab.ui import links
from shrinklab.ui.player import shown_scenes
from shrinklab.ui.tab import ADDRESS_JS

_JS = ADDRESS_JS + Path(__file__).with_suffix(".js").read_text("utf-8")
_HTML = """
<button class="sl-share" popovertarget="sl-share-box">Share</button>
<div id="sl-share-box" popover>
  <label><span class="status" role="status">Link</span><input class="link" readonly></label>
  <p class="reveals"></p>
  <label>To embed the picture and its controls<input class="embed" readonly></label>
</div>
"""
_ON_UPLOAD = (
    "The link holds your settings, the names of columns and sheets that they mention, and a "
    "fingerprint of your file, but no rows. Whoever opens it is asked for the same file."
)
_ON_PUBLIC_DATA = "It opens this view, at this frame, for anyone who can reach this server."


def toolbar() -> None:
    if scenes := list(shown_scenes()):
        st.download_button(
            "Save",
            partial(html_page, scenes[0].scene.title, scenes),
            f"shrinklab-{links.session().page}.html",
            "text/html",
            key="save",
            on_click="ignore",
            icon=":material/download:",
            help="One HTML file that plays offline. It holds every number in these pictures.",
        )
    on_upload = links.get(Source.data) == UPLOAD
    query = links.encoded(links.session().query or {})
    data = {"query": query, "reveals": _ON_UPLOAD if on_upload else _ON_PUBLIC_DATA}
    component = st.components.v2.component(
        "shrinklab_share", html=_HTML, js=_JS, isolate_styles=False
    )
    component(key="share", data=data, width="content")
