"""One column of a table, and what kind of thing it holds."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from shrinklab.datasets.wording import named

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]

MOST_LEVELS = 1000
ROW_LABEL = "row label"
_MOST_CODES = 20


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"
    ROW_NUMBER = "row number"
    IDENTIFIER = "identifier"
    FREE_TEXT = "free text"
    CONSTANT = "constant"


# A name never decides alone: each of these counts only beside values that bear it out.
_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid)$|^id[\W_]|^(user|customer|patient|subject|order)id$)"
    r"|[a-z]I[Dd]$|编号$"
)
_LABEL_NAME = re.compile(
    r"^([A-Z]ID|X|V1)$|(?i:^([cpsu]id|row\W?(label|name|number)?s?|index|obs|order|case|subject"
    r"|record|#|序号|unnamed: 0)$|(^|[\W_])(no|nr|key|code)\.?$)"
)
_DATE_NAME = re.compile(
    r"(?i:(^|[\W_])(date|datum|datetime|timestamp)($|[\W_])|_at$)|[a-z]Date|日期"
)
_POSTCODE_NAME = re.compile(r"(^|[\W_])(zip([\W_]?code)?|post(al)?[\W_]?code|plz|fips)$|邮编", re.I)
_QUANTITY_NAME = re.compile(
    r"x\d*|(?i:t|(.*[\W_])?(time|trend|period|second|minute|hour|day|week|month|year|age|dose"
    r"|rank|experience|tenure|size|length|depth|distance|temperature)s?([\W_].*)?)"
)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?( ?(z|[a-z]{3,4})?([+-][\d:]+)?)"
_DATE = re.compile(
    r"([a-z]{3,9},? )?(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d|\d{4})"
    r"|(19|20)\d\d[-/](0[1-9]|1[0-2])|\d{4}年\d\d?月(\d\d?日)?"
    rf"|\d\d?\.?[- ]{_MONTH}([- ,]+\d{{2,4}})?|{_MONTH}[- ](\d\d?,? )?\d{{2,4}})([t ,]+{_TIME})?"
    rf"|{_TIME}",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Spelling:
    """How a column was written in its file: what a script needs to read it the same way."""

    position: int = 0
    decimal: str = "."
    unit: str = ""
    variants: Mapping[str, str | float | None] = field(default_factory=dict)  # written -> meant
    missing: tuple[str, ...] = ()  # codes, beyond the usual marks
    duration: bool = False
    censored: str = "beyond"  # what <5 stands for: a value `beyond` the `limit`, or `missing`
    floor: float | None = None  # the limit of a cell that names none, such as <LOD


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, or text stored as positions in `levels`. NaN is a missing cell in both."""

    name: str
    values: Floats
    levels: tuple[str, ...] | None = None
    spelling: Spelling = field(default_factory=Spelling)

    @property
    def numeric(self) -> bool:
        return self.levels is None

    @cached_property
    def missing(self) -> int:
        return int(np.count_nonzero(np.isnan(self.values)))

    @property
    def present(self) -> Floats:
        return self.values[~np.isnan(self.values)] if self.missing else self.values

    def label(self, value: float) -> str:
        """One of `values`, as text."""
        if self.levels is not None:
            return self.levels[int(value)]
        return repr(float(value) + 0.0).removesuffix(".0")

    def cells(self, count: int | None = None) -> list[float | str | None]:
        """The first `count` cells as Python's numbers and strings; None where one is missing."""
        values = self.values[:count].tolist()
        if self.levels is None:
            return [None if math.isnan(value) else value for value in values]
        return [None if math.isnan(code) else self.levels[int(code)] for code in values]

    def take(self, kept: Flags) -> "Column":
        """Some of the rows, and only the levels that they hold."""
        values = self.values[kept]
        if self.levels is None:
            return replace(self, values=values)
        present = ~np.isnan(values)
        used, values[present] = np.unique(values[present], return_inverse=True)
        return replace(self, values=values, levels=tuple(self.levels[int(code)] for code in used))

    @cached_property
    def looks_like_codes(self) -> bool:
        """Whether it holds a few whole numbers, each of them many times."""
        sample = self.values[:: 1 + len(self.values) // 2000]
        sample = sample[~np.isnan(sample)]
        if not self.numeric or (sample != np.rint(sample)).any():
            return False
        return 2 < len(np.unique(sample)) <= min(_MOST_CODES, len(sample) / 5)

    @cached_property
    def kind(self) -> Kind:
        present = self.present
        if self.levels is None:
            return _kind_of_numbers(self.name, present, self.spelling.position)
        if len(self.levels) + bool(self.missing) < 2:
            return Kind.CONSTANT
        sample = self.levels[:: max(1, len(self.levels) // 200)]
        if sum(bool(_DATE.fullmatch(level)) for level in sample) > 0.8 * len(sample):
            return Kind.DATE
        if len(self.levels) == len(self.values) > 2:
            wordy = np.mean([level.count(" ") for level in sample]) > 3
            return Kind.FREE_TEXT if wordy else Kind.IDENTIFIER
        if _too_many(len(self.levels), len(present)):
            return Kind.IDENTIFIER if _ID_NAME.search(self.name) else Kind.FREE_TEXT
        return Kind.CATEGORY


def _too_many(levels: int, cells: int) -> bool:
    return levels > min(MOST_LEVELS, max(10, cells / 2))


def _kind_of_numbers(name: str, values: Floats, position: int) -> Kind:
    if not len(values):
        return Kind.CONSTANT
    low, high = values.min(), values.max()
    if low == high:
        return Kind.CONSTANT
    if low < 0 or not (low.is_integer() and high.is_integer()) or (values != np.rint(values)).any():
        return Kind.NUMBER
    if _is_row_number(name, values, position):
        return Kind.ROW_NUMBER
    if _is_date(name, values):
        return Kind.DATE
    if _POSTCODE_NAME.search(name) and high >= 100:
        many = _too_many(len(np.unique(values)), len(values))
        return Kind.IDENTIFIER if many else Kind.CATEGORY
    return Kind.IDENTIFIER if _is_identifier(name, values) else Kind.NUMBER


def _is_row_number(name: str, values: Floats, position: int) -> bool:
    """Counting from elsewhere (1947, 1948, …) is a year, and a short count may be a dose."""
    count, labelled = len(values), _ID_NAME.search(name) or _LABEL_NAME.search(name)
    if not count - 1 <= np.ptp(values) <= 1.25 * count or _QUANTITY_NAME.fullmatch(name):
        return False
    if values.min() > 2 or not (labelled or count >= 20):
        return False
    if (np.diff(values) > 0).all():
        return True
    shuffled = np.ptp(values) == count - 1 and len(np.unique(values)) == count
    return bool(shuffled and (labelled or position < 2))


def _is_date(name: str, values: Floats) -> bool:
    low, high = values.min(), values.max()
    if low > 20_000 and high < 60_000:  # Excel's count of days, 1954 to 2064
        daily = len(values) >= 20 and (np.diff(values) == 1).all()
        return bool(daily or _DATE_NAME.search(name))
    if low > 1900_00_00 and high < 2100_00_00 and len(values) > 4:
        month, day = np.divmod(values % 10_000, 100)
        return bool(((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all())
    return bool(low > 1e8 and _DATE_NAME.search(name))


def _is_identifier(name: str, values: Floats) -> bool:
    by_id = _ID_NAME.search(name)
    if not (by_id or _LABEL_NAME.search(name)):
        return False
    distinct = len(np.unique(values))
    if by_id:
        return distinct > _MOST_CODES or distinct == len(values)
    if name in ("X", "V1"):  # what R calls a first column without a name
        return False
    serial = name == ROW_LABEL or values.min() >= 10_000 or (np.diff(values) > 0).all()
    return bool(serial and distinct == len(values))


def codes_note(columns: Iterable[Column]) -> str | None:
    """Points out those of the columns that a fit takes as quantities which may be categories."""
    if not (names := [*{column.name: None for column in columns if column.looks_like_codes}]):
        return None
    return (
        f"Only a few whole numbers occur in {named(names)}. Where these are codes rather than "
        "amounts, make the column a category."
    )
