"""Axes: their labels, ranges and ticks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from markupsafe import escape
from numpy.typing import ArrayLike, NDArray

from shrinklab.datasets.wording import number
from shrinklab.figures import theme
from shrinklab.figures.features import short_names

PADDING = 0.05


@dataclass(frozen=True)
class Axis:
    """Without a `range` the axis holds everything drawn on it, in all frames."""

    label: str = ""
    range: tuple[float, float] | None = None
    log: bool = False
    ticks: Sequence[tuple[float, str]] | None = None
    grid: bool = True
    follows: bool = False
    """Whether it changes while a point or a slider is held. Otherwise it waits for the release."""

    @classmethod
    def of_names(cls, names: Sequence[str], label: str = "") -> "Axis":
        """A y axis with one row a name: row 0 is at the top."""
        ticks = [(float(row), name) for row, name in enumerate(short_names(names))]
        return cls(label, (len(names) - 0.4, -0.6), ticks=ticks, grid=False)

    def layout(self, drawn: Sequence[NDArray[np.float64]]) -> dict[str, Any]:
        """The axis in Plotly's terms."""
        low, high = self.range or span(*drawn, log=self.log)
        ticks = self.ticks if self.ticks is not None or not self.log else _log_ticks(low, high)
        layout = {
            **theme.AXIS,
            "title": {"text": escape(self.label), "standoff": 6, "font": {"size": 13}},
            "type": "log" if self.log else "linear",
            "range": np.log10([low, high]).tolist() if self.log else [float(low), float(high)],
            "showgrid": self.grid,
            "zeroline": self.grid,
        }
        if ticks is not None:
            layout["tickvals"] = [float(place) for place, _ in ticks]
            layout["ticktext"] = [escape(text) for _, text in ticks]
        return layout

    def room(self) -> int:
        """Pixels that the ticks and label of a y axis need."""
        longest = max((len(text) for _, text in self.ticks or []), default=0)
        tick_room = 46 if self.ticks is None else 12 + round(6.6 * longest)
        return tick_room + (20 if self.label else 0)


def span(*arrays: ArrayLike, log: bool = False, padding: float = PADDING) -> tuple[float, float]:
    """A range that holds all finite values, with some room at both ends."""
    values = np.concatenate([np.empty(0), *(np.asarray(array, float).ravel() for array in arrays)])
    values = values[np.isfinite(values)]
    if log:
        values = np.log10(values[values > 0])
    low, high = (values.min(), values.max()) if values.size else (0.0, 0.0)
    room = padding * (high - low) or 0.5 * abs(high) or 1.0
    low, high = float(low - room), float(high + room)
    return (10**low, 10**high) if log else (low, high)


def spread(places: ArrayLike, gap: float, low: float, high: float) -> NDArray[np.float64]:
    """Move labels as little as will leave `gap` between them, inside [low, high]."""
    wanted = np.asarray(places, dtype=float)
    order = np.argsort(wanted, kind="stable")
    offsets = gap * np.arange(len(wanted))
    packed = wanted[order] - offsets
    # Pushing up and pushing down both separate the labels; their mean is unbiased.
    centred = (np.maximum.accumulate(packed) + np.minimum.accumulate(packed[::-1])[::-1]) / 2
    placed = np.empty_like(wanted)
    placed[order] = np.clip(centred, low, high - offsets.max(initial=0)) + offsets
    return placed


def round_ticks(low: float, high: float, fewest: int = 3) -> list[tuple[float, str]]:
    """A few round ticks. Plotly's own write a price as 2×10⁵, and overlap on a phone."""
    widest = (high - low) / fewest or 1.0
    power = 10.0 ** math.floor(math.log10(widest))
    step = next(power * m for m in (5, 2, 1) if power * m <= widest or m == 1)
    ticks = step * np.arange(math.ceil(low / step), math.floor(high / step) + 1)
    digits = max(4, math.ceil(math.log10(max(abs(low), abs(high)) / step)) + 1)
    return [(tick, number(tick, digits)) for tick in ticks.tolist()]


def _log_ticks(low: float, high: float) -> list[tuple[float, str]]:
    """Plotly's own log ticks label 0.02 as "2", which learners misread."""
    first, last = np.log10(sorted([low, high]))
    decades = last - first
    if decades < 0.7:
        return round_ticks(min(low, high), max(low, high))
    multiples = [1, 2, 5] if decades < 1.8 else [1]
    powers = range(int(np.floor(first)), int(np.ceil(last)) + 1, int(np.ceil(decades / 6)))
    ticks = [multiple * 10.0**power for power in powers for multiple in multiples]
    return [(tick, number(tick)) for tick in ticks if first <= np.log10(tick) <= last]
