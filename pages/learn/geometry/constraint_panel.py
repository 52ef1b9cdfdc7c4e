"""The plane of two coefficients from above: the loss against a budget, or their penalised sum."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shrinklab.analysis.lessons.plane import Plane
from shrinklab.datasets.wording import number, shorten
from shrinklab.figures.frames import Frames
from shrinklab.figures.lessons.plane import (
    Window,
    draw_contours,
    draw_solution,
    label_point,
    moving,
    plane_panel,
    rise_within,
    still,
)
from shrinklab.figures.panel import Panel
from shrinklab.pages.learn.geometry.geometry import Pair, zero_margins, zero_region
from shrinklab.solvers.arrays import Flags, Floats

# Half the width and height of a short label, as shares of the panel's height.
_LABEL_ROOM = np.array([0.11, 0.045])


@dataclass(frozen=True)
class Map:
    """What the panels of one scene share."""

    labels: Sequence[str]
    ranges: Window
    draggable: bool

    @property
    def height(self) -> float:
        return self.ranges[1][1] - self.ranges[1][0]

    def inset(self) -> tuple[Floats, Floats]:
        """The corners of the part in which a short label has room."""
        low, high = np.transpose(self.ranges)
        room = self.height * _LABEL_ROOM
        return low + room, high - room

    def border(self) -> Floats:
        """Places all the way round that part."""
        (left, bottom), (right, top) = self.inset()
        corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
        sides = np.linspace(corners, np.roll(corners, -1, axis=0), 40, endpoint=False, axis=1)
        return sides.reshape(-1, 2)


def _loss_contours(pair: Pair, ground: Map) -> Panel:
    panel = plane_panel(ground.labels, ground.ranges)
    loss = pair.plane.loss
    rim = rise_within(Plane(loss.gram, np.zeros(2)), np.zeros(2), ground.height)
    if ground.draggable:
        draw_contours(panel, loss, loss.centre, rim * np.linspace(0.095, 0.57, 6) ** 2)
    else:
        rises = np.outer(rim * np.linspace(0.14, 0.56, 4) ** 2, np.ones(len(pair.lams)))
        draw_contours(panel, loss, loss.centre, rises, points=48)
    return panel


def loss_map(pair: Pair, ground: Map) -> Panel:
    """The loss alone, before there is a budget."""
    panel, centre = _loss_contours(pair, ground), pair.centres[0]
    panel.title = "Each ring joins pairs of equal loss"
    panel.handle(pair.penalty, centre[0], centre[1], "Least-squares point")
    panel.text(centre[0], centre[1], "least squares", "accent", shift=(0, -26), size=13)
    return panel


def constraint_map(pair: Pair, ground: Map, zero_regions: bool, trail: bool = True) -> Panel:
    panel, colour = _loss_contours(pair, ground), pair.penalty
    labels = _shade_zero_regions(panel, pair, ground) if zero_regions else []
    # Paper under the shape keeps its colour from mixing with the shading.
    panel.line(*moving(pair.balls(24)), "paper/0", width=0, fill="paper/0.6")
    panel.line(*moving(pair.balls()), colour, width=2.2, fill=f"{colour}/0.2")
    ellipses = pair.touching_ellipses(80)
    panel.line(*moving(ellipses), "ink", width=1.8)
    _finish(panel, pair, ground, trail)
    for places, name in labels:
        panel.text(*moving(places), name, "accent")

    _name_budget(panel, pair, ground, colour)
    up = np.where(pair.centres[:, 1] >= 0, 1, -1)
    tips = ellipses[np.argmax(up * ellipses[..., 1], axis=0), np.arange(len(up))]
    tips[np.abs(tips - pair.centres)[:, 1] < 0.16 * ground.height] = np.nan
    tips[(np.clip(tips, *ground.inset()) != tips).any(axis=1)] = np.nan
    label_point(panel, tips, up > 0, "equal loss", "ink", 9)
    return panel


def objective_map(pair: Pair, ground: Map) -> Panel:
    panel = plane_panel(ground.labels, ground.ranges)
    rim = rise_within(pair.plane, pair.solutions, 0.72 * ground.height)
    rises = np.outer(np.linspace(0.14, 1, 7) ** 2, rim)
    draw_contours(panel, pair.plane, pair.solutions, rises, pair.penalty, points=56)
    panel.line(*moving(pair.balls(40)), "muted/0.8", width=1.2)
    _name_budget(panel, pair, ground, "muted")
    _finish(panel, pair, ground)
    return panel


def _name_budget(panel: Panel, pair: Pair, ground: Map, colour: str) -> None:
    """Inside the shape while it has room, on the side that the solution leaves free."""
    radii = np.linalg.norm(pair.solutions, axis=1)
    heights = np.minimum(0.3 * radii, 0.15 * ground.height) * np.where(
        pair.centres[:, 1] < 0, 1, -1
    )
    heights[radii < 0.15 * ground.height] = np.nan
    budgets = Frames([f"t = {number(t)}" for t in pair.budgets])
    panel.text(0, Frames(heights), budgets, colour, size=13)


def _finish(panel: Panel, pair: Pair, ground: Map, trail: bool = True) -> None:
    """The path, the two points, and their names, over everything else."""
    colour, centres, solutions = pair.penalty, pair.centres, pair.solutions
    if trail:
        panel.line(*still(pair.trail), colour, width=2, dash="dot", front=True)
    if ground.draggable:
        panel.handle(colour, centres[0, 0], centres[0, 1], "Least-squares point")
    else:
        panel.dots(*moving(centres), "accent", size=11)
    draw_solution(panel, *moving(solutions), colour)
    above = centres[:, 1] >= solutions[:, 1] - 1e-6 * ground.height
    name = "a least-squares point" if pair.plane.is_flat else "least squares"
    label_point(panel, centres, above, name, "accent", 26 if ground.draggable else 16)
    label_point(panel, solutions, ~above, "fit", colour, 17)


def _shade_zero_regions(panel: Panel, pair: Pair, ground: Map) -> list[tuple[Floats, str]]:
    """Returns the regions' names and their places, to be drawn last."""
    if pair.plane.is_flat:
        return []
    labels, border = [], ground.border()
    wide = np.ptp(ground.ranges[0]) > ground.height  # a narrow panel has less room for names
    verb = "gives " if wide else ""
    room = ground.height * _LABEL_ROOM
    # A name reaches this far inwards from its place, and must not lie on the shape's edge.
    inner = np.sign(border) * np.maximum(np.abs(border) - room, 0)
    clear = pair.unit.height(inner)[:, None] >= pair.budgets
    for zero, name in enumerate(pair.names):
        region = zero_region(pair.plane, zero, 1.1 * np.abs(ground.ranges).max())
        # A region without area shows only by its edge.
        edge = "accent/0.18" if pair.unit.l1[zero] else "accent/0.6"
        panel.line(*moving(region), edge, width=1, fill="accent/0.075")

        own, other = zero_margins(pair.plane, zero, border)
        # A thin region may pass between two places on the border.
        slack = np.abs(own - np.roll(own, 1, axis=0))
        away = border[:, [1 - zero]] * (pair.centres[:, 1 - zero].mean() or 1) < 0
        alone = (own >= -slack) & (other < 0) & clear
        alone &= away | ~(alone & away).any(axis=0)
        places = _deepest(border, np.minimum(own, -other), alone)
        labels.append((places, f"{verb}{shorten(name, 12)} = 0"))
        # With nearly identical features the regions coincide, and so would their names.
        clear &= ~np.all(np.abs(border[:, None] - places) < 2 * room, axis=2)
    if wide:
        depth = np.minimum(own, other)
        labels.append((_deepest(border, depth, clear & (depth > 5 * slack)), "gives both 0"))
    return labels


def _deepest(places: Floats, depths: Floats, allowed: Flags) -> Floats:
    """In each frame, the allowed place that is deepest in a region; NaN where none is allowed."""
    best = np.argmax(np.where(allowed, depths, -np.inf), axis=0)
    return np.where(allowed[best, np.arange(len(best)), None], places[best], np.nan)
