"""Cells of text read as the levels of a category."""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shrinklab.datasets.columns import Floats, Indices
from shrinklab.datasets.names import tidy
from shrinklab.datasets.reading.spelling import MISSING

_QUOTES = str.maketrans("‘’“”–", "''\"\"-")
_MAYBE_UNTIDY = r"[^ -~]|^ | $|  "


@dataclass(frozen=True)
class Levels:
    names: tuple[str, ...]  # sorted
    codes: Floats  # for each distinct cell, a position in `names` or NaN
    variants: dict[str, str | None]  # the cells that trimming alone does not turn into their level
    merged: list[tuple[str, str]]  # spellings, and the levels that they were taken for


def gist(label: str) -> str:
    """What is left of a word without its case, width, curly quotes and full stop.

    Short codes and mixed case stay as they are: the genotypes AA and Aa differ.
    """
    word = unicodedata.normalize("NFKC", label).translate(_QUOTES).removesuffix(".")
    plain = word.lower()
    usual = word in (plain, word.upper(), word.title(), word.capitalize())
    return plain if usual and ((len(word) > 2 and len(set(plain)) > 1) or plain == "no") else word


def find_levels(written: pa.Array, counts: Indices, merge: bool) -> Levels:
    """`written` holds the distinct cells; in a column of identifiers, millions of them."""
    trimmed = pc.ascii_trim(written, " \t\n")
    untidy = pc.match_substring_regex(trimmed, _MAYBE_UNTIDY)
    tidied = pa.array(map(tidy, trimmed.filter(untidy).to_pylist()), pa.string())
    labels = pc.replace_with_mask(trimmed, untidy, tidied)
    labels = pc.if_else(pc.is_in(labels, pa.array(MISSING)), None, labels)
    merged: dict[str, str] = {}
    if merge:
        spellings = labels.to_pylist()
        merged = _usual_spellings(spellings, counts)
        labels = pa.array([merged.get(label, label) for label in spellings], pa.string())
    names = labels.drop_null().unique().sort()
    codes = pc.index_in(labels, names).cast(pa.float64()).to_numpy(zero_copy_only=False)
    differs = pc.not_equal(trimmed, labels).fill_null(True)
    pairs = zip(
        trimmed.filter(differs).to_pylist(), labels.filter(differs).to_pylist(), strict=True
    )
    variants = {cell: label for cell, label in pairs if cell not in MISSING}
    return Levels(tuple(names.to_pylist()), np.asarray(codes), variants, [*merged.items()])


def _usual_spellings(labels: list[str | None], counts: Indices) -> dict[str, str]:
    """From each rarer spelling of a word to its commonest."""
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for label, count in zip(labels, counts.tolist(), strict=True):
        if label is not None:
            groups[gist(label)][label] += count
    usual: dict[str, str] = {}
    for group in groups.values():
        commonest = max(sorted(group), key=group.__getitem__)
        usual |= {label: commonest for label in group if label != commonest}
    return usual
