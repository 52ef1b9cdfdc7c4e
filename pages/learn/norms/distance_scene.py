"""Two ways from A to B, and all that each way can reach in the same distance."""

import numpy as np
from markupsafe import Markup

from shrinklab.datasets.wording import number
from shrinklab.figures.axes import Axis
from shrinklab.figures.frames import Frames
from shrinklab.figures.lessons.plane import draw_solution, moving, plane_panel, still, window
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene, Scrubber
from shrinklab.figures.words import bold, sentence
from shrinklab.pages.learn.norms.norms import norm, unit_balls
from shrinklab.solvers.arrays import Floats

Place = tuple[float, float]

_TOWN = [(-6.5, -5.5), (6.5, 5.5)]


def on_grid(place: Place) -> Place:
    """To one decimal, so that the sums on the page can be checked by eye."""
    return round(place[0], 1), round(place[1], 1)


def straight_distance(a: Place, b: Place) -> float:
    return float(norm(np.subtract(b, a), 2))


def distance_scene(a: Place, b: Place, hide: frozenset[str] = frozenset()) -> Scene:
    start, step = np.array(a), (np.array(b) - a).round(9)
    streets, straight = float(norm(step, 1)), straight_distance(a, b)
    walked = np.union1d(
        np.round(np.linspace(0, streets or 1, 71), 2), np.round([straight, streets], 9)
    )
    reach = "reach" not in hide
    town = _town(start, step, walked, reach)
    return Scene(
        "Two distances",
        [town] if "lengths" in hide else [town, _lengths(step, walked)],
        Frames([_readout(streets, straight, so_far, reach) for so_far in walked]),
        Scrubber("Distance travelled", walked, [f"travelled {number(d)}" for d in walked]),
        note="Drag A or B. Put A at the origin and B at the coefficients, "
        "and these two distances are the norms that lasso and ridge penalise.",
    )


def _town(start: Floats, step: Floats, walked: Floats, reach: bool) -> Panel:
    end = start + step
    ranges = window(_TOWN, start - 1, start + 1, end - 1, end + 1, aspect=1.55, padding=0)
    panel = plane_panel(
        ("x", "y"), ranges, title="By the streets, or as the crow flies", width=1.75
    )
    for axis, ends in enumerate(ranges):
        blocks = np.arange(np.ceil(ends[0]), ends[1])
        lines = np.stack(np.meshgrid(blocks, ranges[1 - axis]), axis=-1)
        panel.line(*still(lines[..., ::-1] if axis else lines), "faint/0.4", width=1)

    if reach:
        _draw_reach(panel, start, walked)
    corner = start + step * (1, 0)
    routes = np.array([start, corner, end]), np.array([start, end])
    for colour, route in zip(("lasso", "ridge"), routes, strict=True):
        marks = np.r_[0, np.cumsum(np.linalg.norm(np.diff(route, axis=0), axis=1))]
        so_far = np.minimum.outer(marks, walked)
        trail = np.stack([np.interp(so_far, marks, values) for values in route.T], axis=-1)
        panel.line(*still(route), colour, width=1.5, dash="dot", front=True)
        panel.line(*moving(trail), colour, width=3.5)
        draw_solution(panel, *moving(trail[-1]), colour)

    right, up = np.where(step >= 0, 1, -1)
    sides = [
        (start + step * (0.5, 0), abs(step[0]), "lasso", (0, 13 * up)),
        (corner + step * (0, 0.5), abs(step[1]), "lasso", (17 * right, 0)),
        (start + step / 2, float(norm(step, 2)) * step.all(), "ridge", (-13 * right, -13 * up)),
    ]
    for place, length, colour, shift in sides:
        if length:
            panel.text(place[0], place[1], number(length), colour, shift=shift, size=15)
    for name, (x, y), side in ("A", start, -1), ("B", end, 1):
        panel.handle(name.lower(), x, y, f"Point {name}")
        panel.text(x, y, name, "accent", shift=(20 * side * right, -17 * side * up), size=15)
    return panel


def _draw_reach(panel: Panel, start: Floats, walked: Floats) -> None:
    shapes = unit_balls(np.array([1.0, 2.0]))
    diamond, circle = (start + shapes[:, [i]] * walked[:, None] for i in range(2))
    # Wound the other way, the diamond is a hole in the circle, so their colours do not mix.
    ring = np.concatenate([circle, diamond[::-1]])
    panel.line(*moving(ring), "ridge/0", fill="ridge/0.1")
    panel.line(*moving(circle), "ridge/0.7", width=1.3)
    panel.line(*moving(diamond), "lasso/0.7", width=1.3, fill="lasso/0.11")


def _lengths(step: Floats, walked: Floats) -> Panel:
    across, up = (number(abs(part)) for part in step)
    measures = [
        (1.0, "lasso", "Manhattan, the L1 norm", f"{across} + {up}"),
        (2.0, "ridge", "Euclidean, the L2 norm", f"√({across}² + {up}²)"),
        (np.inf, "muted", "Longer side, the L∞ norm", f"max({across}, {up})"),
    ]
    x = Axis("Distance from A to B", (0, 1.04 * walked[-1]), grid=False)
    panel = Panel(x, Axis(range=(2.45, -0.75), ticks=[], grid=False), title="Three norms of B − A")
    panel.vline(Frames(walked), "ink/0.35", width=1)
    panel.scrub_along(walked)
    for row, (q, colour, name, working) in enumerate(measures):
        length = float(norm(step, q))
        panel.bars([row], [length], f"{colour}/0.2", horizontal=True, thickness=0.22)
        so_far = Frames(np.minimum(walked, length))
        panel.bars([row], so_far, colour, horizontal=True, thickness=0.22)
        panel.text(0, row - 0.11, name, colour, anchor="start", shift=(4, -30), size=14)
        formula = f"{working} = {number(length)}"
        panel.text(0, row - 0.11, formula, anchor="start", shift=(4, -12), size=14)
    return panel


def _readout(streets: float, straight: float, walked: float, reach: bool) -> Markup:
    if not streets:
        return sentence("A and B are the same point, so every distance between them is 0.")
    if walked >= round(streets, 9):
        news = "both have reached B"
    elif walked >= round(straight, 9):
        news = f"the crow is at B, and the walker has {number(streets - walked)} to go"
    else:
        news = "neither has reached B"
    text = sentence(
        "B is {} from A by the streets and {} in a straight line. After a distance of {}, {}.",
        bold(number(streets), "lasso"),
        bold(number(straight), "ridge"),
        bold(number(walked)),
        news,
    )
    shapes = sentence(
        " In that distance a walker can reach all of the {}, and a crow all of the {}.",
        bold("diamond", "lasso"),
        bold("circle", "ridge"),
    )
    return text + shapes if reach else text
