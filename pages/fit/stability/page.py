"""The controls and text of /stability."""

from functools import partial

import numpy as np
import streamlit as st

from shrinklab.analysis.export.downloads import csv_bytes, file_name
from shrinklab.analysis.study import Study
from shrinklab.pages.course.page import next_link
from shrinklab.pages.fit.stability.frequencies import Frequencies
from shrinklab.pages.fit.stability.view import UNITS, View, frequencies, picture, selecting
from shrinklab.ui import layout, links, state, widgets
from shrinklab.ui.findings import show_leaks
from shrinklab.ui.player import player
from shrinklab.ui.tables import download, table_size

TABLE_ROWS = 1000
CAVEATS = """
**The bound** on false selections assumes that all irrelevant features are equally likely to be
selected, and that selection is no worse than guessing. It holds for a λ and a threshold that were
fixed beforehand. An irrelevant feature that correlates with a relevant one breaks the first
assumption, so take it as a guide.

**Why no p-values?** The usual ones assume that the features were chosen before the data were seen.
These were chosen because they fit this sample, so even pure noise would look significant.
"""


def show() -> None:
    view, analysis = links.read(View), state.current_analysis()
    layout.heading(
        "Stability", "Refit on random halves of the rows. Which features keep coming back?"
    )
    with (controls := layout.controls()):
        widgets.segments(View.by, "Count", UNITS)
        widgets.slider(View.threshold, "Stable from", step=0.05)
        if view.by == "group":
            widgets.steps(View.corr, "Group from |r| =", [0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99])
        with st.popover("Half-samples"):
            widgets.steps(View.halves, "How many", [20, 50, 100, 200, 500])
            widgets.number(View.seed, "Seed")
    study, found, shown = (
        selecting(analysis).study,
        frequencies(view, analysis),
        picture(view, analysis),
    )
    if view.by == "feature":
        controls.button(
            "Allow one false selection",
            help=f"Moves λ to where the {study.penalty.label.lower()}'s bound is last 1 or less.",
            on_click=links.put,
            args=(shown.cursor, found.controlled_lam(study.penalty, view.threshold)),
        )
    show_leaks(analysis.study)
    player(shown)
    with st.expander("The frequencies as a table", icon=":material/table:"):
        _table(study, found, shown.frame, view.by == "group")
    st.markdown(CAVEATS)
    layout.mathematics(__file__)
    next_link()


def _table(study: Study, found: Frequencies, row: int, by_group: bool) -> None:
    both = np.sum([shares[row] for shares in found.of_units.values()], axis=0)
    units = np.argsort(-both, kind="stable")[:TABLE_ROWS].tolist()
    names = [", ".join(study.design.names[j] for j in found.members[unit]) for unit in units]
    columns: dict[str, list[float]] = {}
    for penalty, shares in found.of_units.items():
        columns[penalty.label] = shares[row, units].tolist()
        if by_group:
            alone = [found.best_member(penalty, row, unit) for unit in units]
            columns[f"{penalty.label}, best member alone"] = alone
    formats = dict.fromkeys(columns, st.column_config.NumberColumn(format="percent"))
    st.dataframe({"Features": names, **columns}, column_config=formats, **table_size(len(names)))
    rows = [*zip(names, *columns.values(), strict=True)]
    download(
        "Download the frequencies",
        file_name(study, "frequencies.csv"),
        partial(csv_bytes, ["Features", *columns], rows),
    )
    if len(units) < len(both):
        st.caption(f"The {len(units):,} most frequent of {len(both):,}.")
