"""Numbers that stand for a missing cell: telltale or repeated values far outside their column."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from shrinklab.datasets.columns import Column, Floats
from shrinklab.datasets.decisions import Log
from shrinklab.datasets.wording import counted, named

_TELLTALE = re.compile(r"-?(9+[6-9]?|9{2,}\.9+|999\.25|7{2,}|8{2,}|6{3,})|-[78]|-32768|65535")
_NINES = re.compile(r"-?9{2,}(\.9+)?")
_MOST_CODES = 4
_FEWEST_CELLS = 6
_SAMPLE = 1000


def without_codes(columns: dict[str, Column], log: Log) -> dict[str, Column]:
    numeric = [column for column in columns.values() if column.numeric]
    found: dict[float, dict[str, bool]] = defaultdict(dict)
    for column in numeric:
        for code, sure in _codes(column.values):
            found[code][column.name] = sure
    columns = dict(columns)
    for code, where in found.items():
        sure = any(where.values())
        # Among hundreds of columns, a few end in a telltale number or two by chance.
        rare = all(np.count_nonzero(columns[name].values == code) < 4 for name in where)
        if not sure and rare and len(where) < len(numeric) / 100:
            continue
        # A file uses its code throughout, also where the column's spread hides it.
        others = (c.name for c in numeric if c.name not in where and _stands_out(c.values, code))
        names = [*where, *others]
        cells = sum(np.count_nonzero(columns[name].values == code) for name in names)
        finding = (
            f"{_written(code)} stands far from the other values of {named(names, 4)}, in "
            f"{counted(int(cells), 'cell')}, as a code for a missing value would"
        )
        key = f"code:{_written(code)}"
        if log.decide(key, finding, ("missing", "numbers"), sure, names) == "missing":
            columns |= {name: blanked(columns[name], [_written(code)]) for name in names}
    return columns


def blanked(column: Column, codes: Iterable[str]) -> Column:
    """A numeric column with these codes as missing, and noted in its spelling."""
    if not (codes := tuple(codes)):
        return column
    values = np.where(np.isin(column.values, numeric_codes(codes)), np.nan, column.values)
    spelling = replace(
        column.spelling, missing=tuple(dict.fromkeys(column.spelling.missing + codes))
    )
    return replace(column, values=values, spelling=spelling)


def numeric_codes(codes: Iterable[str]) -> list[float]:
    plain = (code.replace("−", "-") for code in codes)
    return [float(c) for c in plain if re.fullmatch(r"[-+]?\d+(\.\d+)?([eE][-+]?\d+)?", c, re.A)]


def _written(code: float) -> str:
    return repr(float(code)).removesuffix(".0")


def _codes(values: Floats) -> list[tuple[float, bool]]:
    """Each code, and whether it is certain to be one."""
    ends = [float(np.fmin.reduce(values)), float(np.fmax.reduce(values))]
    if not any(end.is_integer() or _TELLTALE.fullmatch(_written(end)) for end in ends):
        return []
    # Sorting a long column is slow, and a sample nearly always shows that there is no gap.
    if len(values) > 5 * _SAMPLE:
        sample = np.r_[values[:: len(values) // _SAMPLE], ends * _SAMPLE]
        if not any(_outliers(sample)):
            return []
    return list(_outliers(values))


def _outliers(values: Floats) -> Iterator[tuple[float, bool]]:
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if counts.sum() < _FEWEST_CELLS:
        return
    for ordered, times in ((distinct.tolist(), counts), (distinct[::-1].tolist(), counts[::-1])):
        for size in range(min(_MOST_CODES, len(ordered) - 2), 0, -1):
            codes, nearest, farthest = ordered[:size], ordered[size], ordered[-1]
            gap, spread = abs(codes[-1] - nearest), abs(nearest - farthest)
            varied = len(ordered) - size >= 10
            only_negative = codes[-1] < 0 <= nearest < farthest
            if all(_TELLTALE.fullmatch(_written(code)) for code in codes):
                # A small number that ends a column, once, is likely just its extreme.
                usual = abs(codes[-1]) < 99 and times[size - 1] < 2
                least = spread * (3 if usual and not only_negative else 1)
                far = gap >= max(least, abs(codes[-1]) / 10)
                far |= only_negative and varied and not usual
            elif size == 1 and times[0] >= 3 and (codes[0] or times[0] < counts.sum() / 2):
                isolated = varied and (gap > 1 or times[0] > 3 * times[1])
                far = (gap > (2 if codes[0] < 0 else 3) * spread and (varied or only_negative)) or (
                    only_negative and isolated
                )
            else:
                continue
            if far:
                certain = gap > spread * (1 if only_negative else 10)
                yield from ((c, certain and bool(_NINES.fullmatch(_written(c)))) for c in codes)
                break


def _stands_out(values: Floats, code: float) -> bool:
    """Whether `code` lies beyond the column's other values by a good part of their range."""
    if code == 0 or not (values == code).any():
        return False
    if not len(rest := values[(values != code) & ~np.isnan(values)]):
        return False
    gap = max(rest.min() - code, code - rest.max())
    if code < -1:
        return bool(rest.min() >= 0 or gap > np.ptp(rest) / 4)
    return bool(gap > np.ptp(rest) / (4 if code > 99 else 2))
