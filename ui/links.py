"""The settings of a session, held as the text that a link carries and mirrored in the URL."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar
from urllib.parse import urlencode

import streamlit as st

from shrinklab.analysis.keys import Key, Name, Settings
from shrinklab.analysis.source import Source
from shrinklab.analysis.spec import Spec
from shrinklab.datasets.wording import shorten

T = TypeVar("T")
Table = TypeVar("Table", bound=Settings)

# A setting's place: its page ("" where all pages share it) and its key in the URL.
Slot = tuple[str, str]

SHARED = Source.keys | Spec.keys


@dataclass
class Session:
    page: str = ""
    texts: dict[Slot, str] = field(default_factory=dict)
    of_data: set[Slot] = field(default_factory=set)
    notices: list[str] = field(default_factory=list)
    query: dict[str, str] | None = None
    """What we last wrote to the URL."""
    edited: bool = False
    """Whether a setting has changed since then."""

    def slot(self, key: Key[Any]) -> Slot:
        return ("" if key.owner.shared else self.page, key.name)

    def store(self, slot: Slot, text: str | None) -> None:
        if text is None:
            self.texts.pop(slot, None)
        else:
            self.texts[slot] = text
        self.edited = True
        self.notices.clear()

    def forget(self, slots: set[Slot]) -> None:
        for slot in slots:
            self.store(slot, None)

    def own_slots(self) -> set[Slot]:
        """The settings that belong to the current page alone."""
        return {slot for slot in self.texts if slot[0] == self.page}

    def current_query(self) -> dict[str, str]:
        return {key: text for (page, key), text in self.texts.items() if page in ("", self.page)}


def session() -> Session:
    current: Session = st.session_state.setdefault("settings", Session())
    return current


def get(key: Key[T]) -> T:
    current = session()
    if (text := current.texts.get(current.slot(key))) is not None:
        try:
            return key.parse(text)
        except ValueError:
            reject(key, key.accepts)
    return key.default


def put(key: Key[T], value: T) -> None:
    current = session()
    current.store(current.slot(key), None if value == key.default else key.format(value))


def apply(values: Mapping[Key[Any], Any]) -> None:
    """Change several settings at once; made to be a button's `on_click`."""
    for key, value in values.items():
        put(key, value)


def read(table: type[Table]) -> Table:
    return table(**{name: get(key) for name, key in table.keys.items()})


def write(settings: Settings) -> None:
    apply({key: getattr(settings, name) for name, key in settings.keys.items()})


def among(key: Name, names: Sequence[str]) -> str | None:
    """The value, provided that it is one of `names`."""
    name = get(key)
    if name is None or name in names:
        return name
    reject(key, "one of the names offered for these data")
    return None


def reject(key: Key[Any], accepts: str) -> None:
    """Fall back to the default, and say why."""
    current = session()
    given = f"{key.name}={shorten(current.texts.pop(current.slot(key), ''), 40)}"
    current.notices.append(f"“{given}” was ignored: it must be {accepts}.")


def open_page(page: str, view: type[Settings]) -> None:
    """Take the settings from the URL if the browser changed it: a new link, or Back."""
    current = session()
    arrived = page != current.page
    current.page = page
    current.of_data |= {current.slot(key) for key in (SHARED | view.keys).values() if key.of_data}
    query = st.query_params.to_dict()
    # Navigation clears the URL, and an empty URL must not clear the settings.
    if query and (arrived or (query != current.query and not current.edited)):
        kept = {slot: text for slot, text in current.texts.items() if slot[0] not in ("", page)}
        given = {("" if key in SHARED else page, key): text for key, text in query.items()}
        current.texts = kept | given


def write_url() -> None:
    current = session()
    current.query, current.edited = current.current_query(), False
    if current.query != st.query_params.to_dict():
        st.query_params.from_dict(current.query)


def query_string() -> str:
    return urlencode(session().current_query(), safe=",:")
