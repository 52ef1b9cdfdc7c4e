"""Cells of text read as the levels of a category."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

import pyarrow as pa
import pyarrow.compute as pc

from shrinklab.datasets.columns import Column, Indices, Spelling
from shrinklab.datasets.decisions import Answer, Decision, Log
from shrinklab.datasets.kinds import MOST_LEVELS
from shrinklab.datasets.names import tidy
from shrinklab.datasets.options import ReadOptions
from shrinklab.datasets.reading.numerals import Numerals
from shrinklab.datasets.reading.spelling import MISSING
from shrinklab.datasets.wording import named, quoted

_QUOTES = str.maketrans("‘’“”–", "''\"\"-")
_MAYBE_UNTIDY = r"[^ -~]|^ | $|  "
_ALLELES = re.compile(r"(?:([a-z])\W?\1\W?)+")  # AaBb and aabb differ by their case alone


def gist(label: str) -> str:
    """What is left of a word without its case, width, curly quotes and full stop."""
    word = unicodedata.normalize("NFKC", label).translate(_QUOTES).removesuffix(".")
    return word if _ALLELES.fullmatch(word.lower()) else word.lower()


def labels_of(cells: Numerals, missing: Collection[str], kept: Collection[str]) -> pa.Array:
    """Each distinct cell, tidied, or null. In a column of identifiers there are millions."""
    trimmed = pc.ascii_trim(cells.written, " \t\n")
    untidy = pc.match_substring_regex(trimmed, _MAYBE_UNTIDY)
    tidied = pa.array(map(tidy, trimmed.filter(untidy).to_pylist()), pa.string())
    labels = pc.replace_with_mask(trimmed, untidy, tidied) if len(tidied) else trimmed
    marks = pa.array(["", *(mark for mark in (*MISSING, *missing) if mark not in kept)])
    absent = pc.is_in(labels, marks)
    return pc.if_else(absent, None, labels) if pc.any(absent).as_py() else labels


def renamed(labels: pa.Array, names: Mapping[str, str | None]) -> pa.Array:
    if not names:
        return labels
    return pa.array([names.get(label, label) for label in labels.to_pylist()], pa.string())


def text_column(name: str, position: int, cells: Numerals, labels: pa.Array) -> Column:
    levels = labels.drop_null().unique().sort()
    codes = pc.index_in(labels, levels).cast(pa.float64()).to_numpy(zero_copy_only=False)
    trimmed = pc.ascii_trim(cells.written, " \t\n")
    # A script trims cells and knows the usual marks of a missing one. It must be told the rest.
    marks = pc.is_in(trimmed, pa.array(MISSING))
    differs = pc.or_(marks, pc.not_equal(trimmed, labels)).fill_null(pc.invert(marks))
    written, meant = (array.filter(differs).to_pylist() for array in (trimmed, labels))
    spelling = Spelling(position, variants=dict(zip(written, meant, strict=True)))
    return Column(name, codes[cells.codes], tuple(levels.to_pylist()), spelling)


def decided_labels(name: str, cells: Numerals, log: Log) -> pa.Array:
    labels = labels_of(cells, log.options.missing_in(name), log.options.keep_level)
    if len(labels) > MOST_LEVELS:
        return labels
    spellings = labels.to_pylist()
    _offer_na(name, cells, spellings, log)
    return renamed(labels, _merges(name, spellings, cells.counts, log))


def _offer_na(name: str, cells: Numerals, labels: list[str | None], log: Log) -> None:
    """Among codes such as EU and APAC, NA may be one too."""
    absent = {
        c.strip() for c, label in zip(cells.written.to_pylist(), labels, strict=True) if not label
    }
    codes = [label for label in labels if label]
    if "NA" not in absent or not codes or not all(re.fullmatch("[A-Z]{2,5}", c) for c in codes):
        return
    if {*codes} <= {"TRUE", "FALSE", "YES", "NO"}:
        return
    level = Answer("Keep NA as a level", ReadOptions(keep_level=("NA",)))
    found = f"{quoted(name)} holds NA among codes such as {quoted(codes[0])}"
    # Missing cells are a level of their own, so the model changes only if there are others.
    if len(absent) > 1 and "NA" not in log.options.missing_in(name):
        answers = (level, Answer("Read as missing", ReadOptions(missing=(f"{name}=NA",))))
        log.decisions.append(Decision(f"{found}, beside empty cells.", answers, True, (name,)))
    else:
        log.decisions.append(Decision(f"{found}: read as missing.", (level,), columns=(name,)))


def _merges(name: str, labels: list[str | None], counts: Indices, log: Log) -> dict[str, str]:
    """From each rarer spelling of a word to its commonest."""
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for label, count in zip(labels, counts.tolist(), strict=True):
        if label is not None:
            groups[gist(label).lower()][label] += count
    alike = {word: group for word, group in groups.items() if len(group) > 1}
    if not alike:
        return {}

    def slip(word: str) -> bool:
        """Whether a word was typed in the usual ways, or nearly always in one."""
        group = alike[word]
        parts = (part for label in group for part in re.findall(r"[^\W\d_]+", label))
        usual = all(part in (part.lower(), part.upper(), part.title()) for part in parts)
        short = len(word) < 3 and (len(groups) > 2 or max(map(len, groups)) < 3)  # CO and Co
        rare = max(group.values()) >= 0.9 * group.total()
        return (usual and not short and len(groups) > 1) or rare

    alleles = all(map(_ALLELES.fullmatch, alike))
    sure = alleles or any(map(slip, alike))
    example = named(sorted(next(iter(alike.values()))), 4)
    found = f"In {quoted(name)}, {example} differ only in case or form"
    found += f", and likewise {len(alike) - 1:,} more" * (len(alike) > 1)
    choices = ("merge", "apart") if sure and not alleles else ("apart", "merge")
    if log.decide(f"spellings:{name}", found, choices, sure, [name]) == "apart":
        return {}
    commonest = {word: max(sorted(group), key=group.__getitem__) for word, group in alike.items()}
    return {label: commonest[word] for word, group in alike.items() for label in group}
