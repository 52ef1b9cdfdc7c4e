"""The controls and text of /grouping."""

from functools import partial

import streamlit as st

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Number
from shrinklab.pages.learn.grouping.division import named_groups
from shrinklab.pages.learn.grouping.marks import nearest_penalties
from shrinklab.pages.learn.grouping.twins import L1S
from shrinklab.pages.learn.grouping.view import VIEWS, View, picture
from shrinklab.ui import layout, links, state, widgets
from shrinklab.ui.player import player

LEADS = {
    "twins": "When features are nearly copies, the data fix their sum. The penalty splits it.",
    "cloud": "Draw new rows, and the lasso’s split between twins jumps about. λ₂ holds it still.",
    "corners": "Least squares, lasso, ridge and elastic net are four corners of one plane.",
    "groups": "To keep or drop a group as a whole, a penalty must be told the groups.",
    "data": "How each penalty divides the weight among your correlated features.",
}

CORRELATIONS = [0.2, 0.5, 0.6, 0.8, 0.9, 0.99, 0.9975, 0.999]
EXPERIMENTS: widgets.Experiments = {
    "Distant cousins": {View.corr: 0.8},
    "More λ₁, with λ₂": {View.l1: 3.0, View.l2: 5.0},
    "Only 20 rows": {View.n: 20},
    "Exact copies": {View.corr: 1.0},
}


def show() -> None:
    view, analysis = links.read(View), state.current_analysis()
    layout.heading("Grouping", LEADS[view.view])
    groups = list(cached(named_groups, analysis.study, view.threshold)) if view.uses_data else []
    with layout.controls():
        _controls(groups)
    widgets.experiments(EXPERIMENTS)
    if view.uses_data and not groups:
        st.info(
            f"No two features of these data correlate at {view.threshold:g} or more. "
            "Lower the threshold, or choose other data in the sidebar."
        )
    else:
        player(picture(view, analysis), gestures={"plane": _go_to})
    layout.mathematics(__file__)


def _controls(groups: list[str]) -> None:
    match widgets.segments(View.view, "View", VIEWS):
        case "twins":
            _twin_controls(View.n, (View.sweeps, "Sweeps before stopping"))
        case "cloud":
            _twin_controls(View.n)
        case "corners":
            _twin_controls(View.wide_n, (View.wide_p, "Features p"))
        case "groups":
            widgets.steps(View.group_corr, "Correlation in a group", [0.0, *CORRELATIONS])
            widgets.steps(View.group_l2, "nλ₂ of the elastic net", [1.0, 5.0, 20.0, 100.0, 1000.0])
            _popover((View.group_size, "Features in a group"), (View.n, "Rows n"))
        case "data":
            least = [0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999]
            widgets.steps(
                View.threshold,
                "Every pair has |r| ≥",
                least,
                after=partial(links.put, View.group, None),
            )
            if groups:
                widgets.column(View.group, "Follow the group of", groups, groups[0])


def _twin_controls(rows: Number[int], *more: tuple[Number[int], str]) -> None:
    widgets.steps(View.corr, "Correlation", [-0.999, -0.9, *CORRELATIONS, 1.0])
    widgets.steps(View.l1, "nλ₁", L1S.tolist())
    _popover((View.size, "Twins in the group"), (rows, "Rows n"), *more)


def _popover(*sliders: tuple[Number[int], str]) -> None:
    with st.popover("More"):
        for key, label in sliders:
            widgets.slider(key, label)
        widgets.number(View.seed, "Sample number")


def _go_to(point: tuple[float, float]) -> None:
    """Take the penalties from a click on the plane."""
    links.apply(dict(zip((View.l1, View.l2), nearest_penalties(point), strict=True)))
