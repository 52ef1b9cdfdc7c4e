"""One sample of twins as λ₂ grows: the split evens out, and the sum shrinks."""

import numpy as np
from markupsafe import Markup

from shrinklab.datasets.wording import counted, number
from shrinklab.figures.axes import Axis, span, spread
from shrinklab.figures.frames import Frames
from shrinklab.figures.lam import add_cursor, caveat, mark_uncertified
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene
from shrinklab.figures.words import bold, listing, sentence
from shrinklab.pages.learn.grouping import marks
from shrinklab.pages.learn.grouping.marks import method, place
from shrinklab.pages.learn.grouping.twins import L2S, Twins, along_l2, cut_short
from shrinklab.solvers import Order, Trace
from shrinklab.solvers.arrays import Floats

# Bars of more twins than this leave no room for their numbers.
MOST_NUMBERED = 5
_ORDERS: tuple[Order, ...] = "cyclic", "reversed"
_FIRST_TAKES_ALL = " Descent gives all to the twin that it visits first, which is just as good."


def twins_scene(
    twins: Twins,
    l1: float,
    sweeps: int,
    hide: frozenset[str] = frozenset(),
    only: float | None = None,
) -> Scene:
    """Given `only`, the frames at any other nλ₂ will not be shown, so descent skips them."""
    X, y = twins.draw()
    coefs, converged = along_l2(X, y, l1)
    l2s, repeats = (L2S.tolist(), 1) if only is None else ([only], len(L2S))
    runs = [
        cut_short(X, y, l1, order, sweeps, l2s) * repeats
        for order in _ORDERS
        if "order" not in hide
    ]
    curves = _curves(twins, l1, coefs if runs else coefs[:, : twins.size])
    mark_uncertified(curves, place(L2S), 0.0, converged)
    readouts = [
        caveat(converged[i]) + _readout(twins, l1, l2, coefs[i], sweeps, [run[i] for run in runs])
        for i, l2 in enumerate(L2S)
    ]
    return Scene(
        "Twins",
        [curves, _bars(twins, l1, coefs, sweeps, runs)] if runs else [curves],
        Frames(readouts),
        marks.l2_scrubber(twins.rows),
        note=f"{twins.size} copies of one signal, in {twins.rows} rows; "
        f"x1 and x2 correlate at {number(np.asarray(np.corrcoef(X.T))[0, 1], 4)}. "
        "The grey lines are two columns of noise.",
    )


def _total_name(twins: Twins) -> str:
    return "sum" if twins.correlation >= 0 else "signed sum"


def _curves(twins: Twins, l1: float, coefs: Floats) -> Panel:
    x, own = place(L2S), coefs[:, : twins.size]
    total, colour = own @ twins.signs, method(l1, 1)[1]
    low, high = span(coefs, total, 0, padding=0.1)
    panel = Panel(
        marks.penalty_axis(
            "λ₂", twins.rows, L2S[-1], before=0.65 if twins.correlation >= 0 else 1.1
        ),
        Axis("Coefficient", (low, high)),
        title="The twins’ coefficients and their sum, as λ₂ grows",
        width=1.45,
    )
    for noise in coefs.T[twins.size :]:
        panel.line(x, noise, "muted/0.5", width=1)
    panel.line(x, total, "ink", width=1.5, dash="dash")
    for twin in own.T:
        panel.line(x, twin, colour, width=2.5)
    panel.dots(x[0], own[0], method(l1, 0)[1], size=8)
    gap = (high - low) / 18
    names = [*(f"x{j + 1}" for j in range(twins.size)), _total_name(twins)]
    heights = spread([*own[0], total[0]], gap, low + gap / 2, high - gap / 2)
    panel.text(x[0], heights, names, anchor="end", shift=(-10, 0), size=13)
    add_cursor(panel, x)
    panel.text(x[0], np.inf, *method(l1, 0), anchor="start", shift=(6, 5), size=14)
    panel.text(np.inf, np.inf, *method(l1, 1), anchor="end", shift=(-6, 5), size=14)
    panel.dots(Frames(x), Frames(total), "ink", size=8)
    for values, own_colour in marks.by_method(l1, own):
        panel.dots(Frames(x), values, own_colour, size=11)
    return panel


def _bars(twins: Twins, l1: float, coefs: Floats, sweeps: int, runs: list[list[Trace]]) -> Panel:
    size = twins.size
    early = np.array([[trace.coef[:size] for trace in run] for run in runs])
    heights = np.hstack([*early, coefs[:, :size]])
    places = np.add.outer(np.arange(3), (np.arange(size) - (size - 1) / 2) * 0.78 / size).ravel()
    low, high = span(heights, 0, padding=0.14 if heights.min() < 0 else 0.1)
    ticks = [
        (0.0, f"after {counted(sweeps, 'sweep')}"),
        (1.0, "order reversed"),
        (2.0, "converged"),
    ]
    panel = Panel(
        Axis("", (-0.55, 2.55), ticks=ticks, grid=False),
        Axis("Coefficient", (low, high)),
        title="Does the split depend on the order of updates?",
    )
    for values, colour in marks.by_method(l1, heights[:, :-size]):
        panel.bars(places[:-size], values, f"{colour}/0.45", thickness=0.7 / size)
    for values, colour in marks.by_method(l1, heights[:, -size:]):
        panel.bars(places[-size:], values, colour, thickness=0.7 / size)
    if size <= MOST_NUMBERED:
        names = [f"x{j + 1}" for j in range(size)] * 3
        panel.text(places, -np.inf, names, "muted", shift=(0, -9))
        digits = {2: 3, 3: 2}.get(size, 1)
        labels = [[f"{value:.{digits}f}".replace("-", "−") for value in row] for row in heights]
        tips = heights + np.where(heights < 0, -0.03, 0.03) * (high - low)
        panel.text(places, Frames(tips), Frames(labels))
    return panel


def _readout(
    twins: Twins, l1: float, l2: float, coef: Floats, sweeps: int, runs: list[Trace]
) -> Markup:
    own = coef[: twins.size]
    values = [number(value, 4) for value in own]
    text = sentence(
        "At λ₁ = {} and λ₂ = {}, {} gives the twins {}; their {} is {}.",
        number(l1 / twins.rows),
        bold(number(l2 / twins.rows)),
        marks.named_method(l1, l2),
        bold(listing(values) if twins.size <= 3 else f"{number(own.min())} to {number(own.max())}"),
        _total_name(twins),
        bold(number(float(own @ twins.signs), 4)),
    )
    if not runs:
        return text
    if twins.identical and not l2 and own.any():
        return text + marks.IDENTICAL + _FIRST_TAKES_ALL
    if all(run.converged for run in runs):
        needed = max(run.sweeps for run in runs)
        return text + f" Both orders get there within {counted(needed, 'sweep')}."
    return text + sentence(
        " After {}, descent is still up to {} away, and the two orders differ by {}.",
        counted(sweeps, "sweep"),
        number(max(np.abs(run.coef - coef).max() for run in runs), 2),
        number(np.abs(runs[0].coef - runs[1].coef).max(), 2),
    )
