"""A log axis for a grid of λ that also has a place for λ = 0, or a λ far beyond the grid."""

from dataclasses import dataclass

import numpy as np

from shrinklab.datasets.wording import number
from shrinklab.figures.axes import Axis, span
from shrinklab.figures.lam import LAM_LABEL
from shrinklab.figures.panel import Panel
from shrinklab.solvers.arrays import Floats

# How far beyond the grid, as a share of its length, a λ is still drawn to scale.
OVERHANG = 0.08


@dataclass(frozen=True)
class LamAxis:
    grid: Floats
    lams: Floats  # the grid, and any others

    @property
    def places(self) -> Floats:
        low, high = self.grid.min(), self.grid.max()
        overhang = (high / low) ** OVERHANG
        return np.asarray(np.clip(self.lams, low / overhang, high * overhang))

    def axis(self, label: str = LAM_LABEL, room: float = 0.0) -> Axis:
        """`room` is left free at the small end, as a share of the length."""
        places = self.places
        low, high = span(places, log=True, padding=0.015)
        usual = Axis(range=(self.grid.min(), self.grid.max()), log=True).layout([])
        ticks = list(zip(usual["tickvals"], usual["ticktext"], strict=True))
        ticks += [(places[i], number(self.lams[i])) for i in np.flatnonzero(places != self.lams)]
        return Axis(label, (low / (high / low) ** room, high), log=True, ticks=ticks)

    def mark_break(self, panel: Panel) -> None:
        """Shade the stretch that is not to scale."""
        places = self.places
        for place in places[places != self.lams]:
            end = np.clip(place, self.grid.min(), self.grid.max())
            sides = [end, end, place, place], [-np.inf, np.inf, np.inf, -np.inf]
            panel.line(*sides, "paper/0", width=0, fill="muted/0.12", front=True)

    @property
    def note(self) -> str:
        beyond = self.lams[self.places != self.lams]
        return (
            f"The grey stretch out to {number(beyond[0])} is not to scale." if beyond.size else ""
        )
