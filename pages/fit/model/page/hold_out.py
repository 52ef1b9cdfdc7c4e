"""The control that sets rows aside for the final score."""

import streamlit as st

from shrinklab.analysis.spec import Spec
from shrinklab.analysis.validation.holdout import parts_of
from shrinklab.ui import links, state, widgets

DEFAULT_SHARE = 0.2
_KIND_KEY = "hold-out-kind"
_NONE, _SHARE, _COLUMN = "None", "A share", "By a column"


def hold_out_control() -> None:
    hold_out = state.current_spec().hold_out
    kind = _COLUMN if hold_out.column else _SHARE if hold_out.share else _NONE
    columns = state.hold_out_columns()

    def changed() -> None:
        chosen = st.session_state[_KIND_KEY]
        links.put(Spec.holdout, DEFAULT_SHARE if chosen == _SHARE else 0.0)
        links.put(Spec.holdout_column, columns[0] if chosen == _COLUMN else None)
        _forget_value()

    with st.popover("Hold out rows"):
        st.session_state[_KIND_KEY] = kind
        kinds = [_NONE, _SHARE, *[_COLUMN] * bool(columns)]
        st.segmented_control("Hold out", kinds, required=True, key=_KIND_KEY, on_change=changed)
        if hold_out.column:
            table = state.current_table()
            widgets.column(
                Spec.holdout_column, "Column", columns, hold_out.column, after=_forget_value
            )
            parts = list(parts_of(table.columns[hold_out.column]))
            widgets.column(
                Spec.holdout_value, "Held out where it is", parts, hold_out.marker(table)
            )
        elif hold_out.share:
            widgets.steps(Spec.holdout, "Share of the rows", [0.1, 0.2, 0.25, 0.3, 0.5])
            widgets.number(Spec.holdout_seed, "Seed")
        st.caption("Held-out rows take no part in any page's fit. They only score the model.")


def _forget_value() -> None:
    links.put(Spec.holdout_value, None)
