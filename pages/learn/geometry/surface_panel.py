"""The penalised objective as a glass bowl over its plane, projected to lines and polygons."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.datasets.wording import shorten
from shrinklab.figures.axes import Axis
from shrinklab.figures.lessons.plane import draw_solution, moving, rise_within, still
from shrinklab.figures.panel import Panel
from shrinklab.pages.learn.geometry.geometry import Pair
from shrinklab.solvers.arrays import Floats

TILT = np.radians(20)
# Lengths are in radii of the floor.
BOWL_RADIUS, BOWL_HEIGHT, LIFT = 0.88, 0.85, 0.13
RINGS = np.linspace(0.28, 1, 5) ** 1.6


@dataclass(frozen=True)
class Camera:
    """Looks at `middle` from above, without perspective. The floor has radius 1 on the screen."""

    middle: Floats
    radius: float
    turn: float

    def project(self, points: ArrayLike, heights: ArrayLike = 0) -> Floats:
        x, y = np.moveaxis((np.asarray(points) - self.middle) / self.radius, -1, 0)
        right = x * np.cos(self.turn) + y * np.sin(self.turn)
        depth = y * np.cos(self.turn) - x * np.sin(self.turn)
        return np.stack([right, depth * np.sin(TILT) + np.asarray(heights)], axis=-1)


def surface_panel(pair: Pair, degrees: float) -> Panel:
    points = np.vstack([pair.centres, pair.solutions, np.zeros(2)])
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    radius = np.linalg.norm(points - middle, axis=1).max() / 0.4 or 1.0
    camera = Camera(middle, radius, np.radians(degrees))
    floor = np.sin(TILT)
    x = Axis(range=(-1.2, 1.2), ticks=[], grid=False)
    y = Axis(range=(-floor - 0.09, LIFT + BOWL_HEIGHT + 1.15 * floor), ticks=[], grid=False)
    panel = Panel(x, y, equal=True)
    figure = panel.figure()["layout"]
    panel.layout = {name: figure[name] | {"visible": False} for name in ("xaxis", "yaxis")}
    panel.layout["margin"] = dict.fromkeys("lrtb", 2)
    _floor(panel, pair, camera)
    _bowl(panel, pair, camera)
    return panel


def _floor(panel: Panel, pair: Pair, camera: Camera) -> None:
    angles = np.linspace(0, 2 * np.pi, 97)
    edge = camera.middle + camera.radius * np.c_[np.cos(angles), np.sin(angles)]
    panel.line(*still(camera.project(edge)), "faint", width=1, fill="muted/0.06")
    for j, name in enumerate(pair.names):
        half = np.sqrt(camera.radius**2 - camera.middle[1 - j] ** 2)
        ends = np.outer(camera.middle[j] + half * np.array([-1, 1, 1.13]), np.eye(2)[j])
        panel.line(*still(camera.project(ends[:2])), "muted/0.7", width=1)
        panel.text(*still(camera.project(ends[2:])), shorten(name, 12), "muted", size=13)
    panel.line(*still(camera.project(pair.trail)), pair.penalty, dash="dot")
    centres = moving(camera.project(pair.centres))
    panel.dots(*centres, "accent", size=9)
    panel.text(*centres, "least squares", "accent", anchor="start", shift=(8, 6))


def _bowl(panel: Panel, pair: Pair, camera: Camera) -> None:
    plane, lowest, colour = pair.plane, pair.solutions, pair.penalty
    rim = rise_within(plane, lowest, BOWL_RADIUS * camera.radius)
    rim = np.where(rim > 0, rim, 1.0)

    def lifted(points: Floats) -> Floats:
        share = (plane.height(points) - plane.height(lowest)) / rim
        return camera.project(points, LIFT + BOWL_HEIGHT * share)

    bottom, foot = lifted(lowest), camera.project(lowest)
    panel.line(*moving(np.array([foot, bottom])), "ink/0.6", width=1)
    panel.dots(*moving(foot), colour, size=7)

    contours = plane.contours(lowest, np.outer(RINGS, rim), 44)
    for shadow in camera.project(contours[:, [1, -1]]).swapaxes(0, 1):
        panel.line(*moving(shadow), f"{colour}/0.22", width=1, fill=f"{colour}/0.05")
    rings = lifted(contours)
    wall = lifted(plane.contours(lowest, np.outer(np.linspace(0, 1, 12) ** 2, rim), 44))
    panel.line(*moving(_outline(wall)), f"{colour}/0.6", width=1, fill=f"{colour}/0.18")
    for ring in rings.swapaxes(0, 1)[:-1]:
        panel.line(*moving(ring), f"{colour}/0.5", width=1, fill=f"{colour}/0.05")

    ends = plane.crossings(plane.height(lowest) + rim)
    names = []
    for j in range(2):
        # Along the first axis it is the second coefficient that is zero.
        start, end = ends[2 * j], ends[2 * j + 1]
        kink = np.clip(0, start, end)
        crease = np.concatenate([np.linspace(start, kink, 14), np.linspace(kink, end, 14)])
        crease[:, plane.l1[:, 1 - j] == 0] = np.nan
        panel.line(*moving(lifted(crease)), colour, width=2)
        if pair.unit.l1[1 - j] and 1 - j < len(pair.names):
            tips = lifted(crease[[0, -1]])
            far = np.where(tips[0, :, 1:] > tips[1, :, 1:], tips[0], tips[1])
            near = tips.sum(axis=0) - far
            names.append((far if j else near, f"{shorten(pair.names[1 - j], 12)} = 0"))
    # The mouth is frosted, so that the far wall looks further away.
    panel.line(*moving(rings[:, -1]), colour, width=1.8, fill="paper/0.6")
    for place, name in names:
        panel.text(*moving(place), name, colour, shift=(0, -10), size=13)
    draw_solution(panel, *moving(bottom), colour)


def _outline(points: Floats) -> Floats:
    """The silhouette of a convex body: its furthest point in each direction of the screen."""
    cloud = points.reshape(-1, *points.shape[-2:]).swapaxes(0, 1)
    angles = np.linspace(0, 2 * np.pi, 65)
    directions = np.array([TILT * np.cos(angles), np.sin(angles)])
    furthest = np.argmax(directions.T @ cloud.swapaxes(1, 2), axis=-1)
    return np.take_along_axis(cloud, furthest[..., None], axis=1).swapaxes(0, 1)
