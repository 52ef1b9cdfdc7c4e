"""The frame around every page: settings from the URL, sidebar, notices, progress, sharing."""

from types import ModuleType

import streamlit as st

from shrinklab.analysis.cache import MEGABYTE, Store, kept_in
from shrinklab.analysis.source import UPLOAD, Source
from shrinklab.datasets import DataError
from shrinklab.figures.view import PageView
from shrinklab.solvers import InputError
from shrinklab.ui import history, links, share, state, tab, uploads
from shrinklab.ui.player import shown_scenes
from shrinklab.ui.sidebar import sidebar
from shrinklab.ui.text import plain
from shrinklab.ui.waiting import progress_shown

STORE_BYTES = 128 * MEGABYTE
_public = Store(STORE_BYTES)


def show(address: str, view: type[PageView], page: ModuleType, edits_model: bool) -> None:
    """`page` holds `show`, and may hold `arrive`."""
    history.open_page(address, view, edits_model, getattr(page, "arrive", None))
    shown_scenes().clear()
    tab.connect()
    # These always exist, so that the page's own elements never shift and remount.
    toolbar = st.container(key="toolbar", horizontal=True, gap="xsmall", width="content")
    notices = st.container(key="notices")

    guessed: dict[str, str] = {}
    with progress_shown(), st.container(key="page"):
        try:
            uploads.receive()
            with kept_in(_store()):
                if not st.context.is_embedded:
                    sidebar(links.current_view())
                if uploads.awaited():
                    uploads.ask_for_file()
                else:
                    if links.get(Source.data) == UPLOAD:
                        guessed = getattr(state, "spelled_out", dict)()
                    page.show()
        except (DataError, InputError) as error:
            st.error(plain(str(error)))

    with notices:
        uploads.show_refusal()
        if said := links.session().notices:
            st.warning(plain(" ".join(said)))
    history.close_page(guessed, checked=not uploads.awaited())
    if not st.context.is_embedded:
        with toolbar:
            share.toolbar()


def _store() -> Store:
    """While an upload is the current data, results stay in the session and end with it."""
    if links.get(Source.data) != UPLOAD:
        return _public
    private: Store = st.session_state.setdefault("private_results", Store(STORE_BYTES))
    return private
