"""How to read a file, as a link, the command line and the library say it."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

from shrinklab.analysis.keys import JsonKey
from shrinklab.datasets import ReadOptions, records

OPTION_NAMES = tuple(field.name for field in fields(ReadOptions))
_MOST_ROWS = 100_000


class Reading(JsonKey[ReadOptions]):
    accepts = f"a JSON object with any of {', '.join(OPTION_NAMES)}"

    def to_json(self, value: ReadOptions) -> Any:
        return records.to_json(value) | ({"answers": dict(value.answers)} if value.answers else {})

    def from_json(self, value: Any) -> ReadOptions:
        if isinstance(value, dict) and isinstance(value.get("answers"), dict):
            value = value | {"answers": [[*pair] for pair in value["answers"].items()]}
        return ReadOptions() | records.from_json(ReadOptions, value)


def add_reading_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading (each is worked out by default)").add_argument
    add("--separator", metavar="CHAR", help="one character, or tab")
    add("--header-row", type=int, metavar="LINE", help="from 1; 0 if there is no header")
    add("--encoding", metavar="NAME")
    add("--decimal", choices=[".", ","], metavar="MARK", help="a point or a comma")
    add("--sheet", metavar="NAME", help="of a workbook, or the file in a zip archive")
    add("--turn", action="store_true", help="the samples are the file's columns")
    many: dict[str, Any] = {"action": "append", "default": []}
    add("--missing", metavar="[COL=]CODE", help="a code for a missing cell, such as 999", **many)
    add("--keep-level", metavar="TEXT", help="a level, such as NA, that is not missing", **many)
    add("--leave-out", type=_rows, metavar="ROWS", help="rows of data from 1, as 3,10-12", **many)
    add("--answer", type=_pair, metavar="KEY=ANSWER", help="as a question or a note names", **many)


def read_options(given: Namespace) -> ReadOptions:
    values: dict[str, Any] = vars(given) | {
        "leave_out": [row for rows in given.leave_out for row in rows],
        "answers": dict(given.answer),
    }
    return options_from_keywords(**{name: values[name] for name in OPTION_NAMES})


def options_from_keywords(
    *,
    separator: str | None = None,
    missing: str | float | Iterable[str | float] = (),
    keep_level: str | Iterable[str] = (),
    leave_out: Iterable[int] = (),
    answers: Mapping[str, str] | None = None,
    **others: Any,
) -> ReadOptions:
    """The keywords are `OPTION_NAMES`. One code or level needs no list around it."""

    def texts(given: str | float | Iterable[str | float]) -> tuple[str, ...]:
        return tuple(map(str, [given] if isinstance(given, str | int | float) else given))

    given = ReadOptions(
        separator="\t" if separator in ("tab", "\\t") else separator,
        missing=texts(missing),
        keep_level=texts(keep_level),
        answers=tuple((answers or {}).items()),
        **others,
    )
    return given.leaving_out(leave_out)


def parse_rows(text: str) -> list[int]:
    """`3, 10-12` as numbers. Raises ValueError."""
    rows: list[int] = []
    for part in text.replace(",", " ").split():
        first, _, last = part.partition("-")
        span = range(int(first), int(last or first) + 1)
        if not 0 < span.start < span.stop <= span.start + _MOST_ROWS - len(rows):
            raise ValueError(part)
        rows += span
    return rows


def _rows(text: str) -> list[int]:
    try:
        return parse_rows(text)
    except ValueError:
        raise ArgumentTypeError("give row numbers from 1, such as 3,10-12") from None


def _pair(text: str) -> tuple[str, str]:
    key, _, answer = text.rpartition("=")
    if not key:
        raise ArgumentTypeError("give KEY=ANSWER, such as code:999=missing")
    return key, answer
