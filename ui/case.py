"""A form for one case, beside the picture of its prediction."""

from collections.abc import Callable

import streamlit as st

from shrinklab.analysis.cases import Case, Cell, Edits, levels_of
from shrinklab.analysis.predictor import Predictor
from shrinklab.figures.view import Picture
from shrinklab.ui import links
from shrinklab.ui.player import player
from shrinklab.ui.text import plain

MOST_FIELDS = 60


def show_case(
    predictor: Predictor, case: Case, edits: Edits, picture: Callable[[], Picture]
) -> None:
    """The form comes first: a value that allows no picture must still be there to correct."""
    form, beside = st.columns([1, 3.2])
    sizes = {name: sum(abs(term.per_sd) for term in predictor.by_column[name]) for name in case}
    with form.container(height=470, border=False, gap="xsmall", key="case"):
        for name in sorted(case, key=lambda name: -sizes[name])[:MOST_FIELDS]:
            _field(predictor, name, case[name], edits)
        if len(case) > MOST_FIELDS:
            st.caption(f"The {MOST_FIELDS} strongest of {len(case):,} columns.")
        elif not case:
            st.caption("The model keeps no feature, so every case has the same prediction.")
    with beside:
        player(picture())


def _field(predictor: Predictor, name: str, cell: Cell, edits: Edits) -> None:
    widget = f"case-{name}"

    def changed() -> None:
        links.put(edits, {**links.get(edits), name: st.session_state[widget]})

    levels = [level for level in levels_of(predictor, name) if level is not None]
    st.session_state[widget] = cell if not levels or cell in levels else None
    if levels:
        st.selectbox(plain(name), levels, None, key=widget, on_change=changed, placeholder="Empty")
    else:
        usual = predictor.usual[name]
        step = float(f"{(usual.high - usual.low) / 20:.0e}") or 1.0
        whole = usual.low.is_integer() and usual.high.is_integer()
        st.number_input(
            plain(name),
            value=None,
            step=max(step, float(whole)),
            format="%g",
            key=widget,
            on_change=changed,
            placeholder="Empty: the mean",
        )
