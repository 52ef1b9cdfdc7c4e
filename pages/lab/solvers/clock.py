"""Seconds in words and on an axis."""

import numpy as np

from shrinklab.datasets.wording import number
from shrinklab.figures.axes import Axis


def roughly(value: float) -> str:
    """Two significant digits, which is all that a timing has."""
    return number(float(f"{value:.2g}"))


def duration(seconds: float) -> str:
    units = (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6))
    unit, size = next((each for each in units if seconds >= 0.995 * each[1]), units[-1])
    return f"{roughly(seconds / size)} {unit}"


def time_axis(low: float, high: float, last_tick: float) -> Axis:
    """A log axis whose ticks end at `last_tick`, leaving the rest for labels."""
    powers = 10.0 ** np.arange(np.ceil(np.log10(low)), np.log10(last_tick) + 0.3)
    return Axis("Time (log scale)", (low, high), True, [(tick, duration(tick)) for tick in powers])
