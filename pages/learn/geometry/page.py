"""The controls and text of /geometry."""

import streamlit as st

from shrinklab.analysis.lessons.fitted import SOURCES
from shrinklab.analysis.spec import Spec
from shrinklab.pages.course import page as course
from shrinklab.pages.learn.geometry.guide import EXPERIMENTS
from shrinklab.pages.learn.geometry.view import VIEWS, View, clearer_lam, features
from shrinklab.ui import links, state, widgets

LEADS = {
    "constraint": "The fit is where an ellipse of equal loss first touches the allowed shape.",
    "objective": "Add the penalty to the loss, and the same fit is simply the lowest point.",
    "surface": "An L1 penalty creases the bowl along the axes, and a crease can hold the fit.",
}

arrive = course.arrive


def show() -> None:
    course.lesson(
        "Why the diamond gives zeros", LEADS[links.get(View.view)], _controls, EXPERIMENTS
    )


def _controls() -> None:
    view = links.read(View)
    widgets.segments(View.on, "Show", SOURCES)
    widgets.segments(View.view, "View", VIEWS)
    if view.uses_data:
        analysis = state.current_analysis()
        study = analysis.study
        if lam := clearer_lam(view, analysis):
            links.apply({Spec.lam: lam, View.any_lam: True})
            st.rerun()  # The sidebar has been drawn with the old λ.
        widgets.two_features(View.x, View.y, study.design.names, features(view, study))
    if view.view == "constraint":
        widgets.toggle(View.regions, "Zero regions")
    widgets.toggle(View.compare, "Side by side")
