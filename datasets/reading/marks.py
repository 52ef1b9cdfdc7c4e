"""What a point or a comma means in a number: decimals, thousands, or a list."""

import re

from shrinklab.datasets.columns import Indices
from shrinklab.datasets.decisions import Answer, Decision, Log
from shrinklab.datasets.options import ReadOptions
from shrinklab.datasets.reading.sources import EITHER, Source
from shrinklab.datasets.wording import quoted

_ANSWERS = (
    Answer("The decimal mark is a point", ReadOptions(decimal=".")),
    Answer("The decimal mark is a comma", ReadOptions(decimal=",")),
)


def without_lists(numeric: list[Source], lines: Indices, log: Log) -> list[Source]:
    """1,3 may be the answers 1 and 3, where no other column makes decimal commas likely."""
    commas = [
        s for s in numeric if not (s.duration or (s.quick and s.quick.bare)) and s.mark == ","
    ]
    if not commas or log.options.decimal == ",":
        return numeric
    lists = [source for source in commas if _holds_lists(source)]
    if len(lists) < len(commas):
        outvoted = sum(source.mark == "." for source in numeric) >= len(commas)
        lists = [s for s in commas if outvoted and not s.numerals.has(r"[^\d,]|\d{3}").any()]
    text = set()
    for source in lists:
        cell = source.numerals.first(source.numerals.has(","), lines)
        found = f"{cell}, in {quoted(source.name)}, may be a decimal number or a list of answers"
        key = f"commas:{source.name}"
        if log.decide(key, found, ("numbers", "text"), False, [source.name]) == "text":
            text.add(source.name)
    return [source for source in numeric if source.name not in text]


def _holds_lists(source: Source) -> bool:
    pairs = {c for c in source.cells[:200].drop_null().to_pylist() if "," in c}
    parts = [re.findall(r"\d+", cell) for cell in pairs]
    rising = all(p == sorted(set(p)) and len("".join(p)) == len(p) for p in parts)
    return rising and len(pairs) > 1 and {p[-1] for p in parts if p} != {"5"}


def decimal_mark(numeric: list[Source], lines: Indices, separator: str, log: Log) -> str:
    if log.options.decimal:
        return log.options.decimal
    dressed = {s.mark for s in numeric if not (s.quick and s.quick.bare)}
    if separator == "," and dressed <= {".", None} and not any(s.straddles for s in numeric):
        return "."
    shown = {mark for source in numeric if (mark := source.mark) in (".", ",")}
    doubtful = [source for source in numeric if source.mark == EITHER]
    if shown == {","} or not doubtful:
        return "," if shown == {","} else "."
    # With nothing else to go by, the separator tells which convention the writer follows.
    grouped = any(source.numerals.has(",").any() for source in doubtful if not source.quick)
    follows_point = separator == "," or (separator != ";" and not grouped)
    if not (shown == {"."} if shown else follows_point) or any(s.straddles for s in doubtful):
        log.decisions.append(decimal_question(doubtful, lines))
    return "."


def decimal_question(doubtful: list[Source], lines: Indices) -> Decision:
    cells, name = doubtful[0].numerals, quoted(doubtful[0].name)
    found = (
        f"{cells.first(cells.ambiguous, lines)}, in {name}, is ambiguous: its mark may be a "
        "decimal mark or a thousands separator."
    )
    return Decision(found, _ANSWERS, True, tuple(source.name for source in doubtful))
