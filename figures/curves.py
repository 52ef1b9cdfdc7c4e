"""Many curves in one panel: a few named, the rest a faint backdrop."""

from collections.abc import Sequence
from math import ceil
from typing import Literal

import numpy as np

from shrinklab.figures.axes import Axis, span, spread
from shrinklab.figures.features import OTHER_FEATURES, picked_colour, short_names
from shrinklab.figures.frames import Frames, joined
from shrinklab.figures.lam import add_cursor
from shrinklab.figures.lam_axis import LamAxis
from shrinklab.figures.panel import Panel, Series
from shrinklab.solvers.arrays import Floats

NAMED_CURVES = 12
# Among many curves, those below this share of the largest are too flat to be worth a name.
NAMED_FROM = 0.06
BACKDROP_POINTS = 24_000


def draw_backdrop(
    panel: Panel, x: Floats, curves: Floats, colour: str, names: Sequence[str]
) -> None:
    """One column a curve. The more there are, the fainter and the coarser they are drawn."""
    if not curves.size:
        return
    step = ceil(np.count_nonzero(curves) / BACKDROP_POINTS) or 1
    points = np.unique(np.r_[0 : len(x) : step, 1, len(x) - 2, len(x) - 1])
    heights = curves[points].T
    xs, ys = joined(np.broadcast_to(x[points], heights.shape)), joined(heights)
    # Where a curve rests at zero it adds nothing to the picture.
    raised = np.nan_to_num(ys) != 0
    moving = (ys != 0) | np.roll(raised, 1) | np.roll(raised, -1)
    opacity = np.clip(2.2 / np.sqrt(curves.shape[1]), 0.12, 0.3)
    if colour == OTHER_FEATURES:  # pale already
        opacity *= 2.5
    panel.line(xs[moving], ys[moving], f"{colour}/{opacity:.2f}", width=1, series=Series(names))


def coefficient_curves(
    along: LamAxis | tuple[str, Floats],
    coefs: Floats,
    names: Sequence[str],
    colours: Sequence[str],
    *,
    label: str,
    title: str,
    width: float,
    picked: Sequence[int] = (),
) -> Panel:
    """`along` is λ, ascending, or a label and places that grow as λ falls.

    Names stand where the curves are furthest apart, at the end with the least penalty. A large
    curve that has faded by then is named at its peak. `picked` curves stand out.
    """
    end = 0 if isinstance(along, LamAxis) else -1
    names, named = short_names(names), _worth_naming(coefs, colours, picked)
    at_peak = _faded(coefs, named, end)
    at_end = [j for j in named if j not in at_peak]
    room = 0.05 + 0.018 * max((len(names[j]) for j in at_end), default=0)
    x, x_axis, name_x = _axis_with_room(along, room)
    bottom, top = span(coefs, 0)
    panel = Panel(x_axis, Axis(label, (bottom, top)), title=title, width=width)
    if isinstance(along, LamAxis):
        along.mark_break(panel)

    rest = np.delete(np.arange(len(names)), named)
    draw_backdrop(panel, x, coefs[:, rest], OTHER_FEATURES, [names[j] for j in rest])
    tones = {j: picked_colour(colours[j]) if j in picked else colours[j] for j in named}
    for j in sorted(named, key=lambda j: (j in picked, colours[j] != OTHER_FEATURES)):
        tone = f"{tones[j]}/0.6" if picked and j not in picked else tones[j]
        thickness = 3.5 if j in picked else 1.4 if tones[j] == OTHER_FEATURES else 2.2
        panel.line(x, coefs[:, j], tone, width=thickness, series=Series([names[j]]))
    add_cursor(panel, x)
    if named:
        here = Frames(np.where(coefs[:, named] == 0, np.nan, coefs[:, named]))
        series = Series([names[j] for j in named], [*tones.values()])
        panel.dots(Frames(x), here, size=7, series=series)

    gap = (top - bottom) / 17
    heights = spread(coefs[end, at_end], gap, bottom + gap / 2, top - gap / 2)
    for j, height in zip(at_end, heights, strict=True):
        leader = [x[end], name_x], [coefs[end, j], height]
        panel.line(*leader, tones[j], width=1, dash="dot", series=Series([names[j]]))
        anchor: Literal["start", "end"] = "start" if end else "end"
        panel.text(name_x, height, names[j], anchor=anchor, shift=(3 if end else -3, 0))
    for j in at_peak:
        peak = np.abs(coefs[:, j]).argmax()
        panel.text(x[peak], coefs[peak, j], names[j], shift=(0, -9 * np.sign(coefs[peak, j])))
    return panel


def _worth_naming(coefs: Floats, colours: Sequence[str], picked: Sequence[int]) -> list[int]:
    """The picked curves, those with a colour of their own, and then the largest."""
    sizes = np.abs(coefs).max(axis=0)
    least = NAMED_FROM * sizes.max() * (len(sizes) > NAMED_CURVES)
    coloured = [j for j, colour in enumerate(colours) if colour != OTHER_FEATURES]
    large = [j for j in np.argsort(-sizes, kind="stable").tolist() if sizes[j] > least]
    return sorted([*dict.fromkeys([*picked, *coloured, *large])][:NAMED_CURVES])


def _axis_with_room(along: LamAxis | tuple[str, Floats], room: float) -> tuple[Floats, Axis, float]:
    """The places of the frames, an axis with `room` for names, and where the names stand."""
    if isinstance(along, LamAxis):
        x = along.places
        return x, along.axis(room=room), x[0] / (x[-1] / x[0]) ** 0.035
    label, x = along
    low, high = span(x, padding=0.01)
    return x, Axis(label, (low, high + room * (high - low))), high + 0.025 * (high - low)


def _faded(coefs: Floats, features: list[int], end: int) -> list[int]:
    """Large curves that end near zero, as far as their peaks are far enough apart to name."""
    peaks = coefs[np.abs(coefs).argmax(axis=0), np.arange(coefs.shape[1])]
    tallest = np.abs(peaks).max()
    faded: list[int] = []
    for j in sorted(features, key=lambda j: -abs(peaks[j])):
        apart = all(abs(peaks[j] - peaks[other]) > 0.1 * tallest for other in faded)
        if apart and abs(peaks[j]) > max(0.4 * tallest, 4 * abs(coefs[end, j])):
            faded.append(j)
    return faded
