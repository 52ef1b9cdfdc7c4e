"""Predictions for a second file. Like the first, it lives in the visitor's session only."""

from dataclasses import dataclass, field
from functools import partial

import pandas as pd
import streamlit as st

from shrinklab.analysis.admission import Cost, admitted
from shrinklab.analysis.export.downloads import prediction_columns, predictions_csv
from shrinklab.analysis.predictions import Predictions, meaning, predict, score_sentence
from shrinklab.analysis.predictor import Predictor
from shrinklab.datasets import (
    DataError,
    NewRows,
    OpenQuestion,
    ReadOptions,
    Rules,
    memory_to_read,
    read_new_rows,
    sheet_names,
)
from shrinklab.datasets.wording import counted, named
from shrinklab.ui.reading import folded_notes, option_widgets, show_decisions
from shrinklab.ui.tables import download, show_notes, table_size
from shrinklab.ui.text import plain
from shrinklab.ui.uploads import File

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 100, 30
_NOTES_SHOWN = 3
_KEY = "new-rows"


@dataclass
class Given:
    file: File
    options: ReadOptions = field(default_factory=ReadOptions)
    read_by: object = None
    rows: NewRows | None = None

    def read(self, rules: Rules) -> NewRows:
        if self.rows is None or self.read_by != (rules, self.options):
            self.rows = None
            with admitted(f"Reading {self.file.name}", Cost(memory_to_read(self.file.content))):
                self.rows = read_new_rows(self.file.content, self.file.name, rules, self.options)
            self.read_by = rules, self.options
        return self.rows

    def answer(self, change: ReadOptions) -> None:
        self.options |= change


def new_rows(predictor: Predictor, file_name: str) -> None:
    """`file_name` is for the download."""
    needed = [*predictor.by_column, *filter(None, [predictor.outcome.exposure])]
    label = f"Rows to predict. They need {named(needed, 10)}." if needed else "Rows to predict."
    st.file_uploader(plain(label), key=f"{_KEY}-uploader", on_change=_received)
    given: Given | None = st.session_state.get(_KEY)
    if given is None:
        st.caption(plain(f"{meaning(predictor)} Rows that hold the outcome are also scored."))
        return
    try:
        rows = given.read(predictor.rules)
        predictions = predict(predictor, rows.table)
    except OpenQuestion as doubt:
        show_decisions(doubt.questions, given.answer, _KEY)
        return
    except DataError as error:
        st.error(plain(f"{given.file.name}: {error}"))
        _options(given)
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        only = st.selectbox(
            "Hand back",
            rows.header,
            None,
            placeholder="All columns",
            width=200,
            help="Or just an identifier",
        )
        download(
            "Download predictions", file_name, partial(predictions_csv, rows, predictions, only)
        )
        _options(given)
    size = f"{counted(len(predictions.values), 'row')} of {given.file.name}."
    st.markdown(plain(f"{size} {meaning(predictor)} {score_sentence(predictions)}"))
    notes = [*rows.notes, *predictions.notes]
    show_notes(notes[:_NOTES_SHOWN])
    folded_notes(notes[_NOTES_SHOWN:])
    _preview(rows, predictions, only)


def _preview(rows: NewRows, predictions: Predictions, only: str | None) -> None:
    """The predictions come first here, where a wide table would hide them."""
    columns, count = (
        [*prediction_columns(rows, predictions, only).items()],
        len(predictions.columns),
    )
    shown = [*columns[-count:], *columns[:-count][:_PREVIEW_COLUMNS]]
    frame = pd.DataFrame({name: cells[:_PREVIEW_ROWS] for name, cells in shown})
    st.dataframe(frame, placeholder="", **table_size(min(len(frame), 8)))


def _received() -> None:
    given = st.session_state[f"{_KEY}-uploader"]
    st.session_state[_KEY] = given and Given(File(given.name, given.getvalue()))


def _options(given: Given) -> None:
    understood = given.rows.table.understood if given.rows else ReadOptions()
    with st.popover("Reading options"):
        reread = partial(setattr, given, "options")
        option_widgets(_KEY, given.options, understood, sheet_names(given.file.content), reread)
