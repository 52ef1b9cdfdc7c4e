"""The controls and text of /model."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from shrinklab.analysis.export import downloads
from shrinklab.analysis.predictor import Predictor
from shrinklab.analysis.result import Result
from shrinklab.analysis.spec import Spec
from shrinklab.datasets.wording import shorten
from shrinklab.figures.model.case import has_nomogram
from shrinklab.figures.model.performance import comparison
from shrinklab.pages.fit.model.page.coefficients import coefficient_table
from shrinklab.pages.fit.model.page.exports import exports
from shrinklab.pages.fit.model.page.hold_out import hold_out_control
from shrinklab.pages.fit.model.page.pins import compare, pin_button
from shrinklab.pages.fit.model.page.transforms import transform_control
from shrinklab.pages.fit.model.view import (
    VIEWS,
    View,
    current_case,
    effect_column,
    picture,
    scores_are_to_come,
)
from shrinklab.ui import layout, links, state, widgets
from shrinklab.ui.case import show_case
from shrinklab.ui.findings import show_diagnosis, show_leaks
from shrinklab.ui.new_rows import new_rows
from shrinklab.ui.player import player
from shrinklab.ui.text import plain


def show() -> None:
    # The controls come first: a hold-out or a log that allows no fit must still be there to undo.
    top = st.container()
    with _inline("main"):
        widgets.segments(View.show, "Show", VIEWS, label_visibility="collapsed")
        hold_out_control()
        transform_control()
        pin_button()
    view, result = links.read(View), Result(state.current_analysis())
    model = result.model
    with top:
        layout.heading("Model", plain(f"{model.summary} {model.trained_on}"))
        if not model.fit.converged:
            st.warning("Not certified: the solver stopped short of the optimum at this λ.")
    show_leaks(model.study)
    _PARTS[view.show](view, result)


def _inline(name: str) -> DeltaGenerator:
    """A row of controls whose labels stand beside them."""
    return layout.controls(name).container(
        horizontal=True, vertical_alignment="center", gap="xsmall"
    )


def _coefficients(view: View, result: Result) -> None:
    numbers, beside = st.columns([1.15, 1] if result.study.terms.ratio else [1, 1.2])
    with numbers:
        coefficient_table(result.model)
    with beside:
        player(picture(view, result.analysis))
    show_diagnosis(result)


def _scores(view: View, result: Result) -> None:
    player(picture(view, result.analysis))
    if result.study.quadratic or scores_are_to_come(result.analysis):
        return
    if not isinstance(result.honest, str):
        player(comparison(result, result.honest), name="comparison")


def _effect(view: View, result: Result) -> None:
    columns = list(dict.fromkeys(feature.column for feature in result.model.design.features))
    with layout.controls("effect"):
        widgets.column(
            View.column,
            "Column",
            columns,
            effect_column(view, result.model),
            label_visibility="collapsed",
        )
    player(picture(view, result.analysis))


def _row(view: View, result: Result) -> None:
    predictor, rows = result.predictor, result.study.table.n_rows
    with _inline("row"):
        binding = widgets.bind(
            View.row, view.row if 0 < view.row <= rows else None, partial(links.put, View.case, {})
        )
        st.markdown("Start from row", width="content")
        st.number_input(
            "Start from row",
            1,
            rows,
            None,
            placeholder="A typical case",
            label_visibility="collapsed",
            width=190,
            **binding,
        )
        if predictor.horizon is not None:
            _horizon(predictor)
        if has_nomogram(predictor):
            widgets.toggle(View.nomogram, "Nomogram")
        if view.case:
            st.button("Undo the edits", on_click=links.put, args=(View.case, {}))
    show_case(
        predictor, current_case(view, result), View.case, partial(picture, view, result.analysis)
    )


def _predict(view: View, result: Result) -> None:
    if result.predictor.horizon is not None:
        with _inline("horizon"):
            _horizon(result.predictor)
    new_rows(result.predictor, downloads.file_name(result.study, "predictions.csv"))


def _horizon(predictor: Predictor) -> None:
    st.markdown(plain(f"Survival at {shorten(predictor.outcome.time or '')} ="), width="content")
    last = float(state.current_analysis().study.design.y[:, 0].max())
    binding = widgets.bind(Spec.horizon, predictor.horizon)
    st.number_input(
        "Horizon",
        0.0,
        last,
        step=1.0,
        format="%g",
        width=150,
        label_visibility="collapsed",
        **binding,
    )


_PARTS: dict[str, Callable[[View, Result], None]] = {
    "coefficients": _coefficients,
    "scores": _scores,
    "effect": _effect,
    "row": _row,
    "compare": compare,
    "predict": _predict,
    "export": lambda _view, result: exports(result),
}
