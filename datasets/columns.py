"""One column of a table, and what kind of thing it holds."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]

MOST_LEVELS = 1000


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"
    ROW_NUMBER = "row number"
    IDENTIFIER = "identifier"
    FREE_TEXT = "free text"
    CONSTANT = "constant"


_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid)$|^id[\W_]"
    r"|^(user|customer|client|patient|subject|sample|order|product|item|record|row|case)id$)"
    r"|[a-z]I[Dd]$|编号$"
)
# These also name quantities ("order", "BID"), so they count only where no value repeats.
_LABEL_NAME = re.compile(
    r"^[A-Z]ID$|(?i:^([cpsu]id|row ?(label|name|number)s?|row|index|obs|order|case|subject"
    r"|record|#|序号|unnamed: 0)$|(^|[\W_])(no|nr|key|code)\.?$)"
)
_DATE_NAME = re.compile(r"date|datum|^\w{0,3}day$|日期", re.IGNORECASE)
_TIMESTAMP_NAME = re.compile(r"timestamp|datetime|_at$", re.IGNORECASE)
_POSTCODE_NAME = re.compile(r"(^|[\W_])(zip([\W_]?code)?|post(al)?[\W_]?code|plz|fips)$|邮编", re.I)
_QUANTITY_NAME = re.compile(
    r"x\d*|(?i:t|(.*[\W_])?(time|trend|period|second|minute|hour|day|week|month|year|age|dose"
    r"|rank|experience|tenure|size|length|depth|distance|temperature)s?([\W_].*)?)"
)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?( ?(z|utc|gmt|[+-]\d\d:?\d\d))?"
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
    count = len(values)
    label = _ID_NAME.search(name) or _LABEL_NAME.search(name) or name in ("X", "V1")
    # Counting from elsewhere (1947, 1948, …) is a year. A count that is short, or stands among
    # the measurements, may be a dose or a ranking.
    counts = low <= 1 and high - low == count - 1 and (label or (count >= 20 and position < 2))
    if counts and not _QUANTITY_NAME.fullmatch(name) and len(np.unique(values)) == count:
        return Kind.ROW_NUMBER
    if _POSTCODE_NAME.search(name):
        return Kind.IDENTIFIER if _too_many(len(np.unique(values)), count) else Kind.CATEGORY
    if _ID_NAME.search(name) or (_LABEL_NAME.search(name) and len(np.unique(values)) == count):
        return Kind.IDENTIFIER
    if low > 20_000 and high < 60_000 and _DATE_NAME.search(name):
        return Kind.DATE  # Excel's count of days, 1954 to 2064
    if low > 1e8 and _TIMESTAMP_NAME.search(name):
        return Kind.DATE
    if low > 1900_00_00 and high < 2100_00_00 and count > 4:
        month, day = np.divmod(values % 10_000, 100)
        if ((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all():
            return Kind.DATE
    return Kind.NUMBER
