"""How to read a file, as a link and the command line say it."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict, fields
from typing import Any

from shrinklab.analysis.keys import JsonKey
from shrinklab.datasets import ReadOptions

_TYPES = {field.name: field.type for field in fields(ReadOptions)}


class Reading(JsonKey[ReadOptions]):
    accepts = f"a JSON object with any of {', '.join(_TYPES)}"

    def to_json(self, value: ReadOptions) -> Any:
        return {name: option for name, option in asdict(value).items() if option is not None}

    def from_json(self, value: Any) -> ReadOptions:
        if not isinstance(value, dict) or any(
            _TYPES.get(k) != type(v) | None for k, v in value.items()
        ):
            raise ValueError(value)
        return ReadOptions(**value)


def add_reading_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading (each is worked out by default)").add_argument
    add("--separator", metavar="CHAR", help="one character, or tab")
    add("--header-row", type=int, metavar="LINE", help="from 1; 0 if there is no header")
    add("--encoding", metavar="NAME")
    add("--decimal", choices=[".", ","], metavar="MARK", help="a point or a comma")
    add("--sheet", metavar="NAME")


def read_options(given: Namespace) -> ReadOptions:
    separator = "\t" if given.separator in ("tab", "\\t") else given.separator
    return ReadOptions(separator, given.header_row, given.encoding, given.sheet, given.decimal)
