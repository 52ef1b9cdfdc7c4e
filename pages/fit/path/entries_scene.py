"""The order in which features enter the model, and the gaps where they leave it."""

from dataclasses import replace

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.study import Study
from shrinklab.datasets.wording import counted, number
from shrinklab.figures.axes import Axis
from shrinklab.figures.features import feature_colours, short_names
from shrinklab.figures.frames import Frames, joined
from shrinklab.figures.lam import add_cursor, lam_scrubber
from shrinklab.figures.lam_axis import LamAxis
from shrinklab.figures.panel import Panel, Series
from shrinklab.figures.path import model_size, path_curves
from shrinklab.figures.scene import Scene
from shrinklab.figures.words import bold, listing, sentence
from shrinklab.pages.fit.path.entries import Entries, path_with_knots
from shrinklab.solvers import Path
from shrinklab.solvers.arrays import Indices
from shrinklab.solvers.lars import Event

TIMELINE_ROWS = 20
PICKED_LEAVERS = 3


def entries_scene(study: Study, entries: Entries, extra_lam: float | None = None) -> Scene:
    entrants = list(dict.fromkeys(event.feature for event in entries.events))[:TIMELINE_ROWS]
    events = entries.of(*entrants)
    path, points = path_with_knots(study, events, extra_lam)
    leavers = list(dict.fromkeys(event.feature for event in events if not event.enters))
    along = LamAxis(study.path.lams, path.lams[::-1])

    timeline = _timeline(study, along, entrants, events)
    curves, note = path_curves(study, path, "lam", leavers[:PICKED_LEAVERS], width=1)
    last = len(path.lams) - 1
    knots = sorted({0, last, *(last - points).tolist()})
    strides = {"small steps": range(last + 1), "knots": knots}
    names = short_names(study.design.names, 40)
    summary = _summary(study, entries, len(entrants), [names[j] for j in leavers])
    return Scene(
        "Entries and exits",
        [timeline, curves],
        Frames([_readout(study, path, i, names, events, points) for i in range(last, -1, -1)]),
        replace(lam_scrubber(along.lams), strides=strides),
        note=f"{summary} {note}".strip(),
    )


def _timeline(study: Study, along: LamAxis, entrants: list[int], events: list[Event]) -> Panel:
    short, colours = short_names(study.design.names), feature_colours(study)
    names, colours = [short[j] for j in entrants], [colours[j] for j in entrants]
    x_axis = along.axis()
    low, high = x_axis.range or (1, 1)
    panel = Panel(
        replace(x_axis, range=(low, high * (high / low) ** 0.13)),
        Axis.of_names(names or [""]),
        title="When each feature is in the model",
    )
    along.mark_break(panel)
    stays = []
    for row, feature in enumerate(entrants):
        # A feature's events alternate, so they pair up; the grid's end closes a last entry.
        ends = [event.lam for event in events if event.feature == feature] + [along.grid.min()]
        stays += [(*pair, row, row) for pair in zip(ends[::2], ends[1::2], strict=False)]
    spans = np.reshape(stays, (-1, 4))
    if stays:
        series = Series(names, colours, spans[:, 2])
        panel.line(joined(spans[:, :2]), joined(spans[:, 2:]), width=6, series=series)
    for enters, name in ((True, "Enters as λ falls"), (False, "Leaves")):
        these = [event for event in events if event.enters == enters]
        if these:
            panel.dots(
                [event.lam for event in these],
                [entrants.index(event.feature) for event in these],
                size=9,
                symbol="circle" if enters else "square",
                name=name,
                hover=[f"λ = {number(event.lam, 5)}" for event in these],
                front=True,
            )
    add_cursor(panel, along.places)
    firsts = [next(event.lam for event in events if event.feature == j) for j in entrants]
    labels = [number(lam, 4) for lam in firsts]
    panel.text(firsts, range(len(firsts)), labels, "muted", anchor="start", shift=(9, 0))
    return panel


def _summary(study: Study, entries: Entries, shown: int, leavers: list[str]) -> str:
    if not shown:
        return "No feature enters on this grid."
    text = "Knots found by bisection between the points of the grid."
    if not study.quadratic:
        text += " Only squared error gives the straight pieces that exact knots need."
    if entries.exact:
        text = f"{counted(len(entries.events), 'exact knot')}, found by LARS."
    if shown == TIMELINE_ROWS < np.count_nonzero(study.path.std_coefs.any(axis=0)):
        text += f" The first {shown} features to enter are listed."
    if leavers:
        names = listing(leavers)
        text += f" Of those listed, {names} also leave{'s' * (len(leavers) == 1)} the model."
    return text


def _readout(
    study: Study, path: Path, index: int, names: list[str], events: list[Event], points: Indices
) -> Markup:
    text = model_size(study, path, index)
    ahead = np.flatnonzero(points >= index)
    if not ahead.size:
        return text
    here = points[ahead[0]] == index
    event = events[ahead[0]]
    before = [past for past in events[: ahead[0]] if past.feature == event.feature]
    change = "leaves" if not event.enters else "returns" if before else "enters"
    if event.enters and before and before[-1].sign != event.sign:
        change += " with the other sign"
    name = bold(names[event.feature])
    if here:
        return text + sentence(" This is a knot: as λ falls, {} {} here.", name, change)
    lam = number(event.lam, 4)
    return text + sentence(" Next in the list as λ falls: {} {} at λ = {}.", name, change, lam)
