"""The one sidebar of all pages: data, target, penalty and λ."""

import streamlit as st

from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.source import SIMULATED, UPLOAD, Source
from shrinklab.analysis.spec import Spec
from shrinklab.datasets import BUILTINS
from shrinklab.ui import links, state, uploads, widgets
from shrinklab.ui.outcome import outcome_controls
from shrinklab.ui.simulator import simulator
from shrinklab.ui.text import plain

_RULES = {"min": "CV minimum", "1se": "1-SE rule"}


def sidebar() -> None:
    _data()
    if uploads.awaited():
        return
    table = state.current_table()
    outcome_controls()
    _penalty()
    with st.expander("Preparation"):
        widgets.toggle(Spec.standardize, "Standardise columns", after=_reset_lam)
        widgets.toggle(Spec.intercept, "Fit an intercept")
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
    uploads.uploader("Or upload a CSV or Excel file", "sidebar")


def _penalty() -> None:
    labels = {penalty: penalty.label for penalty in Penalty}
    if widgets.segments(Spec.penalty, "Penalty", labels, width="stretch") is Penalty.ELASTIC_NET:
        widgets.slider(Spec.mix, "Mix ρ, from ridge to lasso", step=0.01)
    lam = links.get(Spec.lam)
    rule, typed = (lam, None) if isinstance(lam, str) else (None, lam)
    st.segmented_control(
        "Strength λ",
        list(_RULES),
        format_func=_RULES.__getitem__,
        width="stretch",
        **widgets.bind(Spec.lam, rule, part="rule"),
    )
    st.number_input(
        "λ as a number",
        min_value=0.0,
        value=None,
        format="%g",
        placeholder="or type a number",
        label_visibility="collapsed",
        **widgets.bind(Spec.lam, typed, part="number"),
    )


def _reset_lam() -> None:
    links.put(Spec.lam, Spec.lam.default)
