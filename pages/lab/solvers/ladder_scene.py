"""The ladder's timings: how they grow with p, and the implementations side by side at one p."""

import numpy as np
from markupsafe import Markup

from shrinklab.datasets.wording import counted, number
from shrinklab.figures.axes import Axis
from shrinklab.figures.frames import Frames
from shrinklab.figures.lam import add_cursor
from shrinklab.figures.lessons.marks import name_curves
from shrinklab.figures.panel import Dash, Panel
from shrinklab.figures.scene import Scene, Scrubber
from shrinklab.figures.words import bold, sentence
from shrinklab.pages.lab.solvers.clock import duration, roughly, time_axis
from shrinklab.pages.lab.solvers.ladder import LAM, OWN, PROBLEM, SINGLE, Ladder

_STYLES: tuple[tuple[str, Dash], ...] = (
    ("muted", "dot"),
    ("muted", "dash"),
    ("muted", "solid"),
    ("ink", "solid"),
    ("accent", "solid"),
    ("lasso", "solid"),
    ("ink", "dash"),
)


def ladder_scene(ladder: Ladder) -> tuple[Scene, float]:
    """It opens at the largest p that every implementation reached."""
    features, times = ladder.features, np.array([*ladder.seconds.values()])
    bounds = float(np.nanmin(times)), float(np.nanmax(times))
    scene = Scene(
        "The implementation ladder",
        [_at_one_size(ladder, *bounds), _growth(ladder, *bounds)],
        Frames([_readout(ladder, i) for i in range(len(features))]),
        Scrubber("Features", features, [f"p = {p:,}" for p in features], 1.5),
        note=f"The lasso at λ = {LAM} on {PROBLEM.n:,} simulated rows. These times were taken "
        "at one moment on one server, and the link carries them. "
        "“Off by” is the relative distance from the optimum.",
    )
    return scene, float(features[~np.isnan(times).any(axis=0)][-1])


def _at_one_size(ladder: Ladder, low: float, high: float) -> Panel:
    ticks = [(float(row), f"{row + 1}. {name}") for row, name in enumerate(ladder.seconds)]
    rows, start = Axis("", (len(ticks) - 0.5, -0.6), ticks=ticks, grid=False), low / 2
    panel = Panel(
        time_axis(start, 3 * high, high), rows, title="Each implementation at this p", width=1.15
    )
    for row, (name, (colour, _)) in enumerate(zip(ladder.seconds, _STYLES, strict=False)):
        seconds = ladder.seconds[name]
        panel.line(Frames(np.c_[np.full(len(seconds), start), seconds]), row, colour, width=5)
        panel.dots(Frames(seconds), row, colour, size=11)
        labels = [
            "out of time" if np.isnan(taken) else f"{duration(taken)}, off by {number(off, 1)}"
            for taken, off in zip(seconds, ladder.distance[name], strict=True)
        ]
        panel.text(start, row, Frames(labels), anchor="start", shift=(4, -14), size=13)
    return panel


def _growth(ladder: Ladder, low: float, high: float) -> Panel:
    features = ladder.features
    ticks = [(float(p), f"{p:,}") for p in features if str(p).startswith("1")]
    x = Axis("Features p (log scale)", (0.9 * features[0], 1.7 * features[-1]), True, ticks)
    panel = Panel(x, time_axis(low / 1.5, 1.5 * high, high), title="As p grows")
    add_cursor(panel, features)
    ends: dict[int, list[tuple[str, float, str]]] = {}
    for row, (name, (colour, dash)) in enumerate(zip(ladder.seconds, _STYLES, strict=False)):
        seconds = ladder.seconds[name]
        panel.line(features, seconds, colour, dash=dash, width=3 if name == OWN else 2, hover=name)
        panel.dots(Frames(features), Frames(seconds), colour, size=7)
        last = int(np.flatnonzero(~np.isnan(seconds))[-1])
        ends.setdefault(last, []).append((str(row + 1), seconds[last], colour))
    for last, curves in ends.items():
        name_curves(panel, features[last], curves)
    return panel


def _readout(ladder: Ladder, i: int) -> Markup:
    timed = {name: each[i] for name, each in ladder.seconds.items() if not np.isnan(each[i])}
    quickest, slowest = min(timed, key=timed.__getitem__), max(timed, key=timed.__getitem__)
    p = bold(f"{ladder.features[i]:,}")
    if len(timed) == 1:
        return sentence("At p = {}, only “{}” had time to run.", p, quickest)
    lead = bold(roughly(timed[slowest] / timed[quickest]))
    text = sentence(
        "At p = {}, “{}” is quickest, {} times as fast as “{}”", p, quickest, lead, slowest
    )
    if SINGLE not in timed:
        return text + "."
    return text + sentence(
        ". Single precision with {} is off by {}; its rounding alone moves the answer by {}.",
        counted(ladder.fixed_sweeps, "sweep"),
        bold(number(ladder.distance[SINGLE][i], 1), "accent"),
        number(ladder.rounding[i], 1),
    )
