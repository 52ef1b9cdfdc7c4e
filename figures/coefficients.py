"""Coefficients as bars that change from frame to frame."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from shrinklab.figures.axes import Axis, span
from shrinklab.figures.features import short_names
from shrinklab.figures.frames import Frames
from shrinklab.figures.panel import Panel, Series
from shrinklab.solvers.arrays import Floats

# Up to this many features each get a named row. More are drawn side by side, in column order.
MOST_ROWS = 24
# More bars or curves than this cannot be told apart, and would only make the scene heavy.
MOST_DRAWN = 400
NAMED_BARS = 3


def coefficient_unit(standardized: bool) -> str:
    return "per SD" if standardized else "per unit"


def coefficient_label(standardized: bool) -> str:
    return f"Coefficient ({coefficient_unit(standardized)} of the feature)"


def largest(coefs: Floats, most: int) -> NDArray[np.intp]:
    """The features whose coefficients get largest in any row, in column order."""
    return np.sort(np.argsort(-np.abs(coefs).max(axis=0), kind="stable")[:most])


def thinning_note(features: int, drawn: int) -> str:
    if drawn == features:
        return ""
    return f"Of {features:,} features, the {drawn} whose coefficients get largest are drawn."


class CoefficientBars(Panel):
    """`coefs` has one row a frame, or one a value of `index`. `colour` may be one a feature."""

    def __init__(
        self,
        names: Sequence[str],
        coefs: Floats,
        colour: str | Sequence[str],
        *,
        label: str,
        title: str = "",
        width: float = 1.0,
        index: NDArray[np.intp] | None = None,
    ) -> None:
        self.in_rows = len(names) <= MOST_ROWS
        self.places = np.arange(len(names), dtype=float) + (not self.in_rows)
        if self.in_rows:
            axes = Axis(label), Axis.of_names(names)
        else:
            axes = Axis("Features, in column order", grid=False), Axis(label)
        super().__init__(*axes, title=title, width=width)
        series = Series(names, [colour] * len(names) if isinstance(colour, str) else colour)
        self.bars(self.places, Frames(coefs, index), horizontal=self.in_rows, series=series)
        if not self.in_rows:
            self._name_largest(short_names(names), coefs, index)

    def mark(self, values: Floats, name: str, colour: str = "ink") -> None:
        """A still diamond for each feature's value, such as the truth. NaN leaves one out."""
        x, y = (values, self.places) if self.in_rows else (self.places, values)
        size = 7 if self.in_rows else 5
        self.dots(x, y, colour, size=size, symbol="diamond", hollow=True, name=name, front=True)

    def _name_largest(
        self, names: Sequence[str], coefs: Floats, index: NDArray[np.intp] | None
    ) -> None:
        """Name each frame's largest bars, but none that would be written over another."""
        low, high = span(coefs, 0)
        apart = 0.06 * (high - low)
        places, heights = np.full((2, len(coefs), NAMED_BARS), np.nan)
        labels: list[list[str]] = []
        for row, coef in enumerate(coefs):
            named: list[int] = []
            for j in np.argsort(-np.abs(coef))[:NAMED_BARS]:
                if coef[j] and all(abs(coef[j] - coef[other]) > apart for other in named):
                    named.append(j)
            places[row, : len(named)] = self.places[named]
            heights[row, : len(named)] = coef[named] + np.sign(coef[named]) * apart / 2
            labels.append([names[j] for j in named])
        self.text(Frames(places, index), Frames(heights, index), Frames(labels, index))
