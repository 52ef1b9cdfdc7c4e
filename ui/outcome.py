"""The choice of what is predicted: in the sidebar, and as a question where it must be asked."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Key
from shrinklab.analysis.outcome_choice import OutcomeQuestion
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.terms import TERMS
from shrinklab.datasets import target_choices
from shrinklab.datasets.outcome import OutcomeKind, classes, kinds_for, span_choices
from shrinklab.ui import links, state, widgets
from shrinklab.ui.text import plain

_OF_THE_FAMILY = (Spec.time, Spec.exposure, Spec.horizon, Spec.metric, Spec.lam)


def outcome_controls() -> None:
    table, spec, target = state.current_table(), state.current_spec(), state.current_target()
    widgets.column(
        Spec.target, "Target", cached(target_choices, table), target, after=target_changed
    )
    counts, kinds = classes(table.columns[target]), cached(kinds_for, table, target)
    has_event = spec.event is not None or spec.family in (OutcomeKind.YES_NO, OutcomeKind.SURVIVAL)
    places = st.columns(1 + has_event, gap="xsmall", wrap=False)
    with places[0]:
        labels = {kind: TERMS[kind].outcome for kind in kinds}
        _box("Outcome", Spec.family, labels, spec.family, _family_changed)
    if has_event:
        with places[1]:
            _box("Event", Spec.event, {label: label for label in counts}, spec.event)
    if spec.family is OutcomeKind.SURVIVAL:
        _box(
            "Time to the event",
            Spec.time,
            {name: name for name in cached(span_choices, table, target)},
            spec.time,
        )
    elif spec.family is OutcomeKind.COUNT:
        binding = widgets.bind(Spec.exposure, spec.exposure, _reset_lam)
        st.selectbox(
            "Exposure",
            cached(span_choices, table, target),
            index=None,
            placeholder="None",
            **binding,
        )


def _reset_lam() -> None:
    links.reset(Spec.lam)


def _box(
    label: str,
    key: Key[Any],
    labels: Mapping[Any, str],
    shown: str | None,
    after: Callable[[], None] = _reset_lam,
) -> None:
    """Once chosen, it cannot be cleared."""
    index, binding = None if shown is None else 0, widgets.bind(key, shown, after)
    st.selectbox(label, [*labels], index, labels.__getitem__, placeholder="Choose", **binding)


def target_changed() -> None:
    """Drop the settings that spoke of the previous target."""
    for key in (Spec.family, Spec.event, *_OF_THE_FAMILY):
        links.reset(key)


def _family_changed() -> None:
    for key in (Spec.event, *_OF_THE_FAMILY):
        links.reset(key)
    target = state.current_target()
    links.put(Spec.logs, tuple(name for name in links.get(Spec.logs) if name != target))


def ask(question: OutcomeQuestion) -> None:
    with st.container(border=True):
        st.markdown(f":material/help: {plain(question.question)}")
        if not question.answers:
            st.caption("Choose it in the sidebar.")
        with st.container(horizontal=True):
            for place, (label, changes) in enumerate(question.answers.items()):
                proposed = place == 0 and "family" in changes
                st.button(
                    plain(label),
                    f"outcome-answer-{place}",
                    on_click=_answer,
                    args=(changes,),
                    type="primary" if proposed else "secondary",
                )


def _answer(changes: Mapping[str, Any]) -> None:
    links.apply({Spec.keys[name]: value for name, value in changes.items()})
