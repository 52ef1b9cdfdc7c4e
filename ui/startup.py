"""What reaches the browser before the numerical libraries have loaded."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

_FOLDER = Path(__file__).parent


def dress_page() -> None:
    icon = str(_FOLDER / "icon.svg")
    st.set_page_config(
        page_title="Shrinklab", page_icon=icon, layout="wide", initial_sidebar_state=288
    )
    sheets = ["style.css", "embed.css"] if st.context.is_embedded else ["style.css"]
    style = "".join((_FOLDER / sheet).read_text("utf-8") for sheet in sheets)
    # The browser fetches the code behind `st.html` late, and the page would jump when it came.
    st.markdown(f"<style>{style}</style>", unsafe_allow_html=True)
    if not st.context.is_embedded:
        st.logo(str(_FOLDER / "logo.svg"), size="large", icon_image=icon)


@st.cache_resource(show_spinner="Starting the solvers. The first time, they are compiled…")
def load_shell() -> Callable[..., None]:
    """Import the app and run one small fit, under a message, once a server."""
    from shrinklab.datasets import sparse_example
    from shrinklab.solvers import cross_validate
    from shrinklab.ui.shell import show

    X, y, _ = sparse_example()
    cross_validate(X, y)
    return show
