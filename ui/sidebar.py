"""The sidebar: those of data, outcome, penalty and λ that act on the current view."""

from typing import Any

import streamlit as st

from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.source import SIMULATED, UPLOAD, Source
from shrinklab.analysis.spec import Spec
from shrinklab.datasets import BUILTINS
from shrinklab.figures.view import PageView
from shrinklab.ui import links, state, uploads, widgets
from shrinklab.ui.outcome import outcome_controls
from shrinklab.ui.simulator import simulator
from shrinklab.ui.text import plain


def sidebar(view: PageView) -> None:
    """Streamlit shows no sidebar while nothing is in it."""
    if not (view.has_sidebar or uploads.awaited()):
        return
    with st.sidebar:
        if view.uses_data:
            _data()
            if uploads.awaited():
                return
            outcome_controls()
        penalty_controls(view, width="stretch")
        if view.uses_lam:
            _strength()
        if view.uses_data:
            _preparation()


def penalty_controls(view: PageView, **options: Any) -> None:
    """The penalty and ρ, as far as they act on `view`. `options` go to the row of penalties."""
    labels = {penalty: penalty.label for penalty in Penalty}
    chosen = view.uses_penalty and widgets.segments(Spec.penalty, "Penalty", labels, **options)
    if view.uses_mix or chosen is Penalty.ELASTIC_NET:
        widgets.slider(Spec.mix, "Mix ρ, from ridge to lasso", step=0.01)


def _preparation() -> None:
    with st.expander("Preparation"):
        widgets.toggle(Spec.standardize, "Standardise columns", after=_reset_lam)
        widgets.toggle(Spec.intercept, "Fit an intercept")
    table = state.current_table()
    rows, columns = table.n_rows, len(table.columns)
    st.container(key="credit").caption(plain(f"{rows:,} rows, {columns:,} columns. {table.credit}"))


def _data() -> None:
    labels = {key: builtin.title for key, builtin in BUILTINS.items()}
    labels[SIMULATED] = "Simulated"
    if uploads.awaited():
        labels[UPLOAD] = "A linked file"
    elif file := uploads.uploads().file:
        labels[UPLOAD] = file.name
    source = widgets.select(Source.data, "Data", labels, after=uploads.data_changed)
    # Always in the tree, so that the uploader keeps its place and its file.
    with st.container():
        if source == SIMULATED:
            simulator()
    uploads.uploader("Or upload a table", "sidebar")


def _strength() -> None:
    lam = links.get(Spec.lam)
    # Every default measure is an error, which has a minimum. Some of the others are scores.
    rules = {"min": "CV best" if links.get(Spec.metric) else "CV minimum", "1se": "1-SE rule"}
    rule, typed = (lam, None) if isinstance(lam, str) else (None, lam)
    st.segmented_control(
        "Strength λ",
        list(rules),
        format_func=rules.__getitem__,
        required=True,
        width="stretch",
        **widgets.bind(Spec.lam, rule, part="rule"),
    )
    st.number_input(
        "λ as a number",
        min_value=0.0,
        max_value=1e100,
        value=None,
        format="%g",
        placeholder="or type a number",
        label_visibility="collapsed",
        **widgets.bind(Spec.lam, typed, part="number"),
    )


def _reset_lam() -> None:
    links.put(Spec.lam, Spec.lam.default)
