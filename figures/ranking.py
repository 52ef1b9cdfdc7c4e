"""The few largest of many values, chosen afresh in each frame."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shrinklab.figures.axes import Axis
from shrinklab.figures.features import short_names
from shrinklab.figures.frames import Frames
from shrinklab.figures.panel import Series
from shrinklab.solvers.arrays import Flags, Floats, Indices


@dataclass(frozen=True)
class Ranking:
    """Row 0 holds each frame's largest score. Scores of 0 leave their rows empty."""

    order: Indices
    shown: Flags

    @classmethod
    def of(cls, scores: Floats, most: int) -> "Ranking":
        order = np.argsort(-scores, axis=1, kind="stable")[:, :most]
        return cls(order, np.take_along_axis(scores, order, axis=1) > 0)

    @property
    def rows(self) -> Floats:
        return np.arange(self.order.shape[1], dtype=float)

    def pick(self, values: Floats) -> Floats:
        """The ranked entries of `values`, given for all frames or for each."""
        each = np.broadcast_to(values, (len(self.order), values.shape[-1]))
        return np.where(self.shown, np.take_along_axis(each, self.order, axis=1), np.nan)

    def labels(self, names: Sequence[str], most: int = 26) -> list[list[str]]:
        short = short_names(names, most)
        return [
            [short[j] for j in order[shown]]
            for order, shown in zip(self.order, self.shown, strict=True)
        ]

    def series(self, names: Sequence[str], colours: Sequence[str] | None = None) -> Series:
        """For a mark with one bar or dot a row."""
        ranked, order = np.unique(self.order, return_inverse=True)
        own = colours and [colours[j] for j in ranked]
        return Series([names[j] for j in ranked], own, Frames(order.reshape(self.order.shape)))


def row_axis(rows: int, above: float = 0.6) -> Axis:
    """A y axis for rows that are named inside the panel, because their names change."""
    return Axis("", (rows - 0.4, -above), ticks=[], grid=False)
