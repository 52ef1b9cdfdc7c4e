"""Streamlit widgets bound to settings. Each returns the setting's current value."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from shrinklab.analysis.keys import Choice, Flag, Key, N, Name, Number, S
from shrinklab.ui import links

Experiments = Mapping[str, Mapping[Key[Any], Any]]


def bind(
    key: Key[Any], shown: Any, after: Callable[[], None] | None = None, part: str = ""
) -> dict[str, Any]:
    """The arguments that make any widget show `shown` and write its changes to `key`.

    `after` runs once the user has changed it. `part` tells apart two widgets of one setting.
    """
    name = "-".join(["set", *links.session().slot(key), part])
    editions = st.session_state.setdefault("editions", {})
    # A widget in a closed popover misses a new value, and would send its old one back as a change.
    # So when a setting is changed from elsewhere, its widget is replaced.
    if st.session_state.get(f"{name}-{editions.setdefault(name, 0)}", shown) != shown:
        editions[name] += 1
    widget = f"{name}-{editions[name]}"
    # On every run: a widget in a popover mounts late, and knows only the latest run's value.
    st.session_state[widget] = shown

    def changed() -> None:
        value = st.session_state[widget]
        links.put(key, key.default if value is None else value)
        if after:
            after()

    return {"key": widget, "on_change": changed}


def segments(key: Choice[S], label: str, labels: Mapping[S, str], **options: Any) -> S:
    """A row of buttons, for a few short choices."""
    value = links.get(key)
    binding = bind(key, value, options.pop("after", None))
    st.segmented_control(
        label, list(labels), format_func=labels.__getitem__, required=True, **binding, **options
    )
    return value


def select(key: Choice[S], label: str, labels: Mapping[S, str], **options: Any) -> S:
    value = links.get(key)
    binding = bind(key, value, options.pop("after", None))
    st.selectbox(label, list(labels), format_func=labels.__getitem__, **binding, **options)
    return value


def column(key: Name, label: str, names: Sequence[str], default: str, **options: Any) -> str:
    """A choice among names from the user's data. A select box shows them as plain text."""
    chosen = links.among(key, names)
    value = default if chosen is None else chosen
    st.selectbox(label, names, **bind(key, value, options.pop("after", None)), **options)
    return value


def toggle(key: Flag, label: str, **options: Any) -> bool:
    value = links.get(key)
    st.toggle(label, **bind(key, value, options.pop("after", None)), **options)
    return value


def slider(key: Number[N], label: str, **options: Any) -> N:
    value = links.get(key)
    binding = bind(key, value, options.pop("after", None))
    st.slider(label, key.low, key.high, **binding, **options)
    return value


def steps(key: Number[N], label: str, values: Sequence[N], **options: Any) -> N:
    """A slider over uneven values, such as 0, 0.1, 1, 10. A link's own value joins them."""
    value = links.get(key)
    binding = bind(key, value, options.pop("after", None))
    offered: list[float] = [*values, value]
    st.select_slider(label, sorted(set(offered)), format_func="{:g}".format, **binding, **options)
    return value


def number(key: Number[N], label: str, **options: Any) -> N:
    value = links.get(key)
    binding = bind(key, value, options.pop("after", None))
    st.number_input(label, key.low, key.high, **binding, **options)
    return value


def experiments(trials: Experiments) -> None:
    """One button a trial. Each starts from the page's defaults and changes the given settings."""

    def start(settings: Mapping[Key[Any], Any]) -> None:
        session = links.session()
        session.forget(session.own_slots())
        links.apply(settings)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="trials"):
        st.caption("Try", width="content")
        for label, settings in trials.items():
            st.button(label, on_click=start, args=(settings,))


def two_features(across: Name, up: Name, names: Sequence[str], shown: Sequence[str]) -> None:
    """Select boxes for two different features, of which `shown` are the current ones."""
    column(across, "Across", names, shown[0])
    if len(shown) > 1:
        if links.get(up) == shown[0]:
            links.put(up, None)
        column(up, "Up", [name for name in names if name != shown[0]], shown[1])
