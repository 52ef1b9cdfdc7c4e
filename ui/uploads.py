"""A visitor's own file. It lives in that visitor's session and nowhere else."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from shrinklab.analysis.admission import Cost, admitted
from shrinklab.analysis.keys import Key
from shrinklab.analysis.source import UPLOAD, Source
from shrinklab.analysis.spec import Spec
from shrinklab.datasets import (
    DataError,
    Decision,
    OpenQuestion,
    ReadOptions,
    Table,
    guess_target,
    memory_to_read,
    read_table,
    sheet_names,
)
from shrinklab.datasets.outcome_defaults import guess_quantity
from shrinklab.datasets.reading.reader import turning_question
from shrinklab.datasets.wording import counted, quoted, shorten
from shrinklab.ui import layout, links
from shrinklab.ui.kept_work import KeptWork
from shrinklab.ui.reading import option_widgets, show_decisions
from shrinklab.ui.text import plain

Place = Literal["sidebar", "page"]
_PLACES: tuple[Place, ...] = ("sidebar", "page")
_QUICK_BYTES = 2**21
_MOST_QUESTIONS = 3


@dataclass(frozen=True)
class File:
    name: str
    content: bytes


@dataclass(frozen=True)
class Request:
    """A file to read. A link's file must be the one that it was made on, unless `any_file`."""

    file: File
    options: ReadOptions
    any_file: bool = False


@dataclass(frozen=True)
class Refusal:
    request: Request
    sheets: tuple[str, ...]
    message: str
    readable: bool


@dataclass
class Uploads:
    file: File | None = None
    table: Table | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    """The user's own choices of how to read `file`."""
    pending: Request | None = None
    refused: Refusal | None = None
    work: KeptWork = field(default_factory=KeptWork)
    editions: dict[Place, int] = field(default_factory=dict)
    """An uploader is emptied by replacing it."""
    received: dict[Place, str] = field(default_factory=dict)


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
    """Drop the settings that spoke of the previous data. An upload gets its own back."""
    current, session = uploads(), links.session()
    session.forget(session.of_data)
    current.refused = None
    if links.get(Source.data) != UPLOAD:
        return
    if current.table:
        current.work.restore(current.table)
        _name_in_link(current.table)
    else:  # a browser that is a run behind may still choose a file that was just removed
        links.put(Source.data, Source.data.default)


def reread(options: ReadOptions) -> None:
    """Read the current file in another way. For a callback: the reading is left to `receive`."""
    if file := uploads().file:
        _request(file, options)


def change_reading(change: ReadOptions) -> None:
    reread(uploads().options | change)


def _request(file: File, options: ReadOptions, any_file: bool = False) -> None:
    uploads().pending = Request(file, options, any_file)


def remove() -> None:
    """Let go of the file. The work on it stays, for a corrected copy."""
    current = uploads()
    if links.get(Source.data) == UPLOAD and not awaited():
        links.put(Source.data, Source.data.default)
        data_changed()
    current.file = current.table = None
    st.session_state.pop("private_results", None)
    _empty_uploaders()


def uploader(label: str, place: Place) -> None:
    key = _uploader_key(place)

    def changed() -> None:
        if not st.session_state.get(key) and place in uploads().received:
            del uploads().received[place]
            remove()

    # One that takes a single file drops it as soon as another is chosen, which may be refused.
    st.file_uploader(label, key=key, on_change=changed, accept_multiple_files=True)


def _uploader_key(place: Place) -> str:
    edition = uploads().editions.get(place)
    return f"uploader-{place}" + (f"-{edition}" if edition else "")


def _empty_uploaders(but: Place | None = None) -> None:
    current = uploads()
    for place in current.received.keys() - {but}:
        del current.received[place]
        current.editions[place] = current.editions.get(place, 0) + 1


def receive() -> None:
    """Do whatever reading is due.

    This is no callback, because a click during a long read would end that for good.
    """
    current = uploads()
    for place in _PLACES:
        *earlier, given = st.session_state.get(_uploader_key(place)) or [None]
        if isinstance(given, UploadedFile) and given.file_id != current.received.get(place):
            loaded = _load_new(File(given.name, given.getvalue()))
            current.received[place] = given.file_id
            _empty_uploaders(but=place if loaded and not earlier else None)
    if current.pending:
        _load(current.pending)
        current.pending = None
    if current.file and links.get(Source.data) == UPLOAD:
        _follow_settings(current.file)
    if current.table and links.get(Source.data) == UPLOAD and not awaited():
        if links.session().unchecked and links.get(Spec.target) is None:
            # Links from before targets were spelled out mean the guess of that time.
            links.put(Spec.target, guess_quantity(current.table))
        _name_in_link(current.table)
        current.work.note(current.table)


def _follow_settings(file: File) -> None:
    """A remedy, or Back, may have changed how the settings say that the file is read."""
    current, wanted = uploads(), links.get(Spec.read)
    by_link = bool(links.session().link)
    if wanted != current.options and by_link == awaited():
        refused = current.refused
        if not _load(Request(file, wanted)) and by_link:  # the link is to another file
            current.refused = refused


def _load_new(file: File) -> bool:
    current = uploads()
    if awaited():
        return _load(Request(file, links.get(Spec.read)))
    # What was said of the table, rather than of how it was saved, holds for a corrected copy.
    said = replace(current.options, separator=None, encoding=None, decimal=None, leave_out=())
    if said != ReadOptions():
        with suppress(DataError):
            table = _read(file, said)
            if current.work.latest.columns == table.columns.keys():
                return _load(Request(file, said), table)
    return _load(Request(file, ReadOptions()))


def _read(file: File, options: ReadOptions) -> Table:
    label, slow = f"Reading {file.name}", len(file.content) > _QUICK_BYTES
    with (
        admitted(label, Cost(memory_to_read(file.content))),
        st.spinner(plain(f"{label}…")) if slow else nullcontext(),
    ):
        return read_table(file.content, file.name, options)


def _load(request: Request, table: Table | None = None) -> bool:
    """Make a file the current data, or say why not and leave everything as it was."""
    current, file = uploads(), request.file
    linked = links.get(Source.file) if awaited() else None
    try:
        table = table or _read(file, request.options)
        if linked is None and not table.questions(table.columns):
            guess_target(table)
        if linked not in (None, table.fingerprint) and not request.any_file:
            raise DataError("It is not the file that this link was made on.")
    except DataError as error:
        outcome = "cannot be read that way" if file is current.file else "was not loaded"
        message = f"{file.name} {outcome}. {error}"
        current.refused = Refusal(request, sheet_names(file.content), message, table is not None)
        return False
    if file is not current.file and links.session().page != "data":
        _mention_repairs(table)
    current.file, current.table, current.options, current.refused = (
        file,
        table,
        request.options,
        None,
    )
    st.session_state.pop("private_results", None)
    links.put(Source.data, UPLOAD)
    if linked is None:
        current.work.restore(table)
    _name_in_link(table)
    return True


def _mention_repairs(table: Table) -> None:
    if repairs := sum(not decision.open for decision in table.decisions):
        said = f"{counted(repairs, 'choice')} made in reading {table.name}: see the Data page."
        st.toast(plain(said), icon=":material/build:", duration="long")


def _name_in_link(table: Table) -> None:
    size = f"{counted(table.n_rows, 'row')}, {len(table.columns):,} columns"
    named: dict[Key[Any], Any] = {
        Source.file: table.fingerprint,
        Source.file_hint: f"{shorten(table.name, 50)}, {size}",
        Spec.read: uploads().options,
    }
    links.apply({key: value for key, value in named.items() if links.get(key) != value})


def check_orientation() -> None:
    """Without a target to go by, a table that may lie on its side is asked about."""
    guessing = links.get(Source.data) == UPLOAD and links.get(Spec.target) is None
    if guessing and (question := turning_question(uploaded_table(), uploads().options)):
        raise OpenQuestion([question])


def ask(questions: Sequence[Decision]) -> None:
    """In place of a page, whose model would depend on the answers."""
    count = "A question" if len(questions) == 1 else f"{len(questions):,} questions"
    st.markdown("##### " + plain(f"{count} about {shorten(uploaded_table().name, 40)}"))
    st.markdown("No model is shown yet, since it depends on the answer.")
    show_questions(questions)
    if head := uploaded_table().head:
        st.caption("The first lines of the file")
        st.code("\n".join(head), language=None, line_numbers=True)


def show_questions(questions: Sequence[Decision]) -> None:
    show_decisions(questions[:_MOST_QUESTIONS], change_reading, "question")


def show_refusal() -> None:
    if not (refused := uploads().refused):
        return
    file, options = refused.request.file, refused.request.options
    with st.container(horizontal=True, vertical_alignment="center"):
        st.error(plain(refused.message))
        with st.popover("Reading options"):
            option_widgets(
                "refused", options, ReadOptions(), refused.sheets, partial(_request, file)
            )
        if awaited() and refused.readable:
            st.button("Use it anyway", on_click=_request, args=(file, options, True))
        st.button("Dismiss", on_click=_dismiss)


def _dismiss() -> None:
    uploads().refused = None


def ask_for_file() -> None:
    hint = links.get(Source.file_hint)
    lead = f"The link describes it as **{plain(quoted(hint, 90))}**." if hint else ""
    layout.heading("This view needs its file", lead)
    st.markdown(
        "The link holds the settings, but never the rows. Upload the file that it was made on "
        "to see the same view, or choose other data in the sidebar."
    )
    uploader("The file that the link was made on", "page")
