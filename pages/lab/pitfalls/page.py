"""The controls and text of /pitfalls."""

from functools import partial

import streamlit as st

from shrinklab.analysis.penalties import Penalty
from shrinklab.pages.course import page as course
from shrinklab.pages.course.steps import Experiment
from shrinklab.pages.lab.pitfalls.catalogue import PITFALLS
from shrinklab.pages.lab.pitfalls.view import View, picture
from shrinklab.ui import layout, links, state, widgets
from shrinklab.ui.player import player

EXPERIMENTS = [
    Experiment(
        "Millimetres to metres",
        "x1’s numbers are 1,000 times smaller, so unscaled, the lasso drops its best feature.",
        View(at=0.001),
    ),
    Experiment(
        "Ridge on the intercept",
        "With 40 added to y, every prediction of the wrong way falls short of the diagonal.",
        View(pitfall="intercept"),
        Penalty.RIDGE,
    ),
    Experiment(
        "Signal from pure noise",
        "There is nothing to find, yet the wrong way reports a clearly positive R².",
        View(pitfall="selecting", at=5000),
    ),
    Experiment(
        "Scaling first, on 20 rows",
        "Even on so few rows, the two ways report nearly the same R².",
        View(pitfall="scaling", at=20),
    ),
]


def show() -> None:
    view = links.read(View)
    pitfall = PITFALLS[view.pitfall]
    course.style()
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
        course.own_penalty()
    buttons = st.container(key="experiments")
    shown = picture(view, state.current_analysis())
    with buttons:
        course.experiments(EXPERIMENTS, shown)
    player(shown)
    layout.derivation(pitfall.reason, "Why it happens, and what to do")
