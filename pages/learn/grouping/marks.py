"""What the grouping lesson's pictures share."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from shrinklab.datasets.wording import number
from shrinklab.figures.axes import Axis
from shrinklab.figures.frames import Frames
from shrinklab.figures.panel import EDGES, Panel
from shrinklab.figures.scene import Scrubber
from shrinklab.figures.words import bold
from shrinklab.pages.learn.grouping.twins import L1S, L2S
from shrinklab.solvers.arrays import Floats

# Penalties stand at log(value + OFFSET): a log scale that has a place for 0.
OFFSET = 0.01
IDENTICAL = " The twins are exact copies, so without λ₂ many splits fit equally well."


def place(penalties: ArrayLike) -> Floats:
    return np.asarray(np.log10(np.asarray(penalties, float) + OFFSET))


def nearest_penalties(point: tuple[float, float]) -> tuple[float, float]:
    """The (nλ₁, nλ₂) of the grid that is drawn nearest to a point of the plane."""
    l1, l2 = (
        float(grid[np.argmin(np.abs(place(grid) - at))])
        for grid, at in zip((L1S, L2S), point, strict=True)
    )
    return l1, l2


def penalty_axis(
    symbol: str, rows: int, most: float, before: float = 0.1, after: float = 0.1
) -> Axis:
    """Places are those of nλ, and the ticks give λ."""
    lams = [0, *(lam for lam in 10.0 ** np.arange(-4, 3) if 0.07 < lam * rows <= most)]
    ticks = [(float(place(lam * rows)), number(lam)) for lam in lams]
    ends = float(place(0)) - before, float(place(most)) + after
    # The grid would bring a darker line at place 0, which is no special penalty.
    return Axis(f"{symbol} (log scale, from 0)", ends, ticks=ticks, grid=False)


def l2_scrubber(rows: int) -> Scrubber:
    return Scrubber("λ₂", L2S, [f"λ₂ = {number(l2 / rows)}" for l2 in L2S])


def method(l1: float, l2: float) -> tuple[str, str]:
    """The name and the colour of the corner that these penalties are in."""
    if l1:
        return ("elastic net", "elastic-net") if l2 else ("lasso", "lasso")
    return ("ridge", "ridge") if l2 else ("least squares", "ink")


def named_method(l1: float, l2: float) -> Markup:
    return bold(*method(l1, l2))


def by_method(l1: float, rows: Floats) -> list[tuple[Frames, str]]:
    """Values for each of `L2S`, as one mark for λ₂ = 0 and one for the rest, with its colour."""
    positive = np.arange(len(L2S))
    nothing = np.full_like(rows[:1], np.nan)
    return [
        (Frames(np.concatenate([rows[:1], nothing]), np.sign(positive)), method(l1, 0)[1]),
        (Frames(np.concatenate([nothing, rows[1:]])), method(l1, 1)[1]),
    ]


def shade(panel: Panel, stretches: Sequence[tuple[float, float]], in_rows: bool = True) -> None:
    """A band behind each stretch of rows, or of columns."""
    for first, last in stretches:
        along, across = [first, first, last, last], [*EDGES, *EDGES[::-1]]
        x, y = (across, along) if in_rows else (along, across)
        panel.line(x, y, width=0, fill="muted/0.08", front=True)
        panel.marks.insert(0, panel.marks.pop())
