"""The frame around every page: settings from the URL, sidebar, notices, progress, sharing."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

import streamlit as st

from shrinklab.analysis.budget import Unapproved
from shrinklab.analysis.outcome_choice import OutcomeQuestion
from shrinklab.analysis.source import UPLOAD, Source
from shrinklab.analysis.stages import Stages, staged
from shrinklab.datasets import DataError, OpenQuestion
from shrinklab.figures.view import PageView
from shrinklab.solvers import InputError
from shrinklab.ui import (
    capacity,
    findings,
    history,
    links,
    outcome,
    share,
    state,
    tab,
    uploads,
    visits,
)
from shrinklab.ui.player import shown_scenes
from shrinklab.ui.sidebar import sidebar
from shrinklab.ui.text import plain
from shrinklab.ui.waiting import progress_shown


def show(address: str, view: type[PageView], page: ModuleType, edits_model: bool) -> None:
    """`page` holds `show`, and may hold `arrive`."""
    history.open_page(address, view, edits_model, getattr(page, "arrive", None))
    shown_scenes().clear()
    tab.connect()
    # These always exist, so that the page's own elements never shift and remount.
    toolbar = st.container(key="toolbar", horizontal=True, gap="xsmall", width="content")
    notices = st.container(key="notices")

    extras, stages = share.Extras(), Stages(st.session_state.setdefault("stages", {}))
    with progress_shown(), st.container(key="page"), _obstacles_shown(), capacity.within_budget():
        uploads.receive()
        with capacity.results_kept(), _with_sidebar(), staged(stages):
            _draw(page, extras)

    with notices:
        _show_notices()
    history.close_page(extras.guessed, checked=not uploads.awaited())
    if not st.context.is_embedded:
        with toolbar:
            share.toolbar(extras)
    if stages.goes_on:
        st.rerun()


def _draw(page: ModuleType, extras: share.Extras) -> None:
    if uploads.awaited():
        uploads.ask_for_file()
        return
    if links.get(Source.data) == UPLOAD:  # Before the page, which may fail and still has a link.
        extras.guessed = state.spelled_out()
    uploads.check_orientation()
    page.show()
    view = links.current_view()
    if shown_scenes() and view.uses_data and view.uses_lam:
        extras.heading = findings.saved_heading()


@contextmanager
def _obstacles_shown() -> Iterator[None]:
    """Say what kept the page from being drawn, and offer the way on where there is one."""
    try:
        yield
    except OpenQuestion as doubt:
        uploads.ask(doubt.questions)
    except OutcomeQuestion as question:
        outcome.ask(question)
    except (DataError, InputError) as error:
        st.error(plain(str(error)))
    except Unapproved as work:
        capacity.ask_to_start(work)


@contextmanager
def _with_sidebar() -> Iterator[None]:
    """The picture goes first if the browser has this sidebar already, since it is slow to draw."""
    view = links.current_view()
    shape = (links.session().page, links.get(Source.data), view.has_sidebar, view.uses_data)
    if st.context.is_embedded:
        yield
    elif st.session_state.get("sidebar_shape") == shape:
        try:
            yield
        finally:
            sidebar(links.current_view())
    else:
        sidebar(view)
        st.session_state["sidebar_shape"] = shape
        yield


def _show_notices() -> None:
    visit = visits.current()
    if visit.refusal:
        st.error(plain(visit.refusal))
        visit.refusal = ""
    uploads.show_refusal()
    if said := links.session().notices:
        st.warning(plain(" ".join(said)))
