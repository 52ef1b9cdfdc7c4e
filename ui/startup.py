"""What reaches the browser before the numerical libraries have loaded."""

import gc
from collections.abc import Callable
from functools import cache
from pathlib import Path
from threading import Thread
from typing import Any

import streamlit as st

from shrinklab.ui.player_routes import FILES

PLAYER = "shrinklab_player"
_FOLDER = Path(__file__).parent
_PLAYER_JS = (_FOLDER / "player.js").read_text("utf-8")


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


def player_component() -> Callable[..., Any]:
    return st.components.v2.component(PLAYER, js=_PLAYER_JS, isolate_styles=False)


def fetch_player(page: str) -> None:
    """Let the browser load plotly.js while Python loads its own libraries."""
    place = st.empty()
    if not st.session_state.get("has_player"):
        st.session_state["has_player"] = True
        with place:
            player_component()(key="fetch-player", data={"page": page, "files": FILES})


@st.cache_resource(show_spinner="Starting…")
def load_shell() -> Callable[..., None]:
    gc.disable()  # Modules are never garbage, and searching them takes a fifth of their loading.
    try:
        from shrinklab.ui.shell import show
    finally:
        gc.freeze()
        gc.enable()
    return show


def _fit_once() -> None:
    from shrinklab.datasets import sparse_example
    from shrinklab.solvers import cross_validate

    X, y, _ = sparse_example()
    cross_validate(X, y)


@st.cache_resource(show_spinner="Starting the solvers. The first time, they are compiled…")
def load_solvers() -> None:
    _fit_once()


@cache
def load_solvers_meanwhile() -> None:
    Thread(target=_fit_once, daemon=True).start()
