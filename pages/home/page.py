"""The controls and text of /."""

import streamlit as st

from shrinklab.pages.course import page as course
from shrinklab.pages.course.order import LESSONS
from shrinklab.pages.course.steps import LessonView
from shrinklab.pages.home.view import PURPOSE, View, live, picture
from shrinklab.ui import layout, links, state
from shrinklab.ui.player import player


def arrive() -> None:
    """A link that names data or a model is about their path. The menu leads to the curve."""
    session = links.session()
    if session.link.keys() & links.SHARED.keys():
        links.put(View.view, "path")
    elif not session.link:
        links.start_over({})


def show() -> None:
    view, analysis = links.read(View), state.current_analysis()
    course.style()
    layout.heading("Shrinklab", PURPOSE)
    with st.container(horizontal=True, vertical_alignment="center", key="ways-in"):
        first = LESSONS[0].address, {LessonView.guide.name: "1"}
        st.button("Start lesson 1", type="primary", on_click=links.go, args=first)
        layout.page_link("data", "Fit my data", icon=":material/upload_file:")
    player(picture(view, analysis), live=live(view, analysis), autoplay=view == View())
