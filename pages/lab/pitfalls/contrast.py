"""The layout of every pitfall: the wrong way, the right way, and what the difference costs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from shrinklab.figures.axes import Axis, span
from shrinklab.figures.coefficients import CoefficientBars
from shrinklab.figures.frames import Frames
from shrinklab.figures.lam import add_cursor, caveat
from shrinklab.figures.lessons.marks import feature_names
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene, Scrubber
from shrinklab.solvers.arrays import Floats

WRONG = "accent"
_VISIBLE = 0.01  # the shortest bar that can be seen, as a share of the axis


class Contrast:
    """`how` describes the wrong and the right way; `colour` is the right one's."""

    def __init__(self, title: str, how: tuple[str, str], colour: str, scrubber: Scrubber) -> None:
        self.title, self.scrubber = title, scrubber
        self.sides = ((f"✗ Wrong: {how[0]}", WRONG), (f"✓ Right: {how[1]}", colour))
        self.panels: list[Panel] = []

    def pair(self, x: Axis, y: Axis) -> list[tuple[Panel, str]]:
        """Two empty panels on the same axes, each with its colour."""
        panels = [(Panel(x, y, title=title), colour) for title, colour in self.sides]
        self.panels += [panel for panel, _ in panels]
        return panels

    def coefficients(self, wrong: Floats, right: Floats, marks: Floats, marked: str) -> None:
        names, reach = feature_names(len(marks)), span(wrong, right, marks, 0)
        for (title, colour), coefs in zip(self.sides, (wrong, right), strict=True):
            bars = CoefficientBars(names, coefs, f"{colour}/0.75", label="Coefficient", title=title)
            bars.x = replace(bars.x, range=reach)
            bars.mark(np.where(marks == 0, np.nan, marks), marked)
            tiny = (coefs != 0) & (np.abs(coefs) < _VISIBLE * np.ptp(reach))
            if tiny.any():
                places = Frames(np.where(tiny, coefs, np.nan))
                bars.dots(places, bars.places, colour, size=6, name="Tiny, not zero")
            self.panels.append(bars)

    def predictions(self, actual: Floats, wrong: Floats, right: Floats, suffix: str = "") -> None:
        """One row a frame. Perfect predictions would lie on the diagonal."""
        reach = span(actual, wrong, right)
        panels = self.pair(Axis(f"Actual{suffix}", reach), Axis(f"Predicted{suffix}", reach))
        for (panel, colour), predicted in zip(panels, (wrong, right), strict=True):
            panel.line(reach, reach, "muted", width=1, dash="dash")
            panel.dots(Frames(actual), Frames(predicted), f"{colour}/0.7", size=6)

    def cost(self, x: Axis, y: Axis, wrong: ArrayLike, right: ArrayLike) -> Panel:
        """Without a range of its own, y includes 0, so that a small cost looks small."""
        sizes = self.scrubber.values
        y = replace(y, range=y.range or span(wrong, right, 0, padding=0.04))
        panel = Panel(x, y, title="The cost", width=1.1)
        add_cursor(panel, sizes)
        colour = self.sides[1][1]
        panel.line(sizes, right, colour, width=2.2, name="Right")
        panel.line(sizes, wrong, WRONG, width=3, dash="dash", name="Wrong")
        panel.dots(Frames(sizes), Frames(right), colour, size=9)
        panel.dots(Frames(sizes), Frames(wrong), WRONG, size=8, symbol="square")
        self.panels.append(panel)
        return panel

    def scene(self, readouts: Sequence[Markup], certified: bool, note: str) -> Scene:
        texts = Frames([caveat(certified) + readout for readout in readouts])
        return Scene(self.title, self.panels, texts, self.scrubber, note=note)
