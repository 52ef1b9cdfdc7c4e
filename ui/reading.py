"""The options for reading a file, as widgets."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from shrinklab.datasets import ReadOptions

_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces"}
_DECIMALS = {".": "Point", ",": "Comma"}
_HEADER_ROWS = {0: "None", **{line: f"Line {line}" for line in range(1, 201)}}
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16, unmarked",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "gb18030": "Chinese, GB18030",
    "big5": "Chinese, Big5",
    "cp932": "Japanese",
    "cp949": "Korean",
    "macintosh": "Mac Roman",
}


def option_widgets(
    place: str,
    given: ReadOptions,
    understood: ReadOptions,
    sheets: Sequence[str],
    reread: Callable[[ReadOptions], None],
) -> None:
    """One select box an option. `place` tells apart the sets of boxes on a page."""

    def box(field: str, label: str, labels: Mapping[Any, str]) -> None:
        chosen, found = getattr(given, field), getattr(understood, field)
        key = f"reading-{place}-{field}"
        automatic = "Automatic"
        if chosen is None and found is not None:
            automatic = f"{labels.get(found, found)} (auto)"
        # Boxes hold labels, so that a sheet's name cannot be taken for the automatic choice.
        values = {automatic: None} | {text: value for value, text in labels.items()}
        if chosen is not None and chosen not in labels:
            values[str(chosen)] = chosen
        st.session_state[key] = next(text for text, value in values.items() if value == chosen)

        def changed() -> None:
            option: dict[str, Any] = {field: values[st.session_state[key]]}
            reread(ReadOptions(**option) if field == "sheet" else replace(given, **option))

        st.selectbox(label, list(values), key=key, on_change=changed)

    if sheets:
        box("sheet", "Sheet", {name: name for name in sheets})
    else:
        box("separator", "Separator", _SEPARATORS)
        box("encoding", "Encoding", _ENCODINGS)
    box("header_row", "Header row", _HEADER_ROWS)
    box("decimal", "Decimal mark", _DECIMALS)
