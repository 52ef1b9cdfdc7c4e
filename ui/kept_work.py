"""The target, roles and other choices made on an upload, carried to its next version."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from shrinklab.analysis.spec import Spec
from shrinklab.datasets import Table
from shrinklab.ui import links

_KEYS = [key for key in Spec.keys.values() if key.of_data and key is not Spec.read]


@dataclass(frozen=True)
class Work:
    """The settings that speak of a table."""

    texts: Mapping[links.Slot, str] = field(default_factory=dict)
    columns: frozenset[str] = frozenset()
    fingerprint: str = ""

    def resembles(self, table: Table) -> bool:
        return 2 * len(self.columns & table.columns.keys()) > len(self.columns)

    def values_for(self, table: Table) -> dict[str, Any]:
        """By key, what still has a meaning for another table."""
        given = {k.name: k.parse(t) for k in _KEYS if (t := self.texts.get(("", k.name)))}
        target = given.get(Spec.target.name)
        same_model = self.resembles(table) and (target is None or target in table.columns)
        values: dict[str, Any] = {}
        for name, value in given.items():
            if isinstance(value, Mapping):
                values[name] = {c: item for c, item in value.items() if c in table.columns}
            elif isinstance(value, tuple | frozenset):
                values[name] = type(value)(c for c in value if c in table.columns)
            elif value in self.columns:
                values |= {name: value} if value in table.columns else {}
            elif same_model and not (name == Spec.lam.name and isinstance(value, float)):
                values[name] = value
        return values


@dataclass
class KeptWork:
    latest: Work = field(default_factory=Work)
    earlier: Work = field(default_factory=Work)
    """Work on columns that are gone. They return when a wrong header row is put right."""

    def note(self, table: Table) -> None:
        session = links.session()
        for key in _KEYS:
            links.get(key)  # drops a value that is malformed
        texts = {slot: text for slot, text in session.texts.items() if slot in session.of_data}
        self.latest = Work(texts, frozenset(table.columns), table.fingerprint)

    def restore(self, table: Table) -> None:
        """Replace the settings of the data by those that hold for `table`."""
        session = links.session()
        session.forget(session.of_data)
        if table.fingerprint == self.latest.fingerprint:
            for slot, text in self.latest.texts.items():
                session.store(slot, text)
            return
        returns = not self.latest.resembles(table) and self.earlier.resembles(table)
        work = self.earlier if returns else self.latest
        links.apply({Spec.keys[name]: value for name, value in work.values_for(table).items()})
        if not self.latest.resembles(table) and any(
            ("", k.name) in self.latest.texts for k in _KEYS
        ):
            self.earlier = self.latest
