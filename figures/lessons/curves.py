"""Drawing points, curves through them, and their misses."""

import numpy as np

from shrinklab.analysis.lessons.polynomial import Scatter, true_curve
from shrinklab.datasets.wording import shorten
from shrinklab.figures.axes import Axis
from shrinklab.figures.frames import Frames, joined
from shrinklab.figures.panel import Panel
from shrinklab.solvers.arrays import Floats

FEWEST_POINTS, MOST_POINTS = 3, 60


def scatter_panel(scatter: Scatter, title: str, width: float = 1.0) -> Panel:
    x, y = (
        Axis(shorten(label, 40), ends, grid=False)
        for label, ends in zip(scatter.labels, scatter.ranges, strict=True)
    )
    return Panel(x, y, title=title, width=width)


def curve_places(scatter: Scatter, count: int) -> Floats:
    """As far as there are points; denser at the ends, where a polynomial swings most."""
    every = np.r_[scatter.x, scatter.test[:, 0]]
    low, high = every.min(), every.max()
    return np.asarray(low + (high - low) * np.sin(np.linspace(0, np.pi / 2, count)) ** 2)


def drawable(scatter: Scatter, heights: Floats) -> Floats:
    """Heights of millions would not draw, and far outside the panel all look alike."""
    low, high = scatter.ranges[1]
    return np.clip(heights, low - 20 * (high - low), high + 20 * (high - low))


def draw_points(panel: Panel, scatter: Scatter, fewest: int = FEWEST_POINTS) -> None:
    """An example's points can be moved, added and removed."""
    if scatter.simulated:
        panel.points(
            "points", scatter.points, "Point", "ink", least=fewest, most=MOST_POINTS, adds=True
        )
    else:
        panel.dots(scatter.x, scatter.y, size=9, front=True)


def draw_misses(panel: Panel, scatter: Scatter, heights: Floats, colour: str) -> None:
    """From each point straight to `heights` (frames, points). NaN leaves a point out."""
    ends = np.stack(np.broadcast_arrays(scatter.y, drawable(scatter, heights)), axis=-1)
    panel.line(joined(np.c_[scatter.x, scatter.x]), Frames(joined(ends)), colour, width=2)


def draw_truth(panel: Panel, scatter: Scatter) -> None:
    if scatter.simulated:
        x = curve_places(scatter, 60)
        panel.line(x, true_curve(x), "muted", width=1.6, dash="dash", name="True pattern")
