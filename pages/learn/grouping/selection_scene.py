"""Which features of known groups each method keeps, at every strength."""

import numpy as np
from markupsafe import Markup

from shrinklab.datasets.wording import number
from shrinklab.figures.axes import Axis
from shrinklab.figures.frames import Frames, joined
from shrinklab.figures.lam import add_cursor, caveat
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene, Scrubber
from shrinklab.figures.words import bold, listing, sentence
from shrinklab.pages.learn.grouping.marks import method, shade
from shrinklab.pages.learn.grouping.selection import (
    GROUPS,
    SHARES,
    Selection,
    compare_selections,
    draw_groups,
)

GROUP_LASSO = ("group lasso", "accent")


def selection_scene(correlation: float, size: int, rows: int, seed: int, l2: float) -> Scene:
    selections = compare_selections(*draw_groups(correlation, size, rows, seed), l2)
    methods = [method(1, 0), method(1, l2), GROUP_LASSO]
    largest = max(np.abs(selection.coefs).max() for selection in selections)
    panels = [
        _ribbons(selection, size, largest, *named)
        for selection, named in zip(selections, methods, strict=True)
    ]
    panels[1].title += f", λ₂ = {number(l2 / rows)}"
    readouts = [
        caveat(all(selection.converged[i] for selection in selections))
        + Markup(" ").join(
            _verdict(selection.kept[i].tolist(), size, *named)
            for selection, named in zip(selections, methods, strict=True)
        )
        for i in range(len(SHARES))
    ]
    return Scene(
        "Group lasso",
        panels,
        Frames(readouts),
        Scrubber("Penalty", SHARES, [f"{number(share, 2)}% of λ max" for share in SHARES]),
        note="A ribbon is as thick as its coefficient is large, and ends where that is exactly 0. "
        "In truth all of group A matters, and B1, and nothing else.",
    )


def _ribbons(selection: Selection, size: int, largest: float, name: str, colour: str) -> Panel:
    names = [f"{group}{member + 1}" for group in GROUPS for member in range(size)]
    ticks = [(share, f"{share}%") for share in (1, 3, 10, 30, 100)]
    x = Axis("Penalty, as a share of its own λ max", (0.93, 110), log=True, ticks=ticks, grid=False)
    panel = Panel(x, Axis.of_names(names), title=name.capitalize())
    places, sizes = np.arange(len(names)), np.abs(selection.coefs)
    for row, half in zip(places, 0.46 * sizes.T / largest, strict=True):
        # One outline a stretch of non-zeros: a ribbon of no thickness would still leave a trace.
        for stretch in np.split(np.arange(len(half)), np.flatnonzero(np.diff(half > 0)) + 1):
            if half[stretch[0]]:
                around, side = np.r_[stretch, stretch[::-1]], np.repeat([1, -1], len(stretch))
                outline = SHARES[around], row + side * half[around]
                panel.line(*outline, "paper/0", width=0, fill=f"{colour}/0.45")
    spines = np.where(sizes > 0, places, np.nan)
    panel.line(joined(np.tile(SHARES, (len(names), 1))), joined(spines.T), colour, width=1.5)
    shade(panel, [(first - 0.5, first + size - 0.5) for first in places[:: 2 * size]])
    add_cursor(panel, SHARES)
    panel.dots(Frames(SHARES), Frames(spines), colour, size=10)
    split = (selection.kept > 0) & (selection.kept < size)
    middles = np.where(split, size * np.arange(len(GROUPS)) + (size - 1) / 2, np.nan)
    labels = Frames([[f"{kept} of {size}" for kept in row] for row in selection.kept])
    panel.text(Frames(SHARES), Frames(middles), labels, anchor="start", shift=(10, 0), size=13)
    return panel


def _verdict(kept: list[int], size: int, name: str, colour: str) -> Markup:
    counts = dict(zip(GROUPS, kept, strict=True))
    whole = listing([group for group in GROUPS if counts[group] == size], len(GROUPS))
    split = listing([group for group in GROUPS if 0 < counts[group] < size], len(GROUPS))
    clauses = [
        f"{extent} of {groups}" for extent, groups in (("all", whole), ("part", split)) if groups
    ]
    return sentence(
        "{} keeps {}.", bold(name.capitalize(), colour), ", and ".join(clauses) or "nothing"
    )
