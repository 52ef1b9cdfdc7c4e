"""The controls and text of /cross-validation."""

from contextlib import suppress
from functools import partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from shrinklab.analysis.cache import cached
from shrinklab.analysis.export.downloads import cross_validation_csv, file_name
from shrinklab.analysis.result import Result
from shrinklab.analysis.spec import ROW_ORDER, Spec
from shrinklab.analysis.study import Analysis
from shrinklab.analysis.terms import capitalised
from shrinklab.analysis.validation.folds import FoldPlan, Scheme, column_choices
from shrinklab.datasets import DataError
from shrinklab.pages.course.page import next_link
from shrinklab.pages.fit.cross_validation.mix_scene import CLICK
from shrinklab.pages.fit.cross_validation.mixes import MixCurve, best_curve, mix_curves
from shrinklab.pages.fit.cross_validation.view import VIEWS, View, criteria, mixes_so_far, picture
from shrinklab.solvers import FAMILIES
from shrinklab.ui import layout, links, state, widgets
from shrinklab.ui.findings import show_diagnosis, show_leaks
from shrinklab.ui.player import player
from shrinklab.ui.tables import download
from shrinklab.ui.text import plain

_SCHEMES = {
    Scheme.SHUFFLED: ("Shuffled", "Rows are dealt at random. Repeats average several deals."),
    Scheme.GROUP: ("By group", "All rows of a group, such as one patient, share a fold."),
    Scheme.TIME: ("In time order", "Each stretch of time is predicted from earlier rows only."),
    Scheme.COLUMN: ("From a fold column", "Each value of the column is one fold."),
    Scheme.LEAVE_ONE_OUT: ("Leave one out", "Each row is predicted from all the others."),
}


def show() -> None:
    view, analysis = links.read(View), state.current_analysis()
    layout.heading("Cross-validation", "Each fold is scored by a model that never saw its rows.")
    controls = layout.controls().container(
        horizontal=True, vertical_alignment="center", gap="xsmall"
    )
    with controls:
        widgets.segments(View.view, "View", VIEWS, label_visibility="collapsed")
        _fold_editor(analysis)
    show_leaks(analysis.study)
    {"curve": _error_curve, "mix": _mixes, "criteria": _criteria}[view.view](
        view, analysis, controls
    )
    show_diagnosis(Result(analysis), controls)
    name = file_name(analysis.study, "cross-validation.csv")
    download("Download the curve", name, partial(cross_validation_csv, analysis.study))
    layout.mathematics(__file__)
    next_link()


def _error_curve(view: View, analysis: Analysis, controls: DeltaGenerator) -> None:
    with controls:
        widgets.toggle(View.each_fold, "Show each fold")
    player(picture(view, analysis))


def _mixes(view: View, analysis: Analysis, controls: DeltaGenerator) -> None:
    rows = mix_curves(analysis.study, mixes_so_far(analysis.study))
    controls.button("Take the best", on_click=_take, args=(best_curve(rows), None))

    def clicked(point: tuple[float, float]) -> None:
        _take(rows[int(np.clip(round(point[1]), 0, len(rows) - 1))], point[0])

    player(picture(view, analysis), gestures={CLICK: clicked})


def _take(curve: MixCurve, lam: float | None) -> None:
    spec = links.read(Spec).with_l1_ratio(curve.l1_ratio)
    links.write(spec.replace(lam="min" if lam is None else curve.nearest(lam)))


def _criteria(view: View, analysis: Analysis, controls: DeltaGenerator) -> None:
    study, extra_lam = analysis.study, analysis.extra_lam
    try:
        _, picks = cached(criteria, study, extra_lam)
    except DataError as undefined:
        st.info(plain(str(undefined)))
        return
    with controls, st.container(horizontal=True, gap="xsmall", width="content"):
        for name, lam in picks.items():
            st.button(f"Use {name}", on_click=links.put, args=(Spec.lam, lam))
    player(picture(view, analysis))


def _fold_editor(analysis: Analysis) -> None:
    """A button that says what the folds are, and opens their settings."""
    plan, ran = analysis.spec.fold_plan, None
    with suppress(DataError):  # folds that allow no fit must still be here to change
        plan, ran = analysis.study.plan, analysis.study.folds_run
    with st.popover(plain(f"Folds: {plan.describe(14, ran)}"), key="fold-editor"):
        if (family := analysis.spec.family) and len(metrics := FAMILIES[family].metrics) > 1:
            binding = widgets.bind(Spec.metric, analysis.spec.metric or next(iter(metrics)))
            st.selectbox(
                "Choose λ by",
                metrics,
                format_func=lambda name: capitalised(metrics[name].label),
                **binding,
            )
        labels = {kind: label for kind, (label, _) in _SCHEMES.items()}
        forget_column = partial(links.put, Spec.fold_column, None)
        kind = widgets.select(Spec.fold_by, "Divide the rows", labels, after=forget_column)
        st.caption(_SCHEMES[kind][1])
        if kind in (Scheme.GROUP, Scheme.COLUMN, Scheme.TIME):
            _column_box(
                cached(column_choices, analysis.table, state.current_target(), kind), kind, plan
            )
        with st.container(horizontal=True):
            if kind.random or kind is Scheme.TIME:
                widgets.number(Spec.folds, "Folds")
            if kind.random:
                widgets.number(Spec.fold_repeats, "Repeats")
                widgets.number(Spec.fold_seed, "Fold seed")
        if kind is Scheme.SHUFFLED:
            st.toggle(
                "Keep duplicated rows in one fold",
                **widgets.bind(Spec.fold_copies, plan.copies_together),
            )
        if ran is not None and ran < plan.count and (kind.random or kind is Scheme.TIME):
            st.caption(f"There are rows, groups, times or events enough for {ran} folds only.")


def _column_box(suited: list[str], kind: Scheme, plan: FoldPlan) -> None:
    shown = plan.column or (ROW_ORDER if kind is Scheme.TIME else None)
    names = [*suited, ROW_ORDER] if kind is Scheme.TIME else suited
    if shown is not None and shown not in names:
        names = [shown, *names]
    st.selectbox("Column", names, index=None, **widgets.bind(Spec.fold_column, shown))
    if shown is None:
        st.caption("Until you choose one, the folds stay shuffled.")
    elif plan.columns:
        st.caption("This column is not used as a predictor.")
