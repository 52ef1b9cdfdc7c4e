"""A visitor's own file. It lives in that visitor's session and nowhere else."""

from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

import streamlit as st

from shrinklab.analysis.source import UPLOAD, Source
from shrinklab.analysis.spec import Spec
from shrinklab.datasets import (
    DataError,
    ReadOptions,
    Table,
    build_design,
    guess_target,
    read_table,
    sheet_names,
)
from shrinklab.ui import links
from shrinklab.ui.reading import option_widgets
from shrinklab.ui.text import plain

_QUICK_BYTES = 2**21


@dataclass(frozen=True)
class File:
    name: str
    content: bytes


@dataclass(frozen=True)
class Refusal:
    file: File
    options: ReadOptions
    sheets: tuple[str, ...]
    message: str


@dataclass
class Uploads:
    file: File | None = None
    table: Table | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    """The user's own choices of how to read `file`."""
    refused: Refusal | None = None


def uploads() -> Uploads:
    current: Uploads = st.session_state.setdefault("uploads", Uploads())
    return current


def awaited() -> bool:
    """Whether the view was made on a file that this visitor has not given yet."""
    table = uploads().table
    return links.get(Source.data) == UPLOAD and (
        table is None or table.fingerprint != links.get(Source.file)
    )


def uploaded_table() -> Table:
    table = uploads().table
    assert table is not None, "pages do not run while a file is awaited"
    return table


def data_changed() -> None:
    """Drop the settings that spoke of the previous data."""
    session = links.session()
    session.forget(session.of_data)
    _name_upload_in_link()


def accept(
    file: File, options: ReadOptions, *, for_link: bool = False, any_file: bool = False
) -> None:
    """Make `file` the current data, or say why not and leave everything as it was.

    A file given `for_link` keeps the settings. It must be the link's own, unless `any_file`.
    """
    current = uploads()
    try:
        # A change of reading options is a callback, which runs before the page's own spinner.
        slow = len(file.content) > _QUICK_BYTES
        with st.spinner(plain(f"Reading {file.name}…")) if slow else nullcontext():
            table = read_table(file.content, file.name, options)
        if not for_link:
            build_design(table, guess_target(table))
        elif table.fingerprint != links.get(Source.file) and not any_file:
            raise DataError("It is not the file that this link was made on.")
    except DataError as error:
        message = f"{file.name} was not loaded. {error}"
        current.refused = Refusal(file, options, sheet_names(file.content), message)
        return
    unchanged = links.get(Source.data) == UPLOAD and table.fingerprint == links.get(Source.file)
    st.session_state["uploads"] = Uploads(file, table, options)
    st.session_state.pop("private_results", None)
    links.put(Source.data, UPLOAD)
    if for_link or unchanged:
        _name_upload_in_link()
    else:
        data_changed()


def reread(file: File, options: ReadOptions) -> None:
    accept(file, options, for_link=awaited() and links.get(Source.file) is not None)


def _name_upload_in_link() -> None:
    current = uploads()
    if current.table and links.get(Source.data) == UPLOAD:
        links.put(Source.file, current.table.fingerprint)
        links.put(Spec.read, current.options)


def uploader(label: str, place: Literal["sidebar", "page"]) -> None:
    st.file_uploader(label, key=f"uploader-{place}")


def receive() -> None:
    """Read a file that has just arrived in an uploader.

    This is no callback, because a click during a long read would end that for good.
    """
    for place in ("sidebar", "page"):
        given = st.session_state.get(f"uploader-{place}")
        if given is not None and given.file_id != st.session_state.get(f"received-{place}"):
            options = links.get(Spec.read) if awaited() else ReadOptions()
            reread(File(given.name, given.getvalue()), options)
            st.session_state[f"received-{place}"] = given.file_id


def show_refusal() -> None:
    if not (refused := uploads().refused):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.error(plain(refused.message))
        with st.popover("Reading options"):
            again = partial(reread, refused.file)
            option_widgets("refused", refused.options, ReadOptions(), refused.sheets, again)
        if awaited():
            file, anyway = (refused.file, refused.options), {"for_link": True, "any_file": True}
            st.button("Use it anyway", on_click=accept, args=file, kwargs=anyway)
        st.button("Dismiss", on_click=_dismiss)


def _dismiss() -> None:
    uploads().refused = None


def ask_for_file() -> None:
    st.title("This view needs its file", anchor=False)
    st.markdown(
        "The link holds the settings, but never the rows. Upload the file that it was made on "
        "to see the same view, or choose other data in the sidebar."
    )
    uploader("The file that the link was made on", "page")
