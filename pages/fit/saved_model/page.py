"""The controls and text of /saved-model."""

from functools import partial

import streamlit as st

from shrinklab.analysis.cases import edited, usual_case
from shrinklab.analysis.export import downloads
from shrinklab.analysis.saved import SavedModel
from shrinklab.datasets import DataError
from shrinklab.figures.model.case import case_picture, has_nomogram
from shrinklab.pages.fit.saved_model.view import VIEWS, View
from shrinklab.ui import layout, links, widgets
from shrinklab.ui.case import show_case
from shrinklab.ui.coefficients import show_coefficients
from shrinklab.ui.new_rows import new_rows
from shrinklab.ui.tables import download, show_notes
from shrinklab.ui.text import plain

_KEY = "saved-model"


def show() -> None:
    layout.heading(
        "Saved model",
        "Predict with a model that was saved earlier. Its training file is not needed.",
    )
    st.file_uploader(
        "A model from Export, `shrinklab fit --save` or `model.save`",
        key=f"{_KEY}-uploader",
        on_change=_received,
    )
    if refusal := st.session_state.get(f"{_KEY}-refusal"):
        st.error(plain(refusal))
    saved: SavedModel | None = st.session_state.get(_KEY)
    if saved is None:
        return
    account, predictor = saved.account, saved.predictor
    st.markdown(plain(f"From {account.file}: {account.summary}"))
    for leak in saved.leaks:
        st.warning(plain(leak))
    with layout.controls():
        shown = widgets.segments(View.show, "Show", VIEWS, label_visibility="collapsed")
        nomogram = (
            shown == "row" and has_nomogram(predictor) and widgets.toggle(View.nomogram, "Nomogram")
        )
    if shown == "predict":
        new_rows(predictor, "predictions" + "-possible-leak" * bool(saved.leaks) + ".csv")
    elif shown == "row":
        case = edited(predictor, usual_case(predictor), links.get(View.case))
        show_case(
            predictor,
            case,
            View.case,
            partial(case_picture, predictor, case, nomogram, saved.spec.penalty),
        )
    else:
        _coefficients(saved)


def _received() -> None:
    """A refused file leaves the previous model in place."""
    given = st.session_state[f"{_KEY}-uploader"]
    st.session_state[f"{_KEY}-refusal"] = None
    try:
        st.session_state[_KEY] = given and SavedModel.from_bytes(given.getvalue())
    except DataError as error:
        st.session_state[f"{_KEY}-refusal"] = f"{given.name} was not opened. {error}"


def _coefficients(saved: SavedModel) -> None:
    labels, columns = saved.predictor.coefficients()
    numbers, words = st.columns(2)
    with numbers:
        show_coefficients(labels, columns, most_rows=10)
        download(
            "Download the coefficients",
            "coefficients.csv",
            partial(downloads.columns_csv, {"feature": labels, **columns}),
        )
    with words:
        st.markdown(plain(saved.account.scored))
        show_notes([warning for warning in saved.account.warnings if warning not in saved.leaks])
