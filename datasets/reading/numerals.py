"""Cells of text read as numbers, however they are dressed."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shrinklab.datasets.columns import Flags, Floats, Indices
from shrinklab.datasets.reading.spelling import (
    AFTER,
    BEFORE,
    MISSING_NUMBER,
    UNIT,
    WITH_COMMA,
    WITH_POINT,
)
from shrinklab.datasets.wording import quoted

_GLANCE = 64
_AROUND_DIGITS = "".join(set(BEFORE + AFTER))  # every character that those patterns can match
_SIGNS = "%$€£"
_NEARLY_BARE = re.compile(rf"[ {_SIGNS}]*[-+]?[\d.,]+([eE][-+]?\d+)?[ {_SIGNS}]*")
_BOTH_MARKS = re.compile(r"([.,])\d{3}(?!\1)([.,])\d")
_MULTIPLIERS = ("k", "K", "M", "B", "bn", "万", "亿")
_WITH_SUFFIX = re.compile(r"[-+]?[\d.,]+ ?([^\d\s.,+-]\S{0,7})")


def matches(cells: pa.Array, pattern: str) -> Flags:
    return np.asarray(pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False))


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
    cells: pa.ChunkedArray  # without their padding, unit and thousands marks
    decimal: str = "."
    unit: str = ""


def quick_numbers(cells: pa.ChunkedArray) -> Quick | None:
    """Numbers that are bare but for padding, a sign such as %, or marks that leave no doubt."""
    if (values := bare_numbers(cells)) is not None:
        return Quick(values, cells)
    glance = cells[:_GLANCE].drop_null().to_pylist()
    if not all(map(_NEARLY_BARE.fullmatch, glance)):
        return None
    unit = next((sign for sign in _SIGNS if glance and sign in glance[0]), "")
    if unit and not pc.all(pc.match_substring(cells, unit)).as_py():
        return None
    cells = pc.utf8_trim(cells, " " + unit)
    if both := next(filter(None, map(_BOTH_MARKS.search, glance)), None):
        return _ungrouped(cells, both[1], both[2], unit)
    if pc.any(pc.match_substring(cells, ".")).as_py():
        values = bare_numbers(cells)
        return None if values is None else Quick(values, cells, ".", unit)
    pointed = pc.replace_substring(cells, ",", ".")
    values, certain = bare_numbers(pointed), shows_decimal_point(pointed)
    if values is None or certain is False:
        return None
    return Quick(values, cells, "," if certain else ".", unit)


def _ungrouped(cells: pa.ChunkedArray, thousands: str, decimal: str, unit: str) -> Quick | None:
    pattern = rf"^[-+]?(\d+|[1-9]\d{{0,2}}([{thousands}]\d{{3}})+)([{decimal}]\d+)?$"
    if not pc.all(pc.match_substring_regex(cells, pattern)).as_py():
        return None
    cells = pc.replace_substring(cells, thousands, "")
    values = bare_numbers(cells if decimal == "." else pc.replace_substring(cells, ",", "."))
    return None if values is None else Quick(values, cells, decimal, unit)


def zero_padded(cells: pa.ChunkedArray) -> str | None:
    """A cell such as 00420 near the top, if all there are whole numbers of that length."""
    glance: list[str] = cells[:_GLANCE].drop_null().to_pylist()
    if len(set(map(len, glance))) != 1 or len(glance[0]) < 3 or not "".join(glance).isdecimal():
        return None
    return next((cell for cell in glance if cell[0] == "0"), None)


def shows_decimal_point(cells: pa.ChunkedArray) -> bool | None:
    """Whether some bare number, such as 0.5, needs its point to be decimal. None: no points."""
    pattern = r"^[-+]?(0?\.|\d{4,}\.)|\.(\d{0,2}|\d{4,})$|\..*[eE]"
    if pc.any(pc.match_substring_regex(cells[:_GLANCE], pattern)).as_py():
        return True
    pointed = cells.filter(pc.match_substring(cells, "."))
    return pc.any(pc.match_substring_regex(pointed, pattern)).as_py() if len(pointed) else None


class Numerals:
    """A column's distinct cells, each tried as a number with either decimal mark."""

    def __init__(self, column: pa.ChunkedArray) -> None:
        encoded = column.fill_null("").combine_chunks().dictionary_encode()
        self.written = encoded.dictionary
        self.codes: Indices = encoded.indices.to_numpy()
        self.counts = np.bincount(self.codes, minlength=len(self.written))
        cells = self.written
        if not pc.all(pc.string_is_ascii(cells)).as_py():
            cells = pc.replace_substring_regex(pc.utf8_normalize(cells, "NFKC"), r"[−–](.)", r"-\1")
        cells = pc.utf8_trim(cells, " \t\n\0\u200b\ufeff")
        self.suffix = _shared_suffix(cells)
        self.suffixed = np.asarray(pc.ends_with(cells, self.suffix))
        if self.suffix:
            cells = pc.replace_substring_regex(cells, rf" ?\Q{self.suffix}\E$", "")
        self.cells = cells
        missing = pc.is_in(cells, pa.array(MISSING_NUMBER)).to_numpy(zero_copy_only=False)
        self.with_point = matches(cells, f"^{BEFORE}{WITH_POINT}{AFTER}$")
        self.with_comma = matches(cells, f"^{BEFORE}{WITH_COMMA}{AFTER}$")
        self.number = self.with_point | self.with_comma
        self.word: Flags = ~self.number & ~missing
        self.ambiguous = self.with_point & self.with_comma & matches(cells, "[.,]")  # 1,234

    def count(self, which: Flags) -> int:
        return int(self.counts[which].sum())

    def first(self, which: Flags, lines: Indices) -> str:
        row = int(np.argmax(which[self.codes]))
        return f"{quoted(self.written[self.codes[row]].as_py().strip())} on line {lines[row]:,}"

    def has(self, pattern: str) -> Flags:
        return self.number & matches(self.cells, pattern)

    def mostly_numbers(self) -> bool:
        """Numbers with some stray words, rather than levels of which some are numbers ("4+")."""
        numbers, words = self.count(self.number), self.count(self.word)
        if self.number.sum() > 10:
            return bool(numbers > words or self.word.sum() <= 3)
        return words == 0 or words <= max(2, 0.05 * numbers) < numbers

    @cached_property
    def decimal_mark(self) -> str | None:
        """The decimal mark that this column gives away by itself, if it does."""
        points = self.count(self.with_point & ~self.with_comma)
        commas = self.count(self.with_comma & ~self.with_point)
        if points != commas:
            return "." if points > commas else ","
        if self.ambiguous.sum() < 5:
            return None
        # A format that writes 835 without decimals would write the decimal 3.450 as 3.45.
        padded = self.ambiguous & self.has(r"[.,]\d\d0\D*$")
        if (self.has(r"^\D*\d{3}\D*$") & ~self.ambiguous).any() and padded.any():
            return "," if (padded & self.has(r"\.")).any() else "."
        return None

    @cached_property
    def units(self) -> list[str]:
        """The currency and other signs beside the numbers; "" for 0.5 among % or 900 among K."""
        marked = self.has(UNIT)
        found = pc.extract_regex(self.cells.filter(marked), f"(?P<unit>{UNIT})").field("unit")
        units: list[str] = found.unique().to_pylist() + [self.suffix] * bool(self.suffix)
        if units == ["%"]:
            bare = self.number & ~marked & self.has("[1-9]")
            if bare.any() and not (bare & ~self.has(r"^-?0?[.,]|^1$")).any():
                units.append("")
        if self.suffix in _MULTIPLIERS and (~self.suffixed & self.has("[1-9]")).any():
            units.append("")
        return units

    def values(self, decimal: str) -> Floats:
        """One number a row. `decimal` settles only the cells that could be read either way."""
        comma = self.with_comma if decimal == "," else self.with_comma & ~self.with_point
        parsed = np.full(len(self.cells), np.nan)
        for chosen, thousands in ((self.number & ~comma, ","), (comma, ".")):
            cells = self.cells.filter(chosen)
            digits = pc.utf8_trim(cells, _AROUND_DIGITS)
            for mark in thousands + " '’":
                digits = pc.replace_substring(digits, mark, "")
            size = pc.replace_substring(digits, ",", ".").cast(pa.float64()).to_numpy()
            parsed[chosen] = np.where(matches(cells, r"^[^0-9]*[-(]|-$"), -size, size)
        parsed[np.isinf(parsed)] = np.nan
        return parsed[self.codes]

    def odd_cells(self, decimal: str) -> dict[str, float | None]:
        """The cells that a script, which only strips what is no part of a number, misreads."""
        simple = self.with_comma if decimal == "," else self.with_point
        exotic = matches(self.written, r"[\x{FF00}-\x{FFEF}–]|[eE]\+?\d{3}")
        odd = self.word | (self.number & (exotic | ~simple))
        values = np.empty(len(odd))
        values[self.codes] = self.values(decimal)
        pairs = zip(self.written.filter(odd).to_pylist(), values[odd].tolist(), strict=True)
        return {cell.strip(" \t\n"): None if np.isnan(v) else v for cell, v in pairs}


def _shared_suffix(cells: pa.Array) -> str:
    """A unit, such as kg, typed after most of many different numbers."""
    sample = cells[:_GLANCE].to_pylist()
    suffixes = [found[1] for cell in sample if (found := _WITH_SUFFIX.fullmatch(cell))]
    commonest: str = max(suffixes, key=suffixes.count, default="")
    shared = suffixes.count(commonest) > max(10, 0.8 * len(sample))
    known = re.fullmatch(rf"{AFTER}|[eE][-+]?\d+", commonest)
    return commonest if shared and not known and "\\" not in commonest else ""
