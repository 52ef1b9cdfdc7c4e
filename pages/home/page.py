"""The controls and text of /."""

import streamlit as st

from shrinklab.pages.home.view import View, picture
from shrinklab.ui import layout, state
from shrinklab.ui.player import player

LEARN = "**Learn** why the lasso gives zeros"

FIT = "**Fit my data** from a CSV or Excel file"


def show() -> None:
    layout.heading("Shrinklab", "Lasso, ridge and elastic net, fitted live. Drag λ and watch.")
    with st.container(horizontal=True, key="ways-in"):
        layout.page_link("geometry", LEARN, icon=":material/school:")
        layout.page_link("data", FIT, icon=":material/upload_file:")
    player(picture(View(), state.current_analysis()))
