"""The controls and text of /pitfalls."""

from functools import partial

import streamlit as st

from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.spec import Spec
from shrinklab.pages.lab.pitfalls.catalogue import PITFALLS
from shrinklab.pages.lab.pitfalls.view import View, picture
from shrinklab.ui import layout, links, state, widgets
from shrinklab.ui.player import player

EXPERIMENTS: widgets.Experiments = {
    "Metres to millimetres": {View.at: 1000},
    "Ridge on the intercept": {View.pitfall: "intercept", Spec.penalty: Penalty.RIDGE},
    "Signal from pure noise": {View.pitfall: "selecting", View.at: 5000},
    "Scaling first, on 20 rows": {View.pitfall: "scaling", View.at: 20},
}


def show() -> None:
    view = links.read(View)
    pitfall = PITFALLS[view.pitfall]
    layout.heading("Pitfalls", pitfall.lead)
    with layout.controls():
        labels = {key: each.label for key, each in PITFALLS.items()}
        rewind = partial(links.put, View.at, None)
        widgets.segments(
            View.pitfall, "Pitfall", labels, after=rewind, label_visibility="collapsed"
        )
        st.button(
            "New sample",
            type="tertiary",
            icon=":material/casino:",
            on_click=links.put,
            args=(View.seed, (view.seed + 1) % (View.seed.high + 1)),
            disabled=view.pitfall == "alpha",
        )
    widgets.experiments(EXPERIMENTS)
    player(picture(view, state.current_analysis()))
    layout.derivation(pitfall.reason, "Why it happens, and what to do")
