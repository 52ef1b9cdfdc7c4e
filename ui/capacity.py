"""The server's budget and stores, as a visitor's page meets them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import streamlit as st

from shrinklab.analysis import memory, progress
from shrinklab.analysis.admission import guarded_by
from shrinklab.analysis.budget import Budget, Run, Unapproved
from shrinklab.analysis.cache import MEGABYTE, Store, kept_in
from shrinklab.analysis.source import UPLOAD, Source
from shrinklab.ui import links, visits
from shrinklab.ui.text import plain

BUDGET = Budget(
    int(os.environ.get("SHRINKLAB_MEMORY_MB") or 0) * MEGABYTE or memory.default_limit()
)
STORE_BYTES = min(128 * MEGABYTE, BUDGET.limit // 16)
_public = Store(STORE_BYTES, shared=True)


@contextmanager
def within_budget() -> Iterator[None]:
    run = Run(BUDGET, visits.current().pins, approved=links.session().approved)
    with guarded_by(run), progress.also_reported_to(run.progressed):
        yield
    BUDGET.relieve()


@contextmanager
def results_kept() -> Iterator[None]:
    """While an upload is the current data, results stay in the session and end with it."""
    store = _public
    if links.get(Source.data) == UPLOAD:
        store = st.session_state.setdefault("private_results", Store(STORE_BYTES))
    # A look at an example leaves the visitor's own fit pinned.
    pins = visits.current().pins if links.current_view().uses_data else None
    with pins.renewed() if pins else nullcontext(), kept_in(store, pins):
        yield


def ask_to_start(work: Unapproved) -> None:
    def approve() -> None:
        links.session().approved = True

    with st.container(key="approval"):
        st.info(
            plain(
                f"{work.label} will take {_duration(work.seconds)}, so a link alone does not "
                "start it. Changing a setting stops it at any time."
            ),
            icon=":material/schedule:",
        )
        st.button("Start", type="primary", on_click=approve)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"about {max(10, 10 * round(seconds / 10))} seconds"
    if seconds < 90 * 60:
        return f"about {seconds / 60:.0f} minutes"
    return f"about {seconds / 3600:,.0f} hours"
