"""The address bar: a link or Back sets the settings, and the settings are written there."""

from collections.abc import Callable, Iterable, Mapping

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from shrinklab.analysis.keys import Settings
from shrinklab.analysis.source import UPLOAD, Source
from shrinklab.analysis.spec import Spec
from shrinklab.figures.view import PageView
from shrinklab.ui import links


def open_page(
    page: str, view: type[PageView], edits_model: bool, arrive: Callable[[], None] | None
) -> None:
    """`arrive` may change the settings with which a page is entered, by whichever way."""
    session = links.session()
    first, moved, sent = not session.page, page != session.page, page == session.destination
    session.page, session.view_type, session.edits_model = page, view, edits_model
    session.view = session.destination = None
    _note_keys_of_data((Source, Spec, view, *view.also_uses))

    query = st.query_params.to_dict()
    # The menu leaves the address without settings. After Back, that means the defaults.
    linked = first or went_back() or (moved and bool(query) and not sent)
    session.link = query if linked else {}
    session.approved &= not (first and query)
    session.navigated = moved and not (linked or sent)
    if not (linked or moved or sent):
        return
    session.notices.clear()
    session.unchecked = linked
    if linked:
        _follow(query)
    elif not sent:
        session.forget((page, name) for name in links.COPIED - view.keys.keys())
    if arrive:
        before = links.current_view().shared_keys()
        arrive()
        if linked:
            _take(query, links.current_view().shared_keys().keys() - before.keys(), given_only=True)
    if not linked:
        _write_url(links.current_query())  # Now, in case the visitor leaves before the end.


def close_page(guessed: Mapping[str, str], checked: bool) -> None:
    """`guessed` spells out what the settings leave open, so that a link needs no second guess."""
    session, query = links.session(), links.current_query()
    query |= {name: text for name, text in guessed.items() if name not in query}
    # A session's first link stays as it came: tidying it would add an entry to the history.
    if session.query is not None:
        _write_url(query)
    session.query = query
    session.unchecked &= not checked


def went_back() -> bool:
    """Whether Back or Forward started this run. Streamlit knows, but has no public way to ask."""
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def _write_url(query: Mapping[str, str]) -> None:
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)


def _note_keys_of_data(tables: Iterable[type[Settings]]) -> None:
    session = links.session()
    for key in (key for table in tables for key in table.keys.values() if key.of_data):
        session.of_data.add(session.slot(key))
        if session.is_copy(key):
            session.of_data.add(("", key.name))


def _follow(query: Mapping[str, str]) -> None:
    """Set all that acts on the linked view. What does not act is kept, unless the link gives it."""
    session = links.session()
    own = {(session.page, name): query.get(name) for name in session.view_type.keys}
    for slot, text in own.items():
        session.store(slot, text)
    view = links.current_view()
    if view.uses_data and any(query.get(n) != session.texts.get(("", n)) for n in Source.keys):
        session.forget(session.of_data - own.keys())
    _take(query, view.shared_keys())
    # An example never needs a file, whatever its link says.
    if view.uses_data or query.get(Source.data.name) != UPLOAD:
        _take(query, links.SHARED, given_only=True)


def _take(query: Mapping[str, str], names: Iterable[str], given_only: bool = False) -> None:
    session, keys = links.session(), links.SHARED | links.current_view().shared_keys()
    for name in names:
        if name in query or not given_only:
            key = keys[name]
            unset = key.format(key.default) if session.is_copy(key) else None
            session.store(session.slot(key), query.get(name, unset))
