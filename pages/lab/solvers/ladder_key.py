"""The ladder's timings as text, so that a link shows them without timing anything."""

import numpy as np

from shrinklab.analysis.keys import Key, bounded
from shrinklab.pages.lab.solvers.ladder import FEATURES, NAMES, Ladder

_LONGEST = 1500


class Timings(Key[str | None]):
    accepts = "timings as this page writes them"

    def parse(self, text: str) -> str:
        decoded(text, 1)
        return text


def encoded(ladder: Ladder) -> str:
    """Lists with colons between: the rounding, then each implementation's seconds and distances."""
    lists = [ladder.rounding]
    for name, seconds in ladder.seconds.items():
        timed = ~np.isnan(seconds)
        lists += [seconds[timed], ladder.distance[name][timed]]
    return ":".join(",".join(f"{value:.2g}".replace("+", "") for value in each) for each in lists)


def decoded(text: str, fixed_sweeps: int) -> Ladder:
    """Raises ValueError unless `encoded` could have written the text."""
    bounded(len(text), 1, _LONGEST)
    rounding, *lists = (
        np.array([bounded(float(value), 0, 1e4) for value in each.split(",")])
        for each in text.split(":")
    )
    seconds, distances, reached = lists[::2], lists[1::2], len(rounding)
    lengths = [len(each) for each in seconds]
    # The last implementation takes part only where it is installed.
    bounded(len(seconds), len(NAMES) - 1, len(NAMES))
    bounded(min(map(min, seconds)), 1e-9, 1e4)
    if lengths != [len(each) for each in distances] or not max(lengths) == reached <= len(FEATURES):
        raise ValueError(text)
    padded = [np.r_[each, np.full(reached - len(each), np.nan)] for each in lists]
    return Ladder(
        np.array(FEATURES[:reached]),
        fixed_sweeps,
        dict(zip(NAMES, padded[::2], strict=False)),
        dict(zip(NAMES, padded[1::2], strict=False)),
        rounding,
    )
