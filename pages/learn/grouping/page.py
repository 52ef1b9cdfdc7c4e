"""The controls and text of /grouping."""

from functools import partial

import streamlit as st

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Number
from shrinklab.datasets.wording import number
from shrinklab.pages.course import page as course
from shrinklab.pages.learn.grouping.division import named_groups
from shrinklab.pages.learn.grouping.guide import EXPERIMENTS
from shrinklab.pages.learn.grouping.view import OPENING_L2, VIEWS, View
from shrinklab.ui import links, state, widgets

LEADS = {
    "twins": "When features are nearly copies, the data fix their sum. The penalty splits it.",
    "cloud": "Draw new rows, and the lasso’s split between twins jumps about. λ₂ holds it still.",
    "corners": "Least squares, lasso, ridge and elastic net are four corners of one plane.",
    "groups": "To keep or drop a group as a whole, a penalty must be told the groups.",
    "data": "How each penalty divides the weight among your correlated features.",
}
_SIZE = View.size, "Twins in the group"

arrive = course.arrive


def show() -> None:
    course.lesson("Grouping", LEADS[links.get(View.view)], _controls, EXPERIMENTS, _below)


def _controls() -> None:
    match widgets.segments(View.view, "View", VIEWS):
        case "twins":
            _popover(_SIZE, (View.n, "Rows n"), (View.sweeps, "Sweeps before stopping"))
        case "cloud":
            _popover(_SIZE, (View.n, "Rows n"))
        case "corners":
            _popover(_SIZE, (View.wide_n, "Rows n"), (View.wide_p, "Features p"))
        case "groups":
            _popover((View.group_size, "Features in a group"), (View.n, "Rows n"))
        case "data":
            least = [0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999]
            forget = partial(links.put, View.group, None)
            threshold = widgets.steps(View.threshold, "Least correlation", least, after=forget)
            if groups := list(cached(named_groups, state.current_analysis().study, threshold)):
                widgets.column(View.group, "Follow the group of", groups, groups[0])


def _popover(*sliders: tuple[Number[int], str]) -> None:
    with st.popover("More"):
        for key, label in sliders:
            widgets.slider(key, label)
        widgets.number(View.seed, "Sample number")


def _below() -> None:
    view = links.read(View)
    if view.view in OPENING_L2:
        st.caption(
            f"Many textbooks, and this page’s link, multiply both by the n = {view.twins.rows} "
            f"rows: nλ₁ = {number(view.l1)} and nλ₂ = {number(view.shown_l2)}."
        )
