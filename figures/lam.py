"""What scenes along λ have in common."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike, NDArray

from shrinklab.datasets.wording import number
from shrinklab.figures.frames import Frames
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scrubber
from shrinklab.figures.words import bold

LAM_LABEL = "Penalty strength λ (log scale)"


def lam_scrubber(lams: Sequence[float] | NDArray[np.float64], symbol: str = "λ") -> Scrubber:
    return Scrubber(symbol, lams, [f"{symbol} = {number(lam)}" for lam in lams])


def add_cursor(panel: Panel, places: ArrayLike) -> None:
    """A rule at each frame's place along x, which can be dragged."""
    panel.vline(Frames(places), "ink")
    panel.scrub_along(places)


def caveat(converged: bool, minimum_norm: bool = False) -> Markup:
    """What must be said before the numbers of a fit."""
    if not converged:
        return bold("Not certified: the solver stopped short of the optimum here. ", "warning")
    if minimum_norm:
        return Markup(
            "The unpenalised fit has many answers on these data; this is the minimum-norm one. "
        )
    return Markup()


def mark_uncertified(
    panel: Panel, x: NDArray[np.float64], y: ArrayLike, converged: NDArray[np.bool_]
) -> None:
    if not converged.all():
        heights = np.broadcast_to(y, x.shape)[~converged]
        panel.dots(x[~converged], heights, "warning", symbol="square", name="Not certified")
