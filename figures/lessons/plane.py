"""Drawing in the plane of two coefficients."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.analysis.lessons.plane import Plane
from shrinklab.datasets.wording import number
from shrinklab.figures.axes import Axis, span
from shrinklab.figures.frames import Frames, Values, joined
from shrinklab.figures.panel import Panel
from shrinklab.solvers.arrays import Flags, Floats

Window = tuple[tuple[float, float], tuple[float, float]]


def window(*points: ArrayLike, aspect: float = 1.0, padding: float = 0.15) -> Window:
    """Ranges of x and y, `aspect` times as wide as high, that hold these (…, 2) points."""
    every = np.concatenate([np.reshape(part, (-1, 2)) for part in points])
    low, high = np.nanmin(every, axis=0), np.nanmax(every, axis=0)
    height = max((high - low) / (aspect, 1)) * (1 + 2 * padding) or np.ptp(span(every))
    x, y = (low + high) / 2
    return (x - aspect * height / 2, x + aspect * height / 2), (y - height / 2, y + height / 2)


def plane_panel(
    labels: Sequence[str], ranges: Window, *, title: str = "", width: float = 1.0
) -> Panel:
    """Equal axes that cross at zero, with no grid to compete with the contours."""
    # One step for both axes, so that the ticks show their equal scale.
    step = (ranges[1][1] - ranges[1][0]) / 6
    x, y = (
        Axis(label, ends, ticks=round_ticks(ends, step), grid=False)
        for label, ends in zip(labels, ranges, strict=True)
    )
    panel = Panel(x, y, title=title, width=width, equal=True)
    panel.line(ranges[0], 0, "muted/0.6", width=1)
    panel.line(0, ranges[1], "muted/0.6", width=1)
    return panel


def round_ticks(ends: tuple[float, float], least_step: float) -> list[tuple[float, str]]:
    """Given its ticks, an axis takes only the room that they need."""
    power = 10 ** np.floor(np.log10(least_step))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= least_step)
    places = step * np.arange(np.ceil(ends[0] / step), np.floor(ends[1] / step) + 1)
    return [(place, number(place, 4)) for place in places]


def still(curves: Floats) -> tuple[Values, Values]:
    """x and y of curves (points, …, 2), as one line with gaps."""
    x, y = joined(curves.reshape(len(curves), -1, 2).T)
    return x, y


def moving(curves: Floats) -> tuple[Values, Values]:
    """x and y of a point (frames, 2), or of curves (points, …, frames, 2), frame by frame."""
    if curves.ndim == 2:
        return Frames(curves[:, 0]), Frames(curves[:, 1])
    x, y = joined(curves.reshape(len(curves), -1, *curves.shape[-2:]).T)
    return Frames(x), Frames(y)


def draw_contours(
    panel: Panel,
    plane: Plane,
    lowest: ArrayLike,
    rises: ArrayLike,
    colour: str = "muted",
    points: int = 96,
) -> None:
    """Contours `rises` above the minimum `lowest`, darker towards it. Those of a stack move."""
    rings = plane.contours(lowest, np.sort(rises, axis=0)[::-1], points)
    placed = still if rings.ndim == 3 else moving
    for ring in rings.swapaxes(0, 1):
        panel.line(*placed(ring), f"{colour}/0.42", width=1, fill=f"{colour}/0.04")


def draw_solution(panel: Panel, x: Values, y: Values, colour: str) -> None:
    """A dot with a rim, which stands out on curves of its own colour."""
    panel.dots(x, y, "paper", size=15, front=True)
    panel.dots(x, y, colour, size=11, front=True)


def label_point(
    panel: Panel, points: Floats, above: Flags, text: str, colour: str, gap: float
) -> None:
    """Name a moving point from `gap` pixels above it or below, frame by frame."""
    for side, shift in (above, -gap), (~above, gap):
        if side.any():
            x, y = moving(np.where(side[:, None], points, np.nan))
            panel.text(x, y, text, colour, shift=(0, shift), size=13)


def rise_within(plane: Plane, lowest: Floats, radius: float) -> Floats:
    """How high a contour about the minimum can be and keep within `radius` of it.

    In a long valley that would leave a sliver, so there the contour runs further.
    """
    angles = np.linspace(0, 2 * np.pi, 72, endpoint=False)
    around = radius * np.c_[np.cos(angles), np.sin(angles)]
    rises = plane.height(lowest + around.reshape(-1, *[1] * (lowest.ndim - 1), 2))
    rises -= plane.height(lowest)
    return np.asarray(np.maximum(rises.min(axis=0), rises.max(axis=0) / 25))
