"""The control for logs and powers."""

from collections.abc import Callable, Sequence

import streamlit as st

from shrinklab.analysis.cache import cached
from shrinklab.analysis.spec import Spec
from shrinklab.datasets import Table
from shrinklab.datasets.design import assign_roles
from shrinklab.datasets.outcome import Outcome, OutcomeKind
from shrinklab.datasets.transforms import MOST_POWER, bendable, can_log
from shrinklab.ui import links, state
from shrinklab.ui.text import plain


def transform_control() -> None:
    table, spec = state.current_table(), state.current_spec()
    logs, powers = cached(_choices, table, spec.without(Spec.lam, Spec.logs, Spec.powers))
    count = len(spec.logs) + len(spec.powers)
    with st.popover("Logs and powers" + f" ({count})" * bool(count), key="transforms"):
        _columns_box(
            "Take the log of",
            "logs",
            logs,
            spec.logs,
            lambda names: links.put(Spec.logs, tuple(names)),
        )
        st.caption(
            "A column with zeros takes log(1 + x). The diagnosis offers logs that predict better."
        )

        def keep_degrees(names: list[str]) -> None:
            links.put(Spec.powers, {name: spec.powers.get(name, 2) for name in names})

        _columns_box("Add powers of", "powers", powers, [*spec.powers], keep_degrees)
        for name, degree in spec.powers.items():
            _degree(name, degree)


def _choices(table: Table, spec: Spec) -> tuple[list[str], list[str]]:
    """The columns that can be logged, the target first; and those that can have powers."""
    target = spec.target or ""
    outcome = Outcome(target, time=spec.time, exposure=spec.exposure)
    roles, _ = assign_roles(table, outcome, spec.roles, spec.reserved)
    numbers = [
        n
        for n, role in roles.items()
        if role.predicts and not role.as_levels and bendable(table.columns[n])
    ]
    logs = [target] * (spec.family is OutcomeKind.NUMBER) + numbers
    return [name for name in logs if can_log(table.columns[name])], numbers


def _columns_box(
    label: str,
    name: str,
    offered: list[str],
    chosen: Sequence[str],
    store: Callable[[list[str]], None],
) -> None:
    # A widget in a closed popover misses a new value, so each value has a widget of its own.
    widget = f"{name}-{hash(tuple(chosen))}"
    st.session_state[widget] = list(chosen)

    def changed() -> None:
        store(st.session_state[widget])
        _refit()

    st.multiselect(
        label,
        list(dict.fromkeys([*offered, *chosen])),
        key=widget,
        on_change=changed,
        placeholder="No column",
    )


def _degree(name: str, degree: int) -> None:
    widget = f"degree-{degree}-{name}"
    st.session_state[widget] = degree

    def changed() -> None:
        links.put(Spec.powers, {**links.get(Spec.powers), name: st.session_state[widget]})
        _refit()

    st.number_input(plain(f"Highest power of {name}"), 2, MOST_POWER, key=widget, on_change=changed)


def _refit() -> None:
    """A λ set by hand was on the scale of the previous model."""
    if not isinstance(links.get(Spec.lam), str):
        links.reset(Spec.lam)
