"""The geometry lesson's scenes: one penalty beside its path, or all three side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shrinklab.analysis.lessons.fitted import Fitted, Stops, stand_in_note
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.study import Study
from shrinklab.datasets.wording import number, shorten
from shrinklab.figures.axes import Axis, span, spread
from shrinklab.figures.coefficients import coefficient_label
from shrinklab.figures.frames import Frames
from shrinklab.figures.lam import LAM_LABEL, add_cursor, mark_uncertified
from shrinklab.figures.lessons.plane import window
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene, Scrubber
from shrinklab.pages.learn.geometry.constraint_panel import (
    Map,
    constraint_map,
    loss_map,
    objective_map,
)
from shrinklab.pages.learn.geometry.geometry import EXAMPLE_LAMS, Pair, data_pair, example_pair
from shrinklab.pages.learn.geometry.surface_panel import surface_panel
from shrinklab.pages.learn.geometry.words import (
    Aspect,
    comparison,
    loss_readout,
    panel_title,
    readout,
)

# Three panels have three times the points in each frame, so they get fewer frames.
MOST_FRAMES = {False: 101, True: 50}
# The example's axes hold at least this, so that they stand still while the point is dragged.
_EXAMPLE_CORNERS = [(-1.8, -1.85), (3.9, 2.6)]


@dataclass(frozen=True)
class Look:
    view: Aspect = "constraint"
    zero_regions: bool = True
    turn: int = 30  # degrees
    hide: frozenset[str] = frozenset()


def example_scene(
    centre: tuple[float, float],
    correlation: float,
    l1_ratios: tuple[float, ...],
    lams: Stops,
    look: Look,
) -> Scene:
    pairs = [example_pair(centre, correlation, ratio, lams) for ratio in l1_ratios]
    held = np.vstack([_EXAMPLE_CORNERS, np.add(centre, 0.6), np.subtract(centre, 0.6)])
    held = np.vstack([held, *(pair.trail for pair in pairs)])
    ground = Map(pairs[0].names, window(held, aspect=_aspect(pairs), padding=0), draggable=True)
    note = "" if look.view == "surface" else "Drag the least-squares point."
    return _scene(pairs, ground, look, "Coefficient", note)


def data_scene(study: Study, fits: tuple[Fitted, ...], names: tuple[str, ...], look: Look) -> Scene:
    pairs = [data_pair(study, fitted, names) for fitted in fits]
    points = np.vstack([np.r_[pair.centres, pair.solutions] for pair in pairs])
    around_zero = 1.05 * np.abs(points).max() * np.array([(-1, -1), (1, 1)])
    labels = [f"Coefficient of {shorten(name, 24)}" for name in names]
    ranges = window(points, around_zero, aspect=_aspect(pairs), padding=0.1)
    ground = Map([*labels, "No second feature"][:2], ranges, draggable=False)
    note = stand_in_note(study)
    if len(study.design.names) > len(names):
        note += " The other coefficients follow the fit, so the slice moves with λ and t can rise."
    return _scene(pairs, ground, look, coefficient_label(study.spec.standardize), note)


def _aspect(pairs: Sequence[Pair]) -> float:
    return 1.55 if len(pairs) == 1 else 0.95


def _scene(pairs: Sequence[Pair], ground: Map, look: Look, label: str, note: str) -> Scene:
    if "budget" in look.hide:
        only = pairs[0]
        return Scene("Geometry", [loss_map(only, ground)], loss_readout(only), note=note)
    panels = [_picture(pair, ground, look) for pair in pairs]
    for panel, pair in zip(panels, pairs, strict=True):
        panel.title, panel.width = panel_title(pair, look.view), 1.75
    first, frames = pairs[0], range(len(pairs[0].lams))
    texts = [f"λ = {number(lam)}" for lam in first.lams]
    if len(pairs) == 1:
        if "path" not in look.hide:
            panels.append(_path(first, label, ground.draggable))
        texts = [f"{text}, t = {number(t)}" for text, t in zip(texts, first.budgets, strict=True)]
        readouts = [readout(first, look.view, frame) for frame in frames]
    else:
        readouts = [comparison(pairs, frame) for frame in frames]
    if look.view == "surface":
        note += " Heights are scaled afresh at each λ."
    elif look.view == "objective":
        note += " The contours’ levels are chosen afresh at each λ."
    elif look.zero_regions and not first.plane.is_flat:
        if any(pair.unit.l1.any() for pair in pairs):
            note += " The bands show where least squares must lie to give a zero at this λ."
        else:
            note += " For a zero, least squares must lie on one of two lines, which have no area."
    if any(pair.penalty is Penalty.RIDGE and _changes_sign(pair) for pair in pairs):
        note += (
            " A ridge coefficient changes sign here: it passes through 0, but never rests there."
        )
    scrubber = Scrubber("λ", first.lams, texts, len(frames) / 6)
    return Scene("Geometry", panels, Frames(readouts), scrubber, note=note.strip())


def _changes_sign(pair: Pair) -> bool:
    return bool(((pair.trail.min(axis=0) < -1e-9) & (pair.trail.max(axis=0) > 1e-9)).any())


def _picture(pair: Pair, ground: Map, look: Look) -> Panel:
    if look.view == "surface":
        return surface_panel(pair, look.turn)
    if look.view == "objective":
        return objective_map(pair, ground)
    return constraint_map(pair, ground, look.zero_regions, "trail" not in look.hide)


def _path(pair: Pair, label: str, is_example: bool) -> Panel:
    """Both coefficients against λ, with the matching budget along the top."""
    lams, colour = pair.lams, pair.penalty
    low, high = span(lams, EXAMPLE_LAMS if is_example else [], log=True, padding=0.03)
    shown = (low <= pair.trail_lams) & (pair.trail_lams <= high)
    features = len(pair.names)
    bottom, top = span(pair.trail[shown], pair.solutions, 0, padding=0.12)
    x, y = Axis(LAM_LABEL, (low, high), log=True), Axis(label, (bottom, top))
    panel = Panel(x, y, title="Each λ has its budget")
    for curve in pair.trail[shown, :features].T:
        panel.line(pair.trail_lams[shown], curve, colour)
    panel.top_axis("Budget t", _budget_ticks(pair, low, high))
    mark_uncertified(panel, lams, 0.0, pair.converged)
    add_cursor(panel, lams)
    panel.dots(Frames(lams), Frames(pair.solutions[:, :features]), colour, size=9)
    gap = (top - bottom) / 14
    heights = spread(pair.trail[shown][0, :features], gap, bottom, top)
    names = [shorten(name) for name in pair.names]
    panel.text(low, heights, names, colour, anchor="start", shift=(6, -10), size=13)
    return panel


def _budget_ticks(pair: Pair, low: float, high: float) -> list[tuple[float, str]]:
    """The budgets of the frames nearest to the powers of ten, where λ has its own ticks."""
    powers = np.arange(np.ceil(np.log10(low)), np.log10(high))
    wanted = 10 ** powers[:: 1 + len(powers) // 6]
    frames = {int(np.argmin(np.abs(pair.lams - lam))) for lam in wanted}
    return [(pair.lams[frame], number(pair.budgets[frame], 2)) for frame in sorted(frames)]
