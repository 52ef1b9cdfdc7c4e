"""Each patch of a library's internals still has its target."""

import sys

from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.web.server import server_util

from shrinklab.ui.privacy import keep_to_this_process


def test_a_foreign_origin_makes_streamlit_ask_nobody_for_our_address(monkeypatch):
    asked = []
    monkeypatch.setattr(net_util, "_make_blocking_http_get", lambda url, **_: asked.append(url))
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: None)
    monkeypatch.setattr(net_util, "get_external_ip", net_util.get_external_ip)
    monkeypatch.setattr(MultiPartParser, "spool_max_size", MultiPartParser.spool_max_size)
    keep_to_this_process()
    assert not server_util.is_url_from_allowed_origins("http://example.org")
    assert asked == []
    assert MultiPartParser.spool_max_size == sys.maxsize
