"""Script templates, filled in. Users' text enters only as a literal, so it never becomes code."""

import math
import textwrap
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import jinja2


def render(template: str, **values: Any) -> str:
    """In a template, the filters `python` and `r` write a value as a literal of that language."""
    return _TEMPLATES.get_template(f"{template}.jinja").render(values)


def _spread(value: Any, literal: Callable[[Any], str]) -> str:
    """A literal, over several lines if it is a list of columns or of row numbers."""
    text = literal(value)
    if value and isinstance(value, list) and isinstance(value[0], dict):
        opening = text[: text.index(literal(value[0]))]
        return opening + ",".join(f"\n    {literal(item)}" for item in value) + "\n" + text[-1]
    if value and isinstance(value, list) and isinstance(value[0], int):
        return textwrap.fill(text, 88, subsequent_indent="    ")
    return text


def _python_literal(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{k!r}: {_python_literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_python_literal, value)) + "]"
    if isinstance(value, float):
        return "np.nan" if math.isnan(value) else repr(float(value))
    return repr(value)


def _r_literal(value: Any) -> str:
    if isinstance(value, dict):
        return "list(" + ", ".join(f"{k} = {_r_literal(v)}" for k, v in value.items()) + ")"
    if isinstance(value, list):
        opening = "list(" if any(isinstance(item, dict) for item in value) else "c("
        return opening + ", ".join(map(_r_literal, value)) + ")"
    if isinstance(value, str):
        # Escaped down to ASCII, the script means the same in every locale.
        return '"' + "".join(map(_r_character, value)) + '"'
    if value is None or isinstance(value, bool):
        return "NULL" if value is None else str(value).upper()
    return "NA" if math.isnan(value) else str(value)


def _r_character(character: str) -> str:
    if " " <= character <= "~":
        return "\\" + character if character in '"\\' else character
    return {"\0": "", "\t": "\\t"}.get(character, f"\\U{{{ord(character):x}}}")


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["python"] = partial(_spread, literal=_python_literal)
_TEMPLATES.filters["r"] = partial(_spread, literal=_r_literal)
