"""A table of coefficients."""

from collections.abc import Mapping, Sequence

import pandas as pd
import streamlit as st

from shrinklab.analysis.model import COLUMNS, cell_text
from shrinklab.datasets import Floats
from shrinklab.ui.tables import name_width, table_size

MOST_LISTED = 1000


def show_coefficients(
    labels: Sequence[str], columns: Mapping[str, Floats], most_rows: int = 13
) -> None:
    """`columns` has the keys of `COLUMNS`. Each is as wide as its longest number."""
    frame = pd.DataFrame(
        {"Feature": labels[:MOST_LISTED], **{k: v[:MOST_LISTED] for k, v in columns.items()}}
    )
    config = {
        "Feature": st.column_config.TextColumn(width=name_width(frame["Feature"], 175), pinned=True)
    }
    for name in columns:
        about, digits = COLUMNS[name], max(map(len, map(cell_text, frame[name])), default=0)
        width = 16 + max(7 * digits, 6 * len(about.title))
        config[name] = st.column_config.NumberColumn(about.title, help=about.meaning, width=width)
        if frame[name].abs().max() > 2**53:  # the table would flag such a number as an error
            frame[name] = frame[name].map(cell_text)
            config[name] = st.column_config.TextColumn(
                about.title, help=about.meaning, width=width, alignment="right"
            )
    styled = frame.style.format(cell_text, subset=frame.select_dtypes("number").columns)
    st.dataframe(
        styled, column_config=config, placeholder="", **table_size(min(len(frame), most_rows))
    )
    if len(labels) > MOST_LISTED:
        st.caption(f"These are the {MOST_LISTED:,} largest. The download has all {len(labels):,}.")
