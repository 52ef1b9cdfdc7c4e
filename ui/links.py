"""The settings of a session, held as the text that a link carries."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar
from urllib.parse import urlencode

import streamlit as st

from shrinklab.analysis.keys import Key, Name, Settings
from shrinklab.analysis.source import Source
from shrinklab.analysis.spec import Spec
from shrinklab.datasets.wording import shorten
from shrinklab.figures.view import PageView

T = TypeVar("T")
Table = TypeVar("Table", bound=Settings)

# A setting's place: its page ("" where all pages share it) and its key in the URL.
Slot = tuple[str, str]

SHARED = Source.keys | Spec.keys
# A lesson has its own copy of these, so that nothing done there changes the user's model.
COPIED = {key.name for key in (Spec.penalty, Spec.mix, Spec.lam, Spec.standardize, Spec.intercept)}


@dataclass
class Session:
    page: str = ""
    view_type: type[PageView] = PageView
    edits_model: bool = True
    """Whether this page changes the user's model, rather than a copy of its own."""
    texts: dict[Slot, str] = field(default_factory=dict)
    of_data: set[Slot] = field(default_factory=set)
    """The settings that speak of the current data."""
    notices: list[str] = field(default_factory=list)
    link: dict[str, str] = field(default_factory=dict)
    """The link that this run has followed, if any."""
    query: dict[str, str] | None = None
    """The link to the view that was last drawn."""
    unchecked: bool = False
    """Whether the settings are a link's, and have not yet been tried on its data."""
    approved: bool = True
    """Whether long work may start. After a link, the visitor has to say so first."""
    navigated: bool = False
    """Whether this run came from another page by the menu, rather than by a link, Back or `go`."""
    destination: str | None = None
    """Where `go` is going."""
    view: PageView | None = None
    """The page's settings, until one of them changes."""

    def is_copy(self, key: Key[Any]) -> bool:
        return key.owner.shared and key.name in COPIED and not self.edits_model

    def slot(self, key: Key[Any]) -> Slot:
        return ("" if key.owner.shared and not self.is_copy(key) else self.page, key.name)

    def source(self, key: Key[Any]) -> Slot:
        """Where the value comes from: a copy follows the user's model until it is changed."""
        slot = self.slot(key)
        return ("", key.name) if self.is_copy(key) and slot not in self.texts else slot

    def store(self, slot: Slot, text: str | None) -> None:
        if text is None:
            self.texts.pop(slot, None)
        else:
            self.texts[slot] = text
        self.view = None
        if not self.unchecked:
            self.notices.clear()

    def forget(self, slots: Iterable[Slot]) -> None:
        for slot in list(slots):
            self.store(slot, None)

    def own_slots(self) -> set[Slot]:
        """The settings of the current page's view."""
        return {(self.page, name) for name in self.view_type.keys}


def session() -> Session:
    current: Session = st.session_state.setdefault("settings", Session())
    return current


def current_view() -> PageView:
    current = session()
    if current.view is None:
        current.view = read(current.view_type)
    return current.view


def get(key: Key[T]) -> T:
    """To a view with an example of its own, all settings of the data are at their defaults."""
    current = session()
    if key.owner.shared and key.name not in COPIED and not current_view().uses_data:
        return key.default
    if (text := current.texts.get(current.source(key))) is not None:
        try:
            return key.parse(text)
        except ValueError:
            reject(key, key.accepts)
    return key.default


def put(key: Key[T], value: T) -> None:
    current = session()
    unset = value == key.default and not current.is_copy(key)
    current.store(current.slot(key), None if unset else key.format(value))


def reset(key: Key[Any]) -> None:
    """Return a shared setting to its default, in the user's model and in every copy."""
    current = session()
    current.forget(slot for slot in current.texts if slot[1] == key.name)


def apply(values: Mapping[Key[Any], Any]) -> None:
    """Change several settings at once; made to be a button's `on_click`."""
    for key, value in values.items():
        put(key, value)


def start_over(values: Mapping[Key[Any], Any]) -> None:
    """Return this page to its defaults and the user's model, then change these settings."""
    current = session()
    current.forget(slot for slot in current.texts if slot[0] == current.page)
    apply(values)


def go(address: str, texts: Mapping[str, str]) -> None:
    """Switch to a page, with exactly these as its own settings. It may be a button's `on_click`."""
    current = session()
    current.forget(slot for slot in current.texts if slot[0] == address)
    for name, text in texts.items():
        current.store((address, name), text)
    current.destination = address
    st.switch_page(st.session_state["pages"][address])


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
    """Fall back to the default. Only a link is told why: a visitor's own choice just lapses."""
    current = session()
    given = f"{key.name}={shorten(current.texts.pop(current.source(key), ''), 40)}"
    current.view = None
    if current.unchecked:
        current.notices.append(f"“{given}” was ignored: it must be {accepts}.")


def current_query() -> dict[str, str]:
    """The settings that act on this view and differ from their defaults."""
    current, view = session(), current_view()
    query = {}
    for name, key in (view.shared_keys() | view.keys).items():
        text = current.texts.get(current.source(key))
        if text is not None and not (current.is_copy(key) and text == key.format(key.default)):
            query[name] = text
    return query


def encoded(query: Mapping[str, str]) -> str:
    return urlencode(query, safe=",:")
