"""The controls and text of /bias-variance."""

from functools import partial

import streamlit as st

from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.spec import Spec
from shrinklab.pages.lab.bias_variance.view import VIEWS, View, picture
from shrinklab.ui import layout, links, state, widgets
from shrinklab.ui.player import player

LEADS = {
    "tradeoff": "A penalty buys less variance with some bias. We know the truth, so we can count.",
    "selections": "Predicting well and finding the true features are different aims.",
    "density": "Lasso bets that few features matter. Ridge bets that many do.",
    "width": "Least squares blows up as p nears n.",
}
EXPERIMENTS: widgets.Experiments = {
    "Ridge’s cloud": {Spec.penalty: Penalty.RIDGE},
    "Plenty of rows": {View.n: 100, View.p: 5},
    "More features than rows": {Spec.penalty: Penalty.LASSO, View.p: 80},
    "Correlated features": {View.corr: 0.9, View.nonzero: 2},
}


def show() -> None:
    view = links.read(View)
    layout.heading("Bias and variance", LEADS[view.view])
    with layout.controls():
        labels = {key: label for key, (label, _) in VIEWS.items()}
        widgets.segments(View.view, "View", labels, after=partial(links.put, View.at, None))
        widgets.slider(View.n, "Rows n")
        widgets.slider(View.noise, "Noise σ", step=0.5, format="%g")
        with st.popover("More"):
            widgets.slider(View.p, "Features p", disabled=view.view == "width")
            widgets.slider(View.nonzero, "True features (at most p)")
            widgets.slider(View.corr, "Correlation of neighbours", step=0.05)
            widgets.number(View.seed, "Seed")
    widgets.experiments(EXPERIMENTS)
    player(picture(view, state.current_analysis()))
    layout.mathematics(__file__)
