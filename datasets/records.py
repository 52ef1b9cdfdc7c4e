"""Frozen dataclasses to JSON and back, checked against their annotations."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import MISSING, fields, is_dataclass
from enum import StrEnum
from types import UnionType
from typing import Any, TypeVar, Union, cast, get_args, get_origin

T = TypeVar("T")


def to_json(value: Any) -> Any:
    """Fields at their defaults are left out."""
    if is_dataclass(value):
        defaults = {
            f.name: f.default if f.default_factory is MISSING else f.default_factory()
            for f in fields(value)
        }
        given = {name: getattr(value, name) for name in defaults}
        return {name: to_json(item) for name, item in given.items() if item != defaults[name]}
    if isinstance(value, Mapping):
        return {key: to_json(item) for key, item in value.items()}
    return [to_json(item) for item in value] if isinstance(value, tuple) else value


def from_json(kind: type[T], value: Any) -> T:
    """Raises ValueError unless `value` is what `to_json` makes of a `kind`."""
    return cast(T, _checked(kind, value))


def _checked(kind: Any, value: Any) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (UnionType, Union):
        for part in parts:
            with suppress(ValueError):
                return _checked(part, value)
    elif origin is tuple and isinstance(value, list):
        kinds = parts[:1] * len(value) if parts[-1] is ... else parts
        return tuple(_checked(*pair) for pair in zip(kinds, value, strict=True))
    elif origin is Mapping and isinstance(value, dict):
        return {_checked(parts[0], key): _checked(parts[1], item) for key, item in value.items()}
    elif isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        types = {f.name: f.type for f in fields(kind)}
        with suppress(KeyError, TypeError):  # a field too many, or too few
            return kind(**{name: _checked(types[name], item) for name, item in value.items()})
    elif isinstance(kind, type) and issubclass(kind, StrEnum) and isinstance(value, str):
        return kind(value)
    elif kind is float and type(value) in (int, float):
        if abs(value) < 1e308 and math.isfinite(value):
            return float(value)
    elif type(value) is kind:
        return value
    raise ValueError(f"Expected {getattr(kind, '__name__', kind)}, not {value!r:.60}.")
