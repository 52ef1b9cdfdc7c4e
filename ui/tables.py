"""Tables, notes and downloads, as the Fit pages show them."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from shrinklab.analysis.admission import Cost
from shrinklab.analysis.budget import Refused, Run
from shrinklab.ui.capacity import BUDGET
from shrinklab.ui.text import plain

_ROW_PIXELS, _HEADER_PIXELS, _MOST_ROWS = 29, 38, 15
_ICON = ":material/download:"
_KINDS = {".csv": "text/csv", ".html": "text/html"}


def table_size(rows: int) -> dict[str, Any]:
    """Arguments for a table that is as tall as its rows, up to what a laptop's screen holds."""
    height = _HEADER_PIXELS + _ROW_PIXELS * max(1, min(rows, _MOST_ROWS))
    return {"height": height, "row_height": _ROW_PIXELS, "hide_index": True}


def name_width(names: Iterable[str], most: int = 220) -> int:
    """In pixels. Left to itself a table measures a few rows once, and clips later names."""
    return min(most, 20 + 7 * max([8, *map(len, names)]))


def show_notes(notes: Sequence[str]) -> None:
    if notes:
        st.caption("\n".join(f"- {plain(note)}" for note in notes))


def download(label: str, name: str, make: Callable[[], bytes | str], memory: int = 0) -> None:
    """The file is made when it is asked for, in memory. A large one says how much that takes."""
    cost, kind = Cost(memory), _KINDS.get(Path(name).suffix, "text/plain")

    def make_within_budget() -> bytes | str:
        with Run(BUDGET).admitted(name, cost):
            return make()

    # A click can show no reason, so what could never be made says so beforehand.
    try:
        BUDGET.check("This file", cost)
    except Refused as refusal:
        st.button(label, icon=_ICON, disabled=True, help=plain(str(refusal)))
    else:
        st.download_button(label, make_within_budget, name, kind, on_click="ignore", icon=_ICON)
