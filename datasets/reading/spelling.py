"""The ways in which people write numbers and missing cells. The patterns suit `re` and RE2."""

import re
import unicodedata

MISSING = (
    *("", "?", "NA", "N/A", "n/a", "N.A.", "n.a.", "<NA>", "NaN", "nan", "NAN", "NULL", "null"),
    *("\\N", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"),
)
# Among words these can be real levels ("None" is a kind of veneer), but not among numbers.
MISSING_NUMBER = (*MISSING, "-", "--", "—", "–", ".", "..", "...", "None", "none", "na", "missing")

UNIT = r"(?:US|R|C|A|NZ|HK)?\$|[€£¥₹₩₽₺₪฿元%]|USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|kr|zł|Kč"
LIMIT_SIGN = r"^(?:[<>]=?|[≤≥]) ?"
DURATION = r"\d{1,9}(?::[0-5]\d){1,2}(?:[.,]\d+)?"


def _unsigned(decimal: str, thousands: str) -> str:
    # Groups of two are the Indian style: 12,34,567.
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    return rf"(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"


WITH_POINT = _unsigned(".", ",")
WITH_COMMA = _unsigned(",", ".")
# What may stand around the digits: a sign, a unit, an accountant's brackets, Excel's apostrophe.
BEFORE = rf"'?\(?[-+]? ?(?:{UNIT})? ?[-+(]?"
AFTER = rf"\)? ?(?:{UNIT})?[-)]?"

_NUMBER = re.compile(rf"{BEFORE}(?:{WITH_POINT}|{WITH_COMMA}){AFTER}")


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(unicodedata.normalize("NFKC", cell).replace("−", "-")))


def is_measurement(cell: str) -> bool:
    """A number, a limit such as <5, or a duration."""
    return is_number(re.sub(LIMIT_SIGN, "", cell)) or bool(re.fullmatch(DURATION, cell))


def is_word(cell: str) -> bool:
    return cell not in MISSING_NUMBER and not is_measurement(cell)
