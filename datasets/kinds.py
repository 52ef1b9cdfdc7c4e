"""What kind of thing a column holds: a quantity, a category, a date or a label."""

import re
from collections.abc import Sequence
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

MOST_LEVELS = 1000
MOST_CODES = 20
ROW_LABEL = "row label"


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"
    ROW_NUMBER = "row number"
    IDENTIFIER = "identifier"
    FREE_TEXT = "free text"
    CONSTANT = "constant"


# Values cannot tell a serial number from a price, or a row number from a dose. So a name settles
# what the values leave open, and never decides alone.
_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid)$|^id[\W_]|^([cpsu]|user|customer|patient|subject|order)id$)"
    r"|[a-z]I[Dd]$|编号$"
)
_LABEL_NAME = re.compile(
    r"^([A-Z]ID|X|V1)$|(?i:^(row\W?(label|name|number)?s?|index|obs|order|case|subject"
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


def kind_of_text(levels: Sequence[str], rows: int, missing: int) -> Kind:
    if len(levels) + bool(missing) < 2:
        return Kind.CONSTANT
    sample = levels[:: max(1, len(levels) // 200)]
    if sum(bool(_DATE.fullmatch(level)) for level in sample) > 0.8 * len(sample):
        return Kind.DATE
    if len(levels) == rows > 2 or _too_many(len(levels), rows - missing):
        wordy = np.mean([level.count(" ") for level in sample]) > (3 if len(levels) == rows else 0)
        return Kind.FREE_TEXT if wordy else Kind.IDENTIFIER
    return Kind.CATEGORY


def _too_many(levels: int, cells: int) -> bool:
    return levels > min(MOST_LEVELS, max(10, cells / 2))


def kind_of_numbers(name: str, values: NDArray[np.float64], position: int) -> Kind:
    if not len(values):
        return Kind.CONSTANT
    low, high = values.min(), values.max()
    if low == high:
        return Kind.CONSTANT
    if low < 0 or not (low.is_integer() and high.is_integer()) or (values != np.rint(values)).any():
        return Kind.NUMBER
    if _is_date(name, values):
        return Kind.DATE
    if _is_row_number(name, values, position):
        return Kind.ROW_NUMBER
    if _POSTCODE_NAME.search(name) and high >= 100:
        many = _too_many(len(np.unique(values)), len(values))
        return Kind.IDENTIFIER if many else Kind.CATEGORY
    return Kind.IDENTIFIER if _is_identifier(name, values) else Kind.NUMBER


def _is_row_number(name: str, values: NDArray[np.float64], position: int) -> bool:
    """Counts from 1, 101 or 536365. From 1947 it is a year, and a short count may be a dose."""
    count, labelled = len(values), _ID_NAME.search(name) or _LABEL_NAME.search(name)
    if not count - 1 <= np.ptp(values) <= 1.6 * count or _QUANTITY_NAME.fullmatch(name):
        return False
    first = values.min()
    start = first <= 2 or first >= 100_000 or (first % 100 == 1 and not 1500 < first < 2100)
    if not (start and (labelled or count >= 20)):
        return False
    shuffled = np.ptp(values) == count - 1 and len(np.unique(values)) == count
    return bool((np.diff(values) > 0).all() or (shuffled and (labelled or position < 2)))


def _is_date(name: str, values: NDArray[np.float64]) -> bool:
    low, high = values.min(), values.max()
    if low > 20_000 and high < 60_000:  # Excel's count of days, 1954 to 2064
        daily = len(values) >= 20 and (np.diff(values) == 1).all()
        return bool(daily or _DATE_NAME.search(name))
    if low > 1900_00_00 and high < 2100_00_00 and len(values) > 4:
        month, day = np.divmod(values % 10_000, 100)
        return bool(((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all())
    return bool(low > 1e8 and _DATE_NAME.search(name))


def _is_identifier(name: str, values: NDArray[np.float64]) -> bool:
    by_id = _ID_NAME.search(name)
    if not (by_id or _LABEL_NAME.search(name)):
        return False
    distinct = len(np.unique(values))
    if by_id:
        return distinct > MOST_CODES or distinct == len(values)
    if name in ("X", "V1"):  # what R calls a first column without a name
        return False
    serial = name == ROW_LABEL or values.min() >= 10_000 or (np.diff(values) > 0).all()
    return bool(serial and distinct == len(values))
