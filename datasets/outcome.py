"""Which column to predict."""

import re
from collections import Counter

import numpy as np

from shrinklab.datasets.columns import Kind
from shrinklab.datasets.errors import DataError
from shrinklab.datasets.table import Table

_TARGET_NAMES = [
    re.compile(r"^(y|target|response|outcome|label)$", re.IGNORECASE),
    re.compile(r"target|outcome|price|salary|wage|sales|revenue|yield|价", re.IGNORECASE),
]
_CALENDAR_NAME = re.compile(r"(year|yr|month|day|date|fold|weights?)$", re.IGNORECASE)


def target_choices(table: Table) -> list[str]:
    """The columns that can be predicted: numbers that vary, and text with two values."""
    return [
        name
        for name, column in table.columns.items()
        if (column.kind is not Kind.CONSTANT if column.levels is None else len(column.levels) == 2)
    ]


def guess_target(table: Table) -> str:
    """A column named like a target; else the last quantity, or the first if that is unlikely."""
    choices = target_choices(table)
    if not choices:
        raise DataError("No column can be the target: it takes numbers that vary, or two values.")
    numbers = [name for name in choices if table.columns[name].kind is Kind.NUMBER]
    if not numbers:
        return choices[-1]
    for pattern in _TARGET_NAMES:
        if matches := [name for name in numbers if pattern.search(name)]:
            return matches[-1]
    stems = [re.sub(r"[\d.]+", "", name) for name in numbers]
    family = Counter(stems)

    def likely(index: int) -> bool:
        name = numbers[index]
        in_a_series = 1 < family[stems[index]] < len(numbers)  # x1, x2, … or wavelengths
        few_values = len(np.unique(table.columns[name].present[:10_000])) <= 3
        return not (in_a_series or few_values or _CALENDAR_NAME.match(name))

    return numbers[0] if likely(0) and not likely(-1) else numbers[-1]
