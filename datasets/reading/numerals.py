"""Cells of text read as numbers, however they are dressed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shrinklab.datasets.columns import Flags, Floats, Indices, Spelling
from shrinklab.datasets.reading.cells import as_text
from shrinklab.datasets.reading.spelling import (
    AFTER,
    BEFORE,
    DURATION,
    LIMIT_SIGN,
    MISSING,
    MISSING_NUMBER,
    UNIT,
    WITH_COMMA,
    WITH_POINT,
    is_number,
    is_word,
)
from shrinklab.datasets.wording import quoted

_GLANCE = 64
_MISSING = pa.array(MISSING)
_AROUND_DIGITS = "".join(set(BEFORE + AFTER))  # every character that those patterns can match
_SIGNS = "%$€£"
_NEARLY_BARE = re.compile(rf"[ {_SIGNS}]*[-+]?[\d.,]+([eE][-+]?\d+)?[ {_SIGNS}]*")
_BOTH_MARKS = re.compile(r"([.,])\d{3}(?!\1)([.,])\d")
# What is added to a limit, as a share of its size, for a cell below it and for one above.
BEYOND_LIMIT = {"beyond": (-0.5, 0.1), "limit": (0.0, 0.0), "missing": (np.nan, np.nan)}
_MULTIPLIERS = ("k", "K", "M", "B", "bn", "万", "亿")
_WITH_SUFFIX = re.compile(r"[-+]?[\d.,]+ ?([^\d\s.,+-]\S{0,7})")


def matches(cells: pa.Array, pattern: str) -> Flags:
    return _flags(pc.match_substring_regex(cells, pattern))


def _flags(array: pa.Array) -> Flags:
    return np.asarray(array.to_numpy(zero_copy_only=False))


def bare_numbers(cells: pa.ChunkedArray) -> Floats | None:
    """The quick case: nothing but plain numbers and missing cells."""
    try:
        if len(cells) > 50 * _GLANCE:  # a cast that fails is slow, so fail early
            cells[:_GLANCE].cast(pa.float64())
        values: Floats = cells.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    return None if np.isinf(values).any() else values


@dataclass(frozen=True)
class Quick:
    values: Floats
    decimal: str | None = None  # the mark that the cells show, if they were looked at and do
    unit: str = ""
    bare: bool = False  # read without a look at their marks, so 1.234 may yet mean 1234


def quick_numbers(cells: pa.ChunkedArray) -> Quick | None:
    """Numbers that are bare but for padding, a sign such as %, or marks that leave no doubt."""
    if cells.type != pa.string():
        typed = cells.cast(pa.float64(), safe=False).to_numpy()
        return Quick(np.where(np.isfinite(typed), typed, np.nan))
    if (values := bare_numbers(cells)) is not None:
        return Quick(values, bare=True)
    glance = [cell for cell in cells[:_GLANCE].drop_null().to_pylist() if cell not in MISSING]
    if not all(map(_NEARLY_BARE.fullmatch, glance)):
        return None
    if pc.any(marks := pc.is_in(cells, _MISSING)).as_py():
        cells = pc.if_else(marks, None, cells)
        if (values := bare_numbers(cells)) is not None:
            return Quick(values, bare=True)
    unit = next((sign for sign in _SIGNS if glance and sign in glance[0]), "")
    if unit and not pc.all(pc.match_substring(cells, unit)).as_py():
        return None
    cells = pc.utf8_trim(cells, " " + unit)
    if both := next(filter(None, map(_BOTH_MARKS.search, glance)), None):
        return _ungrouped(cells, both[1], both[2], unit)
    decimal = "." if pc.any(pc.match_substring(cells, ".")).as_py() else ","
    cells = cells if decimal == "." else pc.replace_substring(cells, ",", ".")
    values, certain = bare_numbers(cells), shows_decimal_point(cells)
    if values is None or certain is False:
        return None
    return Quick(values, decimal if certain else None, unit)


def _ungrouped(cells: pa.ChunkedArray, thousands: str, decimal: str, unit: str) -> Quick | None:
    pattern = rf"^[-+]?(\d+|[1-9]\d{{0,2}}([{thousands}]\d{{3}})+)([{decimal}]\d+)?$"
    if not pc.all(pc.match_substring_regex(cells, pattern)).as_py():
        return None
    cells = pc.replace_substring(cells, thousands, "")
    values = bare_numbers(cells if decimal == "." else pc.replace_substring(cells, ",", "."))
    return None if values is None else Quick(values, decimal, unit)


def zero_padded(cells: pa.ChunkedArray) -> str | None:
    """A cell such as 00420 near the top, if all there are whole numbers of that length."""
    glance: list[str] = cells[:_GLANCE].drop_null().to_pylist()
    if len(set(map(len, glance))) != 1 or len(glance[0]) < 3 or not "".join(glance).isdecimal():
        return None
    return next((cell for cell in glance if cell[0] == "0"), None)


def shows_decimal_point(cells: pa.ChunkedArray) -> bool | None:
    """Whether some bare number, such as 0.5, needs its point to be decimal. None: no points."""
    pattern = r"^[-+]?(0\.|\.\d|\d{4,}\.)|\d\.(\d{0,2}|\d{4,})$|\..*[eE]"
    if pc.any(pc.match_substring_regex(cells[:_GLANCE], pattern)).as_py():
        return True
    pointed = cells.filter(pc.match_substring(cells, "."))
    pointed = pointed.filter(pc.invert(pc.is_in(pointed, _MISSING)))
    return pc.any(pc.match_substring_regex(pointed, pattern)).as_py() if len(pointed) else None


class Numerals:
    """A column's distinct cells, each tried as a number with either decimal mark."""

    def __init__(
        self, column: pa.ChunkedArray, missing: Sequence[str] = (), unit: str = ""
    ) -> None:
        encoded = as_text(column).fill_null("").combine_chunks().dictionary_encode()
        self.written = encoded.dictionary
        self.codes: Indices = encoded.indices.to_numpy()
        self.counts = np.bincount(self.codes, minlength=len(self.written))
        cells = self.written
        if not pc.all(pc.string_is_ascii(cells)).as_py():
            cells = pc.replace_substring_regex(pc.utf8_normalize(cells, "NFKC"), r"[−–](.)", r"-\1")
        cells = pc.utf8_trim(cells, " \t\n\0\u200b\ufeff")
        absent = _flags(pc.is_in(cells, pa.array([*MISSING_NUMBER, *missing])))
        self.below = self.above = limited = matches(cells, LIMIT_SIGN) & ~absent
        if limited.any():
            self.below = limited & matches(cells, "^[<≤]")
            self.above = limited & ~self.below
            cells = pc.replace_substring_regex(cells, LIMIT_SIGN, "")
        self.suffix = _shared_suffix(cells) if not unit else "" if _is_sign(unit) else unit
        self.suffixed = _flags(pc.ends_with(cells, self.suffix))
        if self.suffix:
            cells = pc.replace_substring_regex(cells, rf" ?\Q{self.suffix}\E$", "")
        self.cells = cells
        self.with_point = matches(cells, f"^{BEFORE}{WITH_POINT}{AFTER}$") & ~absent
        self.with_comma = matches(cells, f"^{BEFORE}{WITH_COMMA}{AFTER}$") & ~absent
        self.number = self.with_point | self.with_comma
        self.unnamed_limit = self._among(self.below & ~self.number, r"^[\pL. ]{2,20}$")  # <LOD
        self.censored = (limited & self.number) | self.unnamed_limit
        self.word: Flags = ~self.number & ~absent & ~self.unnamed_limit
        self.ambiguous = self._among(self.with_point & self.with_comma, "[.,]")  # 1,234

    def _among(self, which: Flags, pattern: str) -> Flags:
        return which & matches(self.cells, pattern) if which.any() else which

    def has(self, pattern: str) -> Flags:
        """The numbers that hold `pattern`."""
        return self._among(self.number, pattern)

    def holds(self, text: str) -> Flags:
        return _flags(pc.match_substring(self.cells, text))

    def words_with(self, pattern: str) -> Flags:
        return self._among(self.word, pattern)

    def count(self, which: Flags) -> int:
        return int(self.counts[which].sum())

    def first(self, which: Flags, lines: Indices) -> str:
        row = int(np.argmax(which[self.codes]))
        return f"{quoted(self.written[self.codes[row]].as_py().strip())} on line {lines[row]:,}"

    @cached_property
    def durations(self) -> Flags:
        return self.words_with(f"^{DURATION}$")

    @cached_property
    def decimal_mark(self) -> str | None:
        """The decimal mark that this column gives away by itself, if it does."""
        points = self.count(self.with_point & ~self.with_comma)
        commas = self.count(self.with_comma & ~self.with_point)
        if points != commas:
            return "." if points > commas else ","
        # A format that writes 835 without decimals would write the decimal 3.450 as 3.45.
        short = self._among(self.number & ~self.ambiguous, r"^\D*\d{3}\D*$")
        if self.ambiguous.sum() >= 5 and short.any():
            padded = self._among(self.ambiguous, r"[.,]\d\d0\D*$")
            if padded.any():
                return "," if (padded & self.holds(".")).any() else "."
        return None

    @cached_property
    def units(self) -> list[str]:
        """The currency and other signs beside the numbers; "" for 0.5 among % or 900 among K."""
        marked = self.has(UNIT)
        found = pc.extract_regex(self.cells.filter(marked), f"(?P<unit>{UNIT})").field("unit")
        suffixed = bool(self.suffix) and (self.suffixed & self.number).any()
        units: list[str] = found.unique().to_pylist() + [self.suffix] * int(suffixed)
        if units == ["%"]:
            bare = self.number & ~marked & self.has("[1-9]")
            if bare.any() and not (bare & ~self.has(r"^-?0?[.,]|^1$")).any():
                units.append("")
        if self.suffix in _MULTIPLIERS and (~self.suffixed & self.has("[1-9]")).any():
            units.append("")
        return units

    def parsed(self, how: Spelling) -> Floats:
        """A number a distinct cell. `how.decimal` settles those that read either way."""
        if how.duration:
            return self._seconds()
        comma = self.with_comma if how.decimal == "," else self.with_comma & ~self.with_point
        parsed = np.full(len(self.cells), np.nan)
        for chosen, thousands in ((self.number & ~comma, ","), (comma, ".")):
            cells = self.cells.filter(chosen)
            digits = pc.utf8_trim(cells, _AROUND_DIGITS)
            for mark in thousands + " '’":
                digits = pc.replace_substring(digits, mark, "")
            size = pc.replace_substring(digits, ",", ".").cast(pa.float64()).to_numpy()
            parsed[chosen] = np.where(matches(cells, r"^[^0-9]*[-(]|-$"), -size, size)
        parsed[self.unnamed_limit] = np.nan if how.floor is None else how.floor
        with np.errstate(all="ignore"):
            for side, share in zip(
                (self.below, self.above), BEYOND_LIMIT[how.censored], strict=True
            ):
                parsed[side] += share * abs(parsed[side])
        parsed[~np.isfinite(parsed)] = np.nan
        return parsed

    def _seconds(self) -> Floats:
        parsed = np.full(len(self.cells), np.nan)
        cells = pc.replace_substring(self.cells.filter(self.durations), ",", ".")
        parts = pc.extract_regex(cells, r"^(?:(?P<h>\d+):)?(?P<m>\d+):(?P<s>[\d.]+)$").flatten()
        hours, minutes, seconds = (
            pc.utf8_lpad(p, 1, "0").cast(pa.float64()).to_numpy() for p in parts
        )
        parsed[self.durations] = 3600 * hours + 60 * minutes + seconds
        return parsed

    def odd_cells(self, parsed: Floats) -> dict[str, float | None]:
        """The numbers that only this reader understands, which a script must be told."""
        if pc.all(pc.string_is_ascii(self.written)).as_py():
            return {}
        plain = pc.replace_substring_regex(self.written, "[²³µ\xa0\u202f]", "")
        exotic = _flags(pc.not_equal(plain, pc.utf8_normalize(plain, "NFKC")))
        odd = ~np.isnan(parsed) & (
            exotic | self.unnamed_limit | matches(plain, r"[–\x{200B}\x{FEFF}]")
        )
        pairs = zip(self.written.filter(odd).to_pylist(), parsed[odd].tolist(), strict=True)
        return {cell.strip(" \t\n"): value for cell, value in pairs}


def _is_sign(unit: str) -> bool:
    return bool(re.fullmatch(rf"{AFTER}|[eE][-+]?\d+|.*\\.*", unit))


def _shared_suffix(cells: pa.Array) -> str:
    """A unit, such as kg, typed after several numbers, and after most that have one."""
    sample = cells[:_GLANCE].to_pylist()
    suffixes = [found[1] for cell in sample if (found := _WITH_SUFFIX.fullmatch(cell))]
    commonest: str = max(suffixes, key=suffixes.count, default="")
    shared = suffixes.count(commonest) > max(4, 0.8 * sum(map(is_word, sample)))
    # A letter after a few numbers makes them codes (207A), unless it multiplies them.
    if len(commonest) == 1 and commonest not in _MULTIPLIERS:
        shared &= suffixes.count(commonest) > sum(map(is_number, sample))
    return commonest if shared and not _is_sign(commonest) else ""
