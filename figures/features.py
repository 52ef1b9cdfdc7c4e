"""How a feature is known in every picture: by one colour and one short name."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from shrinklab.datasets.wording import shorten
from shrinklab.figures.theme import FEATURE_COLOURS

if TYPE_CHECKING:
    from shrinklab.analysis.study import Study

OTHER_FEATURES = "other-features"


def feature_colours(study: "Study") -> list[str]:
    """A colour for each feature: its own for the leading ones, and grey for the rest.

    Features lead by their mean size along the path, so λ has no say, and neither have the huge
    coefficients that collinear columns reach near least squares.
    """
    sizes = np.abs(study.path.std_coefs).mean(axis=0)
    colours = [OTHER_FEATURES] * len(sizes)
    for colour, j in zip(FEATURE_COLOURS, np.argsort(-sizes, kind="stable"), strict=False):
        if sizes[j]:
            colours[j] = colour
    return colours


def picked_colour(colour: str) -> str:
    """A feature that is picked out keeps a colour of its own, and is lent one otherwise."""
    return "accent" if colour == OTHER_FEATURES else colour


class ShortName(str):
    """Remembers what it was cut from, so that a tooltip and an exported figure can spell it out."""

    whole: str


def whole_name(name: str) -> str:
    return name.whole if isinstance(name, ShortName) else name


def short_names(names: Sequence[str], most: int = 18) -> list[str]:
    """Names of at most `most` characters, different wherever the whole names are.

    Pass all of a design's names and pick from the result, so that every picture cuts them alike.
    """
    distinct = list(dict.fromkeys(names))
    cuts = dict(zip(distinct, _numbered(distinct, _cut_apart(distinct, most), most), strict=True))
    return [name if cuts[name] == name else _remembering(cuts[name], name) for name in names]


def _remembering(cut: str, name: str) -> ShortName:
    short = ShortName(cut)
    short.whole = whole_name(name)
    return short


def _cut_apart(names: Sequence[str], most: int) -> list[str]:
    """Names that the usual cut makes alike keep the part in which they differ."""
    alike = defaultdict(list)
    for name in names:
        alike[shorten(name, most)].append(name)
    cuts: dict[str, str] = {}
    for cut, group in alike.items():
        cuts |= _differing_parts(group, most) if len(group) > 1 else {group[0]: cut}
    return [name if len(name) <= most else cuts[name] for name in names]


def _differing_parts(names: list[str], most: int) -> dict[str, str]:
    shared = _common_start(names)
    # From the start of the word in which they part, if that leaves room for the difference.
    word = next((i for i in range(len(shared), 0, -1) if not shared[i - 1].isalnum()), 0)
    start = max(word, len(shared) - most // 3)
    ending = len(_common_start([name[len(shared) :][::-1] for name in names]))
    return {name: _around(name, start, len(name) - ending, most) for name in names}


def _common_start(texts: list[str]) -> str:
    first, last = min(texts), max(texts)
    differing = (i for i, (a, b) in enumerate(zip(first, last, strict=False)) if a != b)
    return first[: next(differing, len(first))]


def _around(name: str, start: int, end: int, most: int) -> str:
    """`name[start:end]`, with as much as fits of the name's beginning and of what follows."""
    while end < len(name) and name[end].isalnum() and end - start < most - 2:
        end += 1
    part = shorten(name[start:end], most - 2) + "…" * (end < len(name))
    room = most - len(part)
    return (name[:start] if start <= room else name[: room - 1] + "…") + part


def _numbered(names: Sequence[str], cuts: list[str], most: int) -> list[str]:
    """The last resort for names that are still alike."""
    taken = {name for name in names if len(name) <= most}
    counts: Counter[str] = Counter()
    for i, (name, cut) in enumerate(zip(names, cuts, strict=True)):
        if len(name) > most:
            while cuts[i] in taken:
                counts[cut] += 1
                number = f" #{counts[cut] + 1}"
                cuts[i] = cut[: most - len(number)] + number
            taken.add(cuts[i])
    return cuts
