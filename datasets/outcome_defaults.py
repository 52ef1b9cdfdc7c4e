"""The outcome that a table most likely holds. Each guess is shown, and can be changed."""

import re
from collections import Counter
from dataclasses import dataclass, fields

import numpy as np

from shrinklab.datasets.columns import Column
from shrinklab.datasets.errors import DataError
from shrinklab.datasets.kinds import Kind
from shrinklab.datasets.outcome import Outcome, OutcomeKind, classes, span_choices, target_choices
from shrinklab.datasets.table import Table

_PLAIN_TARGET = re.compile(r"^(y|target|response|outcome|label)$", re.IGNORECASE)
_LIKE_TARGET = re.compile(r"target|outcome|price|salary|wage|sales|revenue|yield|价", re.IGNORECASE)
_CALENDAR = re.compile(r"(year|yr|month|day|date|fold|weights?)$", re.IGNORECASE)
_DIVIDES_ROWS = re.compile(r"train|test|split|fold|sex|gender", re.IGNORECASE)

_EVENT = re.compile(
    r"1|y|yes|t|true|dead|died|death|deceased|event|pos|positive|\+|present|case|malignant"
    r"|oui|ja|s[ií]|阳性|是|有|死亡"
)
_NO_EVENT = re.compile(
    r"0|n|no|f|false|alive|living|survived|censored|neg|negative|-|absent|control|benign|healthy"
    r"|normal|none|non|nein|阴性|否|无|存活|生存"
)
_STATUS = re.compile(
    r"\b(status|fustat|event|death|dead|died|deceased|cens\w*|relapse\w*|recurrence|progression"
    r"|fail\w*|churn\w*|arrest|os|pfs|dfs)\b|状态|结局"
)
_OTHER_STATUS = re.compile(r"marital|smok|employ|meno|insur|job|loan|\b(er|pr|her2)\b")
_TIME = re.compile(
    r"\b(\w*time|days?|weeks?|months?|years|duration|surv\w*|follow\w*|fu|tenure)\b|时间"
)


@dataclass(frozen=True, eq=False)
class OwnTable(Table):
    """Built-in or simulated data, which come with their outcome."""

    outcome: Outcome = Outcome("y")  # noqa: RUF009 (frozen)

    @classmethod
    def of(cls, table: Table, outcome: Outcome) -> "OwnTable":
        return cls(**{f.name: getattr(table, f.name) for f in fields(table)}, outcome=outcome)


def guess_target(table: Table) -> str:
    """A survival status; a column named like a target; a last one of two values; or a quantity."""
    if isinstance(table, OwnTable):
        return table.outcome.target
    choices = target_choices(table)
    if plain := [name for name in choices if _PLAIN_TARGET.match(name)]:
        return plain[-1]
    quantity = guess_quantity(table)
    if _LIKE_TARGET.search(quantity):
        return quantity
    if statuses := [name for name in choices if time_beside(table, name)]:
        return statuses[-1]
    last = [*table.columns.values()][-1]
    unlikely = _DIVIDES_ROWS.search(last.name) or _CALENDAR.match(last.name)
    if len(classes(last)) == 2 and not (unlikely or _in_a_series(last.name, choices)):
        return last.name
    return quantity


def guess_quantity(table: Table) -> str:
    """A number named like a target; else the last quantity, or the first if that is unlikely."""
    choices = target_choices(table)
    if not choices:
        raise DataError(
            "No column can be the target: it takes numbers that vary, or a few classes."
        )
    numbers = [name for name in choices if table.columns[name].kind is Kind.NUMBER]
    if not numbers:
        return min(reversed(choices), key=lambda name: len(table.columns[name].levels or ()) > 2)
    for pattern in (_PLAIN_TARGET, _LIKE_TARGET):
        if matches := [name for name in numbers if pattern.search(name)]:
            return matches[-1]

    def likely(name: str) -> bool:
        few_values = len(np.unique(table.columns[name].present[:10_000])) <= 3
        return not (_in_a_series(name, numbers) or few_values or _CALENDAR.match(name))

    return numbers[0] if likely(numbers[0]) and not likely(numbers[-1]) else numbers[-1]


def _in_a_series(name: str, names: list[str]) -> bool:
    """Like x1, x2, …, or wavelengths."""
    stems = Counter(re.sub(r"[\d.]+", "", other) for other in names)
    return 1 < stems[re.sub(r"[\d.]+", "", name)] < len(names)


def default_event(column: Column, kind: OutcomeKind) -> str | None:
    """The class that counts as 1. None where there is none, or where it must be chosen."""
    counts = classes(column)
    if kind is OutcomeKind.COUNT:
        return None
    if len(counts) != 2:
        return next(iter(counts)) if len(counts) == 1 else None  # nobody is censored
    first, second = counts
    survival = kind is OutcomeKind.SURVIVAL
    if survival and "cens" in column.name.casefold() and column.numeric:
        return None  # 1 means censored in some such files, and an event in others
    if column.numeric and kind is not OutcomeKind.YES_NO:
        return second  # R writes censored and dead as 1 and 2
    first_rank, second_rank = (
        bool(_EVENT.fullmatch(label.casefold())) - bool(_NO_EVENT.fullmatch(label.casefold()))
        for label in counts
    )
    if first_rank != second_rank:
        return first if first_rank > second_rank else second
    if kind is OutcomeKind.YES_NO:
        return first if counts[first] < counts[second] else second
    return None if survival else second


def time_beside(table: Table, name: str) -> str | None:
    """If the column looks like a survival status, the time that goes with it."""
    if not _is_status(table.columns[name]):
        return None
    times = [other for other in span_choices(table, name) if _is_time(table.columns[other])]
    return min(times, key=lambda other: _distance(table, name, other), default=None)


def status_beside(table: Table, name: str) -> str | None:
    """If the column looks like a time to an event, the status that goes with it."""
    if not _is_time(table.columns[name]):
        return None
    statuses = [other for other, column in table.columns.items() if _is_status(column)]
    return min(statuses, key=lambda other: _distance(table, name, other), default=None)


def _distance(table: Table, name: str, other: str) -> tuple[int, int]:
    """Partners share a word, as OS_STATUS and OS_MONTHS do, or else stand close together."""
    shared = set(_words(name).split()) & set(_words(other).split())
    order = list(table.columns)
    return -len(shared), abs(order.index(name) - order.index(other))


def _is_status(column: Column) -> bool:
    words = _words(column.name)
    named_so = _STATUS.search(words) and not _OTHER_STATUS.search(words)
    says_so = {"dead", "died", "deceased", "censored"} & {
        w.casefold() for w in (column.levels or ())[:4]
    }
    return bool(named_so or says_so) and 2 <= len(classes(column)) <= 4


def _is_time(column: Column) -> bool:
    if not (column.numeric and _TIME.search(_words(column.name))):
        return False
    return len(np.unique(column.present)) > 4 and bool(column.present.min() >= 0)


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).casefold()
