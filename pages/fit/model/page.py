"""The controls and text of /model."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from shrinklab.analysis.cache import cached
from shrinklab.analysis.export import downloads
from shrinklab.analysis.export.downloads import predictions_csv
from shrinklab.analysis.export.equivalents import equivalents
from shrinklab.analysis.export.scripts import python_script, r_script
from shrinklab.analysis.model import Model
from shrinklab.analysis.predictions import predict, read_new_rows
from shrinklab.analysis.source import UPLOAD, Source
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Study
from shrinklab.analysis.validation.holdout import parts_of
from shrinklab.datasets import DataError, ReadOptions, Table, sheet_names
from shrinklab.datasets.names import made_unique
from shrinklab.datasets.wording import counted, named, number
from shrinklab.figures.report import report_html
from shrinklab.pages.fit.model.view import VIEWS, View, picture
from shrinklab.ui import layout, links, state, widgets
from shrinklab.ui.findings import show_leaks
from shrinklab.ui.player import player
from shrinklab.ui.reading import option_widgets
from shrinklab.ui.tables import download, name_width, show_notes, table_size
from shrinklab.ui.text import plain
from shrinklab.ui.uploads import File


def show() -> None:
    # The controls come first: a hold-out that allows no fit must still be there to undo.
    top = st.container()
    with layout.controls():
        widgets.segments(View.show, "Show", VIEWS, label_visibility="collapsed")
        hold_out_control()
    view, analysis = links.read(View), state.current_analysis()
    model = Model(analysis.study, analysis.lam)
    with top:
        layout.heading("Model", plain(f"{model.summary} {model.trained_on}"))
        if not model.fit.converged:
            st.warning("Not certified: the solver stopped short of the optimum at this λ.")
    show_leaks(model.study)
    if view.show == "coefficients":
        numbers, beside = st.columns([2, 3])
        with numbers:
            coefficient_table(model)
        with beside:
            player(picture(view, analysis))
    elif view.show == "scores":
        player(picture(view, analysis))
    elif view.show == "predict":
        new_rows(model)
    else:
        exports(model)


DEFAULT_SHARE = 0.2
_KIND_KEY = "hold-out-kind"
_NONE, _SHARE, _COLUMN = "None", "A share", "By a column"


def hold_out_control() -> None:
    hold_out = state.current_spec().hold_out
    kind = _COLUMN if hold_out.column else _SHARE if hold_out.share else _NONE
    columns = state.hold_out_columns()

    def changed() -> None:
        chosen = st.session_state[_KIND_KEY]
        links.put(Spec.holdout, DEFAULT_SHARE if chosen == _SHARE else 0.0)
        links.put(Spec.holdout_column, columns[0] if chosen == _COLUMN else None)
        _forget_value()

    with st.popover("Hold out rows", icon=":material/call_split:"):
        st.session_state[_KIND_KEY] = kind
        kinds = [_NONE, _SHARE, *[_COLUMN] * bool(columns)]
        st.segmented_control("Hold out", kinds, required=True, key=_KIND_KEY, on_change=changed)
        if hold_out.column:
            table = state.current_table()
            widgets.column(
                Spec.holdout_column, "Column", columns, hold_out.column, after=_forget_value
            )
            parts = list(parts_of(table.columns[hold_out.column]))
            widgets.column(
                Spec.holdout_value, "Held out where it is", parts, hold_out.marker(table)
            )
        elif hold_out.share:
            widgets.steps(Spec.holdout, "Share of the rows", [0.1, 0.2, 0.25, 0.3, 0.5])
            widgets.number(Spec.holdout_seed, "Seed")
        st.caption("Held-out rows take no part in any page's fit. They only score the model.")


def _forget_value() -> None:
    links.put(Spec.holdout_value, None)


MOST_LISTED = 1000
_TITLES = {"coefficient": "Coefficient", "per_sd": "Per SD", "relaxed": "Relaxed"}
_WIDTHS = {"True": 60}
_HELP = {
    "Coefficient": "In the units of the feature and the target.",
    "Per SD": "Standardised: for one standard deviation of the feature. Its intercept is the "
    "prediction with every feature at its mean.",
    "Relaxed": "Least squares on the kept features alone: the same choice, without shrinkage.",
    "True": "The coefficient that generated the data.",
}


def coefficient_table(model: Model) -> None:
    frame, notes = cached(_coefficients, model.study, model.lam)
    formats: dict[str, Any] = {name: partial(number, digits=4) for name in frame.columns[1:]}
    config = {
        name: st.column_config.NumberColumn(help=_HELP[name], width=_WIDTHS.get(name, 80))
        for name in formats
    }
    config["Feature"] = st.column_config.TextColumn(width=name_width(frame["Feature"], 158))
    st.dataframe(frame.style.format(formats), column_config=config, **table_size(len(frame)))
    show_notes(notes)


def _coefficients(study: Study, lam: float) -> tuple[pd.DataFrame, list[str]]:
    """The intercept, then the features from the largest effect down."""
    model = Model(study, lam)
    names = model.design.names
    columns = {_TITLES[key]: values for key, values in model.coefficients().items()}
    if study.truth is not None:
        columns["True"] = np.r_[0.0, study.truth]
    order = np.r_[0, 1 + model.by_effect[:MOST_LISTED]]
    frame = pd.DataFrame({"Feature": model.labels, **columns}).take(order).reset_index(drop=True)
    notes = list(filter(None, [*model.notes, model.scale_note]))
    if model.relaxed.minimum_norm and not model.fit.minimum_norm:
        notes.append(
            "The kept features are dependent, so the relaxed fit is the one of least norm."
        )
    if len(names) > MOST_LISTED:
        notes.append(f"These are the {MOST_LISTED:,} largest. The download has all {len(names):,}.")
    return frame, notes


def exports(model: Model) -> None:
    study = model.study
    st.markdown("**Report**, as one HTML file that works offline")
    with st.container(horizontal=True, vertical_alignment="center"):
        # Made in the page's run, not on download, so that a slow one shows its progress.
        wanted, ready = st.button("Make the report"), st.container(width="content")
        row_level = st.checkbox("Include row-level plots")
    if wanted:
        report = report_html(study, links.get(Spec.lam), row_level=row_level)
        with ready:
            download("Download the report", "report.html", lambda: report)

    st.markdown("**Tables**, as CSV. For a figure, point at it on any page and choose PNG or SVG.")
    with st.container(horizontal=True):
        download("Coefficients", "coefficients.csv", partial(downloads.coefficients_csv, model))
        download("Path", "path.csv", partial(downloads.path_csv, study))
        download("CV table", "cross-validation.csv", partial(downloads.cross_validation_csv, study))
        download("Rows used", "rows.csv", partial(downloads.rows_csv, model))

    st.markdown("**The same model elsewhere**")
    for equivalent in equivalents(model):
        where, setting = st.columns([2, 3], vertical_alignment="center")
        where.markdown(f"{equivalent.where}  \n:small[:gray[{equivalent.condition}]]")
        setting.code(equivalent.setting, language=None, wrap_lines=True)
    with st.container(horizontal=True):
        download("Python script", "model.py", partial(python_script, model))
        download("R script", "model.R", partial(r_script, model))
        if links.get(Source.data) != UPLOAD:
            download(
                plain(study.table.name), study.table.name, partial(downloads.table_csv, study.table)
            )
    st.caption(
        plain(f"Each script reads {study.table.name} as it is, and prints the coefficients.")
    )


_PREVIEW_ROWS, _PREVIEW_COLUMNS = 100, 30
_KEY = "new-rows"


@dataclass
class NewRows:
    file: File
    options: ReadOptions = field(default_factory=ReadOptions)
    read_for: object = None
    """What `table` was read for: which columns are numbers depends on the model."""
    table: Table | None = None

    def read(self, model: Model) -> Table:
        purpose = model.study.table.fingerprint, model.design.features, self.options
        if self.table is None or self.read_for != purpose:
            self.table = None
            self.table = read_new_rows(model, self.file.content, self.file.name, self.options)
            self.read_for = purpose
        return self.table


def new_rows(model: Model) -> None:
    needed = list(dict.fromkeys(model.design.features[j].column for j in model.kept))
    label = f"Rows to predict. They need {named(needed, 10)}." if needed else "Rows to predict."
    st.file_uploader(plain(label), key=f"{_KEY}-uploader", on_change=_received)
    given: NewRows | None = st.session_state.get(_KEY)
    if given is None:
        return
    try:
        predictions = predict(model, given.read(model))
    except DataError as error:
        st.error(plain(f"{given.file.name}: {error}"))
        _options(given)
        return
    table = predictions.table
    with st.container(horizontal=True, vertical_alignment="center"):
        download(
            "Download predictions", "predictions.csv", partial(predictions_csv, model, predictions)
        )
        _options(given)
        st.markdown(plain(f"{counted(table.n_rows, 'row')} of {table.name}."))
    show_notes(predictions.notes)
    columns = list(table.columns.values())[:_PREVIEW_COLUMNS]
    names = made_unique([f"predicted {model.design.target}", *(c.name for c in columns)])
    cells = [predictions.values[:_PREVIEW_ROWS], *(c.cells(_PREVIEW_ROWS) for c in columns)]
    frame = pd.DataFrame(dict(zip(names, cells, strict=True)))
    st.dataframe(frame, placeholder="", **table_size(min(len(frame), 10)))


def _received() -> None:
    given = st.session_state[f"{_KEY}-uploader"]
    st.session_state[_KEY] = given and NewRows(File(given.name, given.getvalue()))


def _options(given: NewRows) -> None:
    understood = given.table.understood if given.table else ReadOptions()
    sheets = given.table.sheets if given.table else sheet_names(given.file.content)
    with st.popover("Reading options"):
        option_widgets(_KEY, given.options, understood, sheets, partial(setattr, given, "options"))
