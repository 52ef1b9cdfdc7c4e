"""The controls and text of /path."""

from functools import partial
from typing import Any

import streamlit as st

from shrinklab.analysis.cache import cached
from shrinklab.analysis.export.downloads import columns_csv, file_name, path_csv
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Study
from shrinklab.figures.coefficients import MOST_ROWS
from shrinklab.pages.course.page import next_link
from shrinklab.pages.fit.path.view import AXES, VIEWS, View, explained, first_entries, picture
from shrinklab.ui import layout, links, state, widgets
from shrinklab.ui.findings import show_leaks
from shrinklab.ui.player import player
from shrinklab.ui.tables import download


def show() -> None:
    view, analysis = links.read(View), state.current_analysis()
    layout.heading("Coefficient path", "Drag across the curves to change λ. Every page follows.")
    with layout.controls():
        widgets.segments(View.view, "View", VIEWS)
        _controls(view, analysis.study)
    show_leaks(analysis.study)
    player(picture(view, analysis))
    if view.view == "entries" and analysis.spec.penalty is not Penalty.RIDGE:
        _knots(analysis.study)
    download(
        "Download the path",
        file_name(analysis.study, "path.csv"),
        partial(path_csv, analysis.study),
    )
    layout.mathematics(__file__)
    next_link()


def _controls(view: View, study: Study) -> None:
    names = study.design.names
    if view.view == "curves":
        widgets.select(View.against, "Horizontal axis", AXES)
        binding = widgets.bind(View.feature, links.among(View.feature, names), part="optional")
        st.selectbox("Pick out", names, index=None, placeholder="A feature", **binding)
        if len(names) > MOST_ROWS:
            widgets.toggle(View.all_bars, "All bars")
    elif study.penalty is Penalty.RIDGE:
        st.button("Switch to lasso", on_click=links.put, args=(Spec.penalty, Penalty.LASSO))
        st.markdown("Ridge has no threshold, so no feature enters or leaves.", width="content")
    elif view.view == "why":
        widgets.column(View.feature, "Feature", names, explained(view, study))


def _knots(study: Study) -> None:
    events = cached(first_entries, study).events
    with st.expander("The knots as a table", icon=":material/table:"):
        table: dict[str, list[Any]] = {
            "λ": [event.lam for event in events],
            "Feature": [study.design.names[event.feature] for event in events],
            "As λ falls it": ["enters" if event.enters else "leaves" for event in events],
            "Sign": ["+" if event.sign > 0 else "−" for event in events],
        }
        formats = {"λ": st.column_config.NumberColumn(format="%.6g")}
        st.dataframe(table, hide_index=True, column_config=formats)
        download("Download the knots", file_name(study, "knots.csv"), partial(columns_csv, table))
