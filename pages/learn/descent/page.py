"""The controls and text of /descent."""

import streamlit as st

from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Analysis
from shrinklab.pages.learn.descent.view import (
    ORDERS,
    RIVALS,
    SOURCES,
    STARTS,
    STEPS,
    View,
    lesson,
    pair,
    picture,
)
from shrinklab.ui import layout, links, state, widgets
from shrinklab.ui.player import player

LEAD = "Hold every coefficient but one, give that one its best value, and move on."
TERMS = (
    "A **sweep** is as many updates as there are features. In the **check**, a feature's *pull* is "
    "its mean product with the residual, less λ₂βⱼ. At the optimum a non-zero coefficient pulls "
    "with exactly λ₁, in its own direction, and a zero with no more than that. Far from 0 that "
    "axis is logarithmic."
)
CORRELATIONS = [-0.999, -0.99, -0.9, -0.8, -0.5, 0.0, 0.5, 0.8, 0.9, 0.99, 0.999]
EXPERIMENTS: widgets.Experiments = {
    "One update, slowly": {View.step: "part"},
    "The staircase": {View.on: "toy"},
    "Greedy against cyclic": {View.step: "sweep", View.race: "greedy", View.at: 1e7},
    "A narrow valley": {
        Spec.penalty: Penalty.LASSO,  # λ₂ would widen it
        View.on: "toy",
        View.corr: 0.99,
        View.race: "reversed",
        View.at: 60,
    },
}


def show() -> None:
    view, analysis = links.read(View), state.current_analysis()
    layout.heading("Coordinate descent", LEAD)
    with layout.controls():
        _controls(view, analysis)
    widgets.experiments(EXPERIMENTS)
    player(picture(view, analysis))
    if lesson(view, analysis).thinned:
        st.button("Show every step here", on_click=_focus_here, icon=":material/zoom_in:")
    st.markdown(TERMS)
    layout.mathematics(__file__)


def _controls(view: View, analysis: Analysis) -> None:
    """The row holds what matters most for the chosen problem; the rest is in a popover."""
    widgets.segments(View.on, "Run on", SOURCES, after=_rewind)
    widgets.segments(View.step, "Step by", STEPS, after=_focus_here)
    if view.on == "all":
        _race()
    elif view.on == "toy":
        widgets.steps(View.corr, "Correlation", CORRELATIONS)
        widgets.steps(View.toy_lam, "Strength λ", [0.0, 0.1, 0.3, 0.6, 1.0, 1.5, 2.0, 3.0, 10.0])
    elif shown := pair(view, analysis):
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


def _rewind() -> None:
    links.apply({View.at: None, View.focus: 0})
