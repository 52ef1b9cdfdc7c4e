"""The frame around every page: settings from the URL, sidebar, notices, progress, sharing."""

from collections.abc import Callable

import streamlit as st

from shrinklab.analysis.cache import MEGABYTE, Store, kept_in
from shrinklab.analysis.source import UPLOAD, Source
from shrinklab.datasets import DataError
from shrinklab.figures.view import PageView
from shrinklab.solvers import InputError
from shrinklab.ui import links, share, state, uploads
from shrinklab.ui.player import shown_scenes
from shrinklab.ui.sidebar import sidebar
from shrinklab.ui.text import plain
from shrinklab.ui.waiting import progress_shown

STORE_BYTES = 128 * MEGABYTE
_public = Store(STORE_BYTES)


def show(address: str, view: type[PageView], page: Callable[[], None], edits_model: bool) -> None:
    links.open_page(address, view, edits_model)
    guessed: dict[str, str] = {}
    shown_scenes().clear()
    embedded = st.context.is_embedded
    # These always exist, so that the page's own elements never shift and remount.
    toolbar = st.container(key="toolbar", horizontal=True, gap="xsmall", width="content")
    notices = st.container(key="notices")

    with progress_shown(), st.container(key="page"):
        try:
            uploads.receive()
            with kept_in(_store()):
                if not embedded:
                    sidebar(links.current_view())
                if uploads.awaited():
                    uploads.ask_for_file()
                else:
                    if links.get(Source.data) == UPLOAD:
                        guessed = getattr(state, "spelled_out", dict)()
                    page()
        except (DataError, InputError) as error:
            st.error(plain(str(error)))

    with notices:
        uploads.show_refusal()
        if said := links.session().notices:
            st.warning(plain(" ".join(said)))
    links.write_url(guessed)
    if not embedded:
        with toolbar:
            share.toolbar()


def _store() -> Store:
    """While an upload is the current data, results stay in the session and end with it."""
    if links.get(Source.data) != UPLOAD:
        return _public
    private: Store = st.session_state.setdefault("private_results", Store(STORE_BYTES))
    return private
