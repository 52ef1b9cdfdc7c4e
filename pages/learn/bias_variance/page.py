"""The controls and text of /bias-variance."""

from functools import partial

import streamlit as st

from shrinklab.pages.course import page as course
from shrinklab.pages.learn.bias_variance.guide import EXPERIMENTS
from shrinklab.pages.learn.bias_variance.view import ALONG_LAM, VIEWS, View
from shrinklab.ui import links, widgets

LEADS = {
    "tradeoff": "A penalty buys less variance with some bias. We know the truth, so we can count.",
    "selections": "Predicting well and finding the true features are different aims.",
    "density": "Lasso bets that few features matter. Ridge bets that many do.",
    "width": "Least squares blows up as p nears n.",
}

arrive = course.arrive


def show() -> None:
    course.lesson("Bias and variance", LEADS[links.get(View.view)], _controls, EXPERIMENTS)


def _controls() -> None:
    shown = widgets.segments(View.view, "View", VIEWS, after=partial(links.put, View.at, None))
    with st.popover("More"):
        widgets.slider(View.p, "Features p", disabled=shown == "width")
        widgets.slider(View.nonzero, "True features (at most p)")
        widgets.slider(View.corr, "Correlation of neighbours", step=0.05)
        widgets.number(View.seed, "Seed")
        if shown not in ALONG_LAM:
            widgets.slider(View.n, "Rows n")
            widgets.slider(View.noise, "Noise σ", step=0.5, format="%g")
