"""The controls and text of /descent."""

import streamlit as st

from shrinklab.pages.course import page as course
from shrinklab.pages.learn.descent.guide import EXPERIMENTS
from shrinklab.pages.learn.descent.view import (
    ORDERS,
    RIVALS,
    SOURCES,
    STARTS,
    STEPS,
    View,
    lesson,
    pair,
)
from shrinklab.ui import links, state, widgets

LEAD = "Hold every coefficient but one, give that one its best value, and move on."
TERMS = (
    "A **sweep** is as many updates as there are features. In the **check**, a feature's *pull* is "
    "its mean product with the residual, less λ₂βⱼ. At the optimum a non-zero coefficient pulls "
    "with exactly λ₁, in its own direction, and a zero with no more than that. Far from 0 that "
    "axis is logarithmic."
)

arrive = course.arrive


def show() -> None:
    course.lesson("Coordinate descent", LEAD, _controls, EXPERIMENTS, _below)


def _controls() -> None:
    """The row holds what matters most for the chosen problem; the rest is in a popover."""
    view = links.read(View)
    widgets.segments(View.on, "Run on", SOURCES, after=_rewind)
    widgets.segments(View.step, "Step by", STEPS, after=_focus_here)
    if view.on == "all":
        _race()
    elif view.on == "pair":
        analysis = state.current_analysis()
        if shown := pair(view, analysis):
            widgets.two_features(View.x, View.y, analysis.study.design.names, shown)
        else:
            st.caption("These data have only one feature.")
    with st.popover("More"):
        if view.on != "all":
            _race()
        widgets.segments(
            View.start, "Start", STARTS, help="Warm: from the fit at a λ one tenth larger."
        )
        widgets.steps(View.sweeps, "Stop after this many sweeps", [1, 3, 10, 30, 100, 600, 10_000])


def _race() -> None:
    widgets.select(View.order, "Order", ORDERS)
    widgets.select(View.race, "Race against", RIVALS)


def _focus_here() -> None:
    links.put(View.focus, int(links.get(View.at) or 0))


def _below() -> None:
    view = links.read(View)
    if view.step != "part" and lesson(view, state.current_analysis()).thinned:
        st.button("Show every step here", on_click=_focus_here, icon=":material/zoom_in:")
    st.markdown(TERMS)


def _rewind() -> None:
    links.apply({View.at: None, View.focus: 0})
