"""Many curves in one panel: a few named, the rest a faint backdrop."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from shrinklab.datasets.wording import shorten
from shrinklab.figures.axes import Axis, span, spread
from shrinklab.figures.coefficients import largest
from shrinklab.figures.frames import Frames, joined
from shrinklab.figures.lam import add_cursor
from shrinklab.figures.lam_axis import LamAxis
from shrinklab.figures.panel import Panel
from shrinklab.solvers.arrays import Floats

NAMED_CURVES = 12
# Among many curves, those below this share of the largest are too flat to be worth a name.
NAMED_FROM = 0.06
# Curves beyond these share one trace, and so have no name on hover: Plotly slows with each trace.
HOVERED_CURVES = 24
BACKDROP_POINTS = 24_000


def draw_backdrop(panel: Panel, x: Floats, curves: Floats, colour: str) -> None:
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
    panel.line(xs[moving], ys[moving], f"{colour}/{opacity:.2f}", width=1)


def coefficient_curves(
    along: LamAxis | tuple[str, Floats],
    coefs: Floats,
    names: Sequence[str],
    colour: str,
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
    end, sizes = 0 if isinstance(along, LamAxis) else -1, np.abs(coefs).max(axis=0)
    least = NAMED_FROM * sizes.max() * (len(names) > NAMED_CURVES)
    ranked = [j for j in largest(coefs, NAMED_CURVES - len(picked)).tolist() if sizes[j] > least]
    named = sorted({*ranked, *picked})
    at_peak = _faded(coefs, named, end)
    at_end = [j for j in named if j not in at_peak]
    texts = [shorten(names[j]) for j in at_end]
    room = 0.05 + 0.018 * max(map(len, texts), default=0)
    if isinstance(along, LamAxis):
        x, x_axis = along.places, along.axis(room=room)
        name_x = x[0] / (x[-1] / x[0]) ** 0.035
    else:
        x = along[1]
        low, high = span(x, padding=0.01)
        x_axis, name_x = (
            Axis(along[0], (low, high + room * (high - low))),
            high + 0.025 * (high - low),
        )
    bottom, top = span(coefs, 0)
    panel = Panel(x_axis, Axis(label, (bottom, top)), title=title, width=width)
    if isinstance(along, LamAxis):
        along.mark_break(panel)

    hovered = sorted({*largest(coefs, HOVERED_CURVES).tolist(), *named})
    draw_backdrop(panel, x, np.delete(coefs, hovered, axis=1), colour)
    for j in sorted(hovered, key=lambda j: (j in picked, j in named)):
        strong = f"{colour}/{0.5 if picked else 0.9}", 1.8
        tone = ("accent", 3) if j in picked else strong if j in named else (f"{colour}/0.3", 1)
        panel.line(x, coefs[:, j], tone[0], width=tone[1], hover=names[j])

    gap, ends = (top - bottom) / 17, coefs[end, at_end]
    heights = spread(ends, gap, bottom + gap / 2, top - gap / 2)
    if at_end:
        sides = np.tile([x[end], name_x], (len(at_end), 1))
        panel.line(joined(sides), joined(np.c_[ends, heights]), "faint", width=1)
    add_cursor(panel, x)
    for j in named:
        values = Frames(np.where(coefs[:, j] == 0, np.nan, coefs[:, j]))
        panel.dots(Frames(x), values, "accent" if j in picked else colour, size=7)
    for j in named:
        text, ink = shorten(names[j]), "accent" if j in picked else "ink"
        if j in at_peak:
            peak = np.abs(coefs[:, j]).argmax()
            panel.text(x[peak], coefs[peak, j], text, ink, shift=(0, -9 * np.sign(coefs[peak, j])))
        else:
            height, shift = heights[at_end.index(j)], (3 if end else -3, 0)
            panel.text(name_x, height, text, ink, anchor="start" if end else "end", shift=shift)
    return panel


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
