"""How a file was read, as widgets: the options, the repairs and the questions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from shrinklab.analysis.reading_options import parse_rows
from shrinklab.datasets import Decision, ReadOptions
from shrinklab.datasets.wording import counted
from shrinklab.ui import links
from shrinklab.ui.tables import show_notes
from shrinklab.ui.text import plain

_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces"}
_DECIMALS = {".": "Point", ",": "Comma"}
_HEADER_ROWS = {0: "None", **{line: f"Line {line}" for line in range(1, 201)}}
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 LE",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "gb18030": "Chinese, GB18030",
    "big5hkscs": "Chinese, Big5",
    "cp932": "Japanese",
    "cp949": "Korean",
    "mac-roman": "Mac Roman",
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
        key = _key(place, field, given)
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
        box("sheet", "Sheet" if understood.encoding is None else "File", {n: n for n in sheets})
    if understood.encoding or not sheets:
        box("separator", "Separator", _SEPARATORS)
        box("encoding", "Encoding", _ENCODINGS)
    box("header_row", "Header row", _HEADER_ROWS)
    box("decimal", "Decimal mark", _DECIMALS)


def _key(place: str, field: str, given: ReadOptions) -> str:
    """A widget in a closed popover misses a new value, so with new options it is replaced."""
    return f"reading-{place}-{field}-{hash(given)}"


def table_widgets(place: str, given: ReadOptions, reread: Callable[[ReadOptions], None]) -> None:
    """What a user knows of the table that the file does not say."""

    def bound(field: str, shown: object, parse: Callable[[Any], Any]) -> dict[str, Any]:
        key = _key(place, field, given)
        st.session_state[key] = shown

        def changed() -> None:
            try:
                reread(replace(given, **{field: parse(st.session_state[key])}))
            except ValueError:
                links.session().notices.append("Give row numbers from 1, such as 3, 10-12.")

        return {"key": key, "on_change": changed}

    def entries(text: str) -> tuple[str, ...]:
        return tuple(sorted({entry.strip() for entry in text.split(",")} - {""}))

    st.text_input(
        "Codes for a missing value",
        placeholder="999, refused, income=0",
        help="Separated by commas. A code applies to all columns, unless you name one.",
        **bound("missing", ", ".join(given.missing), entries),
    )
    st.text_input(
        "Rows to leave out",
        placeholder="3, 10-12",
        help="As numbered under Rows.",
        **bound(
            "leave_out",
            ", ".join(map(str, given.leave_out)),
            lambda text: tuple(sorted({*parse_rows(text)})),
        ),
    )
    others = tuple(level for level in given.keep_level if level != "NA")
    keep = bound("keep_level", "NA" in given.keep_level, lambda on: others + ("NA",) * on)
    st.toggle("NA is a level, not missing", **keep)
    st.toggle("The samples are the columns", **bound("turn", given.turn, bool))


def show_decisions(
    decisions: Sequence[Decision], change: Callable[[ReadOptions], None], place: str
) -> None:
    """A question in a box with its answers; a repair on one line, with the ways to undo it."""
    for i, decision in enumerate(decisions):
        if decision.open:
            box = st.container(border=True)
            box.markdown(f":orange[:material/help:] {plain(decision.text)}")
            row = box.container(horizontal=True)
        else:
            row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
            row.markdown(f":small[:material/build: {plain(decision.text)}]", width="content")
        for j, answer in enumerate(decision.answers):
            label = plain(answer.label)
            row.button(
                label if decision.open else f":small[:primary[{label}]]",
                key=f"answer-{place}-{i}-{j}-{hash(answer)}",
                on_click=change,
                args=(answer.change,),
                type="secondary" if decision.open else "tertiary",
            )


def folded_notes(notes: Sequence[str]) -> None:
    if notes:
        with st.expander(counted(len(notes), "more note"), icon=":material/notes:"):
            show_notes(notes)
