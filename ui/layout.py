"""The parts that every page has, in the order in which a page uses them."""

from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


def heading(title: str, lead: str = "") -> None:
    """The page's title and at most one line under it. Both are Markdown."""
    with st.container(key="heading", gap=None):
        st.title(title, anchor=False)
        if lead:
            st.markdown(lead)


def controls(name: str = "main") -> DeltaGenerator:
    """A row of widgets for a picture. Embedded, a page shows these rows and its players only."""
    return st.container(horizontal=True, vertical_alignment="bottom", key=f"controls-{name}")


def derivation(text: str, title: str = "The mathematics") -> None:
    st.expander(title, icon=":material/function:").markdown(text)


def mathematics(page_file: str) -> None:
    """The `mathematics.md` beside a page's file, folded away."""
    derivation(Path(page_file).with_name("mathematics.md").read_text("utf-8"))


def page_link(address: str, label: str, **options: Any) -> None:
    st.page_link(st.session_state["pages"][address], label=label, **options)
