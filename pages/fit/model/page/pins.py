"""Pinning candidates, and their comparison."""

from functools import partial

import pandas as pd
import streamlit as st

from shrinklab.analysis.export import downloads
from shrinklab.analysis.model import cell_text
from shrinklab.analysis.result import Result
from shrinklab.analysis.spec import Spec
from shrinklab.pages.fit.model.candidates import (
    MOST_PINS,
    contest,
    describe,
    pin_of,
    pins_for,
    restored,
    side_by_side,
)
from shrinklab.pages.fit.model.view import View, picture
from shrinklab.ui import links, state
from shrinklab.ui.player import player
from shrinklab.ui.tables import download, name_width, table_size
from shrinklab.ui.text import plain

MOST_LISTED = 1000


def pin_button() -> None:
    spec = state.current_spec()
    pins, pin = pins_for(spec, links.get(View.pins)), pin_of(spec)
    full = len(pins) == MOST_PINS
    st.button(
        "Pinned" if pin in pins else "Pin",
        "pin",
        icon=":material/keep:",
        disabled=pin in pins or full,
        help=f"Up to {MOST_PINS} can be pinned. Remove one under Compare."
        if full
        else "Keep this model, to compare it with others.",
        on_click=links.put,
        args=(View.pins, (*pins, pin)),
    )


def compare(view: View, result: Result) -> None:
    analysis = result.analysis
    pins = pins_for(analysis.spec, view.pins)
    # The list comes first: a pin that allows no fit must still be there to remove.
    _list(analysis.spec, pins)
    chart, numbers = st.columns(2)
    with chart:
        player(picture(view, analysis))
    with numbers:
        columns = side_by_side(contest(analysis, pins))
        frame = pd.DataFrame(columns).head(MOST_LISTED)
        config = {
            "Feature": st.column_config.TextColumn(
                width=name_width(frame["Feature"], 150), pinned=True
            )
        }
        styled = frame.style.format(cell_text, subset=frame.columns[1:])
        st.dataframe(styled, column_config=config, placeholder="", **table_size(min(len(frame), 9)))
        name = downloads.file_name(result.study, "candidates.csv")
        download("Download the coefficients", name, partial(downloads.columns_csv, columns))


def _list(spec: Spec, pins: tuple[Spec, ...]) -> None:
    with st.container(gap=None):
        for place, pin in enumerate(pins):
            with st.container(horizontal=True, vertical_alignment="center", gap="small"):
                st.markdown(f"**{chr(ord('A') + place)}** {plain(describe(pin))}", width="content")
                st.button(
                    "Restore",
                    f"restore-{place}",
                    type="tertiary",
                    icon=":material/undo:",
                    disabled=pin == pin_of(spec),
                    on_click=_restore,
                    args=(pin,),
                )
                others = pins[:place] + pins[place + 1 :]
                st.button(
                    "Remove",
                    f"remove-{place}",
                    type="tertiary",
                    icon=":material/close:",
                    on_click=links.put,
                    args=(View.pins, others),
                )
        if pin_of(spec) not in pins:
            st.markdown(f"**Now** {plain(describe(pin_of(spec)))}")


def _restore(pin: Spec) -> None:
    links.write(restored(links.read(Spec), pin))
