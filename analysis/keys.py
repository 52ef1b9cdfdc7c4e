"""Settings, and the keys by which links and saved files hold them.

A class of `Settings` is a table with one `Key` a line. On the class, `Spec.lam` is the key; on an
instance, `spec.lam` is its value. Every key is bounded in a link, so that no link can ask for more
work than the page's own controls can.
"""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Any, ClassVar, Generic, Self, TypeVar, overload

T = TypeVar("T")
S = TypeVar("S", bound=str)
E = TypeVar("E", bound=StrEnum)
N = TypeVar("N", int, float)


class Key(ABC, Generic[T]):
    name: str
    owner: type["Settings"]
    accepts: str
    """The values that a link may give, in words that follow "must be"."""

    def __init__(self, meaning: str, default: T, *, of_data: bool = False) -> None:
        """A key `of_data` returns to its default when the data change, as a name or a λ should."""
        self.meaning, self.default, self.of_data = meaning, default, of_data

    def __set_name__(self, owner: type["Settings"], name: str) -> None:
        self.owner, self.name = owner, name

    @overload
    def __get__(self, settings: "Settings", owner: type) -> T: ...
    @overload
    def __get__(self, settings: object, owner: type) -> Self: ...
    def __get__(self, settings: object, owner: type) -> "Self | T":
        return self.default if isinstance(settings, Settings) else self

    @abstractmethod
    def parse(self, text: str) -> T:
        """The value in a link. Raises ValueError unless it is valid."""

    def format(self, value: T) -> str:
        return str(value)

    def to_json(self, value: T) -> Any:
        """The value in a file, where nothing is rounded."""
        return value

    def from_json(self, value: Any) -> T:
        """Raises ValueError for the wrong type. A file may go beyond the bounds of a link."""
        return self.parse(_typed(value, str))


class Settings:
    """Frozen and hashable. An instance holds only the values that differ from the defaults."""

    keys: ClassVar[dict[str, Key[Any]]] = {}
    shared: ClassVar[bool] = False
    """Whether these are the same on all pages. Otherwise each page has its own."""

    def __init_subclass__(cls) -> None:
        cls.keys = cls.keys | {n: key for n, key in vars(cls).items() if isinstance(key, Key)}

    def __init__(self, **values: Any) -> None:
        if unknown := values.keys() - self.keys.keys():
            raise TypeError(f"{type(self).__name__} has no setting {min(unknown)!r}.")
        vars(self).update(
            {n: value for n, value in values.items() if value != self.keys[n].default}
        )

    def replace(self, **changes: Any) -> Self:
        return type(self)(**vars(self) | changes)

    def without(self, *keys: Key[Any]) -> Self:
        """With these keys at their defaults."""
        return self.replace(**{key.name: key.default for key in keys})

    def to_link(self) -> dict[str, str]:
        return {name: self.keys[name].format(value) for name, value in vars(self).items()}

    @classmethod
    def from_link(cls, texts: Mapping[str, str]) -> Self:
        """Keys of other tables are passed over. Raises ValueError for a bad value."""
        return cls(**{n: key.parse(texts[n]) for n, key in cls.keys.items() if n in texts})

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is frozen; use replace().")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(
            frozenset(
                (name, frozenset(value.items()) if isinstance(value, Mapping) else value)
                for name, value in vars(self).items()
            )
        )

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{n}={v!r}' for n, v in vars(self).items())})"


class Choice(Key[S]):
    """One of some stable values. Labels are the widget's business, and never enter a link."""

    def __init__(
        self, meaning: str, options: Iterable[S], default: S | None = None, *, of_data: bool = False
    ) -> None:
        self.options = list(options)
        super().__init__(meaning, self.options[0] if default is None else default, of_data=of_data)
        self.accepts = f"one of {', '.join(self.options)}"

    def parse(self, text: str) -> S:
        return self.options[[str(option) for option in self.options].index(text)]


class Flag(Key[bool]):
    accepts = "1 or 0"

    def parse(self, text: str) -> bool:
        return bool(["0", "1"].index(text))

    def format(self, value: bool) -> str:
        return str(int(value))

    def from_json(self, value: Any) -> bool:
        return _typed(value, bool)


class Number(Key[N]):
    """A number from `low` to `high`; a whole one if `default` is an int."""

    def __init__(self, meaning: str, default: N, low: N, high: N, *, of_data: bool = False) -> None:
        Key.__init__(self, meaning, default, of_data=of_data)
        self.low: N = low
        self.high: N = high
        kind = "a whole number" if isinstance(default, int) else "a number"
        self.accepts = f"{kind} from {low:.10g} to {high:.10g}"

    def parse(self, text: str) -> N:
        return type(self.default)(bounded(type(self.default)(text), self.low, self.high))

    def format(self, value: N) -> str:
        return f"{value:.10g}"

    def from_json(self, value: Any) -> N:
        if isinstance(self.default, int):
            return _typed(value, int)
        return finite(value)


class Position(Key[float | None]):
    """Where a scrubber stands. Unset, the page chooses."""

    def __init__(
        self, meaning: str, low: float = 0, high: float = 1e300, *, of_data: bool = False
    ) -> None:
        super().__init__(meaning, None, of_data=of_data)
        self.low, self.high = low, high
        self.accepts = f"a number from {low:g}" + (f" to {high:g}" if high < 1e300 else " up")

    def parse(self, text: str) -> float:
        return bounded(float(text), self.low, self.high)

    def format(self, value: float | None) -> str:
        return f"{value:.8g}"

    def from_json(self, value: Any) -> float:
        return finite(value)


class Point(Key[tuple[float, float]]):
    """Two numbers, written `x,y`, each at most `reach` from zero."""

    def __init__(self, meaning: str, default: tuple[float, float], reach: float) -> None:
        super().__init__(meaning, default)
        self.reach = reach
        self.accepts = f"two numbers from {-reach:g} to {reach:g}, as x,y"

    def parse(self, text: str) -> tuple[float, float]:
        x, y = (bounded(float(part), -self.reach, self.reach) for part in text.split(","))
        return x, y

    def format(self, value: tuple[float, float]) -> str:
        return ",".join(f"{max(-self.reach, min(part, self.reach)):.4g}" for part in value)


class Name(Key[str | None]):
    """A name from the user's data, such as a column. Unset, the page chooses."""

    def __init__(self, meaning: str, accepts: str = "a name in the data") -> None:
        super().__init__(meaning, None, of_data=True)
        self.accepts = accepts

    def parse(self, text: str) -> str:
        return text


class JsonKey(Key[T]):
    """A value about the data that a link, too, writes as JSON."""

    def __init__(self, meaning: str, default: T) -> None:
        super().__init__(meaning, default, of_data=True)

    @abstractmethod
    def from_json(self, value: Any) -> T: ...

    def parse(self, text: str) -> T:
        try:
            return self.from_json(json.loads(text))
        except RecursionError as error:
            raise ValueError(text) from error

    def format(self, value: T) -> str:
        return json.dumps(self.to_json(value), separators=(",", ":"), ensure_ascii=False)


class Assignments(JsonKey[Mapping[str, E]]):
    """A value of `kind` for some of the data's columns."""

    def __init__(self, meaning: str, kind: type[E]) -> None:
        super().__init__(meaning, {})
        self.kind = kind
        self.accepts = f"a JSON object from column names to {', '.join(kind)}"

    def to_json(self, value: Mapping[str, E]) -> Any:
        return dict(value)

    def from_json(self, value: Any) -> Mapping[str, E]:
        return {name: self.kind(given) for name, given in _typed(value, dict).items()}


class Names(JsonKey[tuple[str, ...]]):
    accepts = "a JSON list of column names"

    def __init__(self, meaning: str) -> None:
        super().__init__(meaning, ())

    def to_json(self, value: tuple[str, ...]) -> Any:
        return list(value)

    def from_json(self, value: Any) -> tuple[str, ...]:
        return tuple(_typed(name, str) for name in _typed(value, list))


class Counts(JsonKey[Mapping[str, int]]):
    """A whole number from `low` to `high` for some of the data's columns."""

    def __init__(self, meaning: str, low: int, high: int) -> None:
        super().__init__(meaning, {})
        self.low, self.high = low, high
        self.accepts = f"a JSON object from column names to whole numbers from {low} to {high}"

    def to_json(self, value: Mapping[str, int]) -> Any:
        return dict(value)

    def from_json(self, value: Any) -> Mapping[str, int]:
        counts = _typed(value, dict).items()
        return {name: int(bounded(_typed(n, int), self.low, self.high)) for name, n in counts}


class Open(Key[T | None]):
    """A key that may be left unset, for the data to decide."""

    def __init__(self, key: Key[T]) -> None:
        super().__init__(key.meaning, None, of_data=True)
        self._key, self.accepts = key, key.accepts

    def parse(self, text: str) -> T:
        return self._key.parse(text)

    def format(self, value: T | None) -> str:
        return "" if value is None else self._key.format(value)

    def from_json(self, value: Any) -> T:
        return self._key.from_json(value)


def bounded(value: float, low: float, high: float) -> float:
    if not low <= value <= high:  # NaN fails too
        raise ValueError(value)
    return value


def finite(value: Any) -> float:
    if type(value) not in (int, float) or not math.isfinite(value):
        raise ValueError(value)
    return float(value)


def _typed(value: Any, kind: type[T]) -> T:
    if type(value) is not kind:
        raise ValueError(value)
    return value
