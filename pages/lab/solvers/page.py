"""The controls and text of /solvers."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from shrinklab.analysis.penalties import Penalty
from shrinklab.pages.course import page as course
from shrinklab.pages.course.steps import Experiment
from shrinklab.pages.lab.solvers.ladder import BUDGET, time_ladder
from shrinklab.pages.lab.solvers.ladder_key import encoded
from shrinklab.pages.lab.solvers.view import VIEWS, View, picture
from shrinklab.ui import layout, links, state, widgets
from shrinklab.ui.player import player

LEADS = {
    "race": "One problem, one answer, and several roads to it.",
    "ladder": "One algorithm can be many times faster or slower, by how it is written.",
}
IMPLEMENTATIONS = """
| Implementation | What changes | Work in a sweep |
|---|---|---|
| 1. Recomputed residual | Plain numpy, with a whole $y - X\\beta$ for every update | $np^2$ |
| 2. Updated residual | Keep the residual, and correct it for the one column that moved | $np$ |
| 3. Column-major | Store each column in one piece, so that memory is read in order | $np$ |
| 4. numba | Compile the same loop: no interpreter and no temporary arrays | $np$ |
| 5. float32, fixed sweeps | Single precision and no stopping rule, at a price in accuracy | $np$ |
| 6. Shrinklab | Solve for the selected features exactly, then certify the answer | |
| 7. scikit-learn | `Lasso` at its default tolerance, where it is installed | |
"""
EXPERIMENTS = [
    Experiment(
        "Uncorrelated",
        "With unrelated features, coordinate descent finishes within about twenty sweeps.",
        View(corr=0.0),
    ),
    Experiment(
        "Nearly collinear",
        "Every iterative method slows to a crawl, while the exact ones hardly notice.",
        View(corr=0.99, strength=0.01),
    ),
    Experiment(
        "More features than rows",
        "Most coefficients belong at exactly 0. Subgradient descent lands none of them there.",
        View(n=50, p=200, strength=0.01),
    ),
    Experiment(
        "Ridge’s closed form",
        "Ridge needs no iteration: one linear system, the diamond at the bottom, solves it.",
        View(),
        Penalty.RIDGE,
    ),
]


def show() -> None:
    view = links.read(View)
    course.style()
    layout.heading("Solvers", LEADS[view.view])
    with (controls := layout.controls()):
        widgets.segments(View.view, "Compare", VIEWS, after=partial(links.put, View.at, None))
    (_ladder if view.view == "ladder" else _race)(view, controls)


def _race(view: View, controls: DeltaGenerator) -> None:
    with controls:
        widgets.steps(View.corr, "Correlation of neighbours", [0, 0.3, 0.5, 0.7, 0.9, 0.99])
        widgets.steps(
            View.strength, "λ, as a share of lasso’s λ max", [0.001, 0.01, 0.05, 0.2, 0.5]
        )
        with st.popover("More"):
            widgets.slider(View.n, "Rows", step=10)
            widgets.slider(View.p, "Features", step=5)
            widgets.number(View.seed, "Seed")
        course.own_penalty()
    buttons = st.container(key="experiments")
    shown = picture(view, state.current_analysis())
    with buttons:
        course.experiments(EXPERIMENTS, shown)
    player(shown)
    layout.mathematics(__file__)


def _ladder(view: View, controls: DeltaGenerator) -> None:
    """Timing starts on a press only. Its results then travel in the link."""
    with controls:
        counts, forget = [1, 2, 5, 10, 20, 50, 100, 200], partial(links.put, View.times, None)
        widgets.steps(View.sweeps, "Fixed sweeps in float32", counts, width=220, after=forget)
        if st.button("Time the ladder", type="primary", icon=":material/timer:"):
            links.put(View.times, encoded(time_ladder(view.sweeps)))
            view = links.read(View)
    if view.times:
        player(picture(view, state.current_analysis()))
    else:
        st.markdown(
            f"Press **Time the ladder** to solve one lasso in each of these ways as p grows. "
            f"The timing takes up to about {BUDGET:g} seconds; slow ones drop out."
        )
    st.markdown(IMPLEMENTATIONS)
