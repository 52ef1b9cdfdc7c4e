"""One coefficient's objective with its kink, and the slope that jumps there."""

import numpy as np

from shrinklab.datasets.wording import number
from shrinklab.figures.axes import Axis
from shrinklab.figures.frames import Frames
from shrinklab.figures.lessons.plane import draw_solution, round_ticks
from shrinklab.figures.panel import Panel
from shrinklab.pages.learn.soft_threshold.threshold import Coordinate


def objective_panel(
    one: Coordinate, colour: str, reach: float, label: str, fan: bool = True
) -> Panel:
    """`reach` is the largest least-squares value that the panel must hold."""
    top = 0.9 * (one.mean_square or 1.0) * reach**2
    beta = reach * np.linspace(-1.1, 1.1, 45)
    y = Axis("Objective", (-0.2 * top, top), ticks=[(0, "0")], grid=False)
    panel = Panel(_beta_axis(label, reach), y, title="The estimate is the lowest point")
    panel.line(0, [0, top], "faint", width=1)
    panel.line(beta, 0, "faint", width=1)
    if fan and one.l1.any():
        _draw_fan(panel, one, 0.42 * reach, 0.21 * top)

    panel.line(beta, Frames(one.loss(beta)), "muted", width=1.3)
    panel.line(beta, Frames(one.penalty(beta)), f"{colour}/0.75", width=1.3, dash="dash")
    panel.line(beta, Frames(one.objective(beta)), colour, width=3.2)
    lowest = one.objective(one.best[:, None])[:, 0]
    level = one.best[:, None] + 0.5 * reach * np.array([-1, 1])
    panel.line(Frames(level), Frames(lowest), "ink", width=1.2)
    draw_solution(panel, Frames(one.best), Frames(lowest), colour)

    inside = Frames(np.minimum(lowest + 0.65 * top, 0.96 * top))
    panel.text(Frames(one.best), inside, "loss + penalty", colour, size=13)
    for side in -1, 1:
        # The loss is named beyond its lowest point, and the penalty on the other side of zero.
        here = np.where((one.z >= 0) == (side > 0), 1, np.nan)
        place = Frames(here * one.least_squares)
        panel.text(place, 0, "loss", "muted", shift=(30 * side, 11), size=13)
        arm = -side * np.linspace(0, 0.6 * reach, 12)
        heights = one.penalty(arm)
        last = np.count_nonzero(heights < 0.6 * top, axis=1) - 1
        on_arm = Frames(here * arm[last]), Frames(heights[np.arange(len(last)), last])
        panel.text(*on_arm, "penalty", colour, shift=(-27 * side, 11), size=13)
    return panel


def _draw_fan(panel: Panel, one: Coordinate, across: float, up: float) -> None:
    """The lines through the kink that stay under the objective; their slopes are the jump."""
    left, right = np.arctan(one.jump * across / up).T
    angles = np.linspace(left, right, 9, axis=1)
    angles = np.c_[angles, angles[:, ::-1] + np.pi, left]
    y = one.objective([0.0]) + up * np.sin(angles)
    panel.line(
        Frames(across * np.cos(angles)), Frames(y), "accent/0.35", width=1, fill="accent/0.2"
    )


def _beta_axis(label: str, reach: float) -> Axis:
    return Axis(label, (-1.1 * reach, 1.1 * reach), grid=False)


def slope_panel(one: Coordinate, colour: str, reach: float, label: str) -> Panel:
    top = 1.7 * (one.mean_square or 1.0) * reach
    ends = 1.1 * reach * np.array([-1.0, 1.0])
    panel = Panel(
        _beta_axis(label, reach),
        Axis(
            "Slope of the objective",
            (-top, top),
            ticks=round_ticks((-top, top), top / 4),
            grid=False,
        ),
        title="There the slope meets zero",
    )
    panel.line(0, [-top, top], "faint", width=1)
    panel.line(ends, 0, "ink", width=1.2)
    jump, outer = np.clip(one.jump, -100 * top, 100 * top), one.slope(ends)
    slopes = np.c_[
        outer[:, 0], one.jump[:, 0], np.full(len(jump), np.nan), one.jump[:, 1], outer[:, 1]
    ]
    panel.line([ends[0], 0, np.nan, 0, ends[1]], Frames(slopes), colour, width=3.2)
    if one.l1.any():
        panel.line(0, Frames(jump), "accent", width=5)
        panel.dots(0, Frames(jump), "accent", size=8)
        # The line leaves the jump to the lower left and the upper right; the other sides are free.
        shown = np.where((np.abs(jump) < top) & (one.l1[:, None] > 0), jump, np.nan)
        low, high = (Frames([number(value) for value in end]) for end in one.jump.T)
        panel.text(0, Frames(shown[:, 0]), low, "accent", anchor="start", shift=(9, 6), size=13)
        panel.text(0, Frames(shown[:, 1]), high, "accent", anchor="end", shift=(-9, -6), size=13)
        panel.line(0.93 * ends[0], top * np.array([0.88, 0.96]), "accent", width=5)
        name = "subgradient at 0"
        panel.text(
            0.93 * ends[0], 0.92 * top, name, "accent", anchor="start", shift=(7, 0), size=13
        )
    draw_solution(panel, Frames(one.best), 0, colour)
    return panel
