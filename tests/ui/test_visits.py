from types import SimpleNamespace

import pytest
import streamlit as st

from shrinklab.ui import visits


@pytest.mark.parametrize(
    ("url", "closed", "seconds"),
    [
        ("http://localhost:8501/path", False, 7200),
        ("http://[::1]:8501/", False, 7200),
        ("https://example.org/shrinklab/path", False, 120),
        ("http://localhost:8501/path", True, 5),
    ],
)
def test_how_long_a_session_outlives_its_connection(monkeypatch, url, closed, seconds):
    monkeypatch.setattr(st, "context", SimpleNamespace(url=url, headers={}))
    monkeypatch.setattr(st, "session_state", {})
    monkeypatch.setattr(st, "get_option", {"server.disconnectedSessionTTL": 7200}.get)
    visit = visits.current()
    visit.closed = closed
    assert visit.patience == pytest.approx(seconds, abs=2)
