"""The objective as a function of two coefficients, and its exact contours.

A plane may be a stack of planes, one a frame. Points have shape (…, frames, 2): extra axes go in
front, so they broadcast against a single plane and a stack alike.
"""

from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers import coordinate_update
from shrinklab.solvers.arrays import Floats

# Identical columns have straight contours. They are drawn as ellipses this many times longer
# than wide, which no picture can tell apart.
LONGEST = 1e4

best_alone = np.vectorize(coordinate_update, otypes=[float])
"""`coordinate_update(z, mean_square, l1, l2)` for arrays."""


@dataclass(frozen=True)
class Plane:
    """βᵀ·gram·β/2 − pull·β + Σ (l1[j]·|β[j]| + l2[j]·β[j]²/2): the objective less a constant."""

    gram: Floats  # (2, 2): XᵀX/n
    pull: Floats  # (…, 2): Xᵀy/n
    l1: Floats = field(default_factory=lambda: np.zeros(2))  # (…, 2)
    l2: Floats = field(default_factory=lambda: np.zeros(2))

    @classmethod
    def about(cls, centre: ArrayLike, correlation: float) -> "Plane":
        """Two standardised features with this least-squares point."""
        gram = np.array([[1.0, correlation], [correlation, 1.0]])
        return cls(gram, gram @ np.asarray(centre, float))

    @classmethod
    def through(cls, columns: Floats, coefs: Floats, correlations: Floats) -> "Plane":
        """The loss over two columns, which at `coefs` have these correlations with the residual.

        Both are (2,) or (frames, 2). Given one column, the loss ignores the second coefficient.
        """
        given = np.eye(2)[: columns.shape[1]]
        gram = columns.T @ columns / len(columns)
        return cls(given.T @ gram @ given, (correlations + coefs @ gram) @ given)

    def penalised(self, l1: ArrayLike, l2: ArrayLike, factors: ArrayLike = (1.0, 1.0)) -> "Plane":
        """The same loss under λ₁ and λ₂, each one number or one a frame."""
        return replace(self, l1=np.multiply.outer(l1, factors), l2=np.multiply.outer(l2, factors))

    @property
    def loss(self) -> "Plane":
        return Plane(self.gram, self.pull)

    @property
    def penalty(self) -> "Plane":
        return Plane(np.zeros((2, 2)), np.zeros(2), self.l1, self.l2)

    @property
    def is_flat(self) -> bool:
        """Whether the loss is level along some line, so that least squares has many answers."""
        (first, shared), (_, second) = self.gram
        return bool(shared**2 >= (1 - LONGEST**-2) * first * second)

    @property
    def centre(self) -> Floats:
        """The least-squares point; of many, the shortest."""
        if self.is_flat:
            return np.asarray(self.pull @ np.linalg.pinv(self.gram, LONGEST**-2), float)
        return np.asarray(self.pull @ np.linalg.inv(self.gram), float)

    def height(self, points: ArrayLike) -> Floats:
        beta = np.asarray(points, float)
        slope = (beta @ self.gram + self.l2 * beta) / 2 - self.pull
        return _dot(slope, beta) + _dot(self.l1, np.abs(beta))

    def contours(self, lowest: ArrayLike, rises: ArrayLike, points: int = 64) -> Floats:
        """Closed curves on which the height is `rises` above that of `lowest`, the minimum.

        The shape is (points + 5, *rises.shape, 2). Every vertex lies exactly on its contour, and
        the corners, where a contour crosses an axis, are among them.
        """
        start = np.asarray(lowest, float)
        rise = np.maximum(np.asarray(rises, float), 0)
        corners = self.crossings(self.height(start) + rise) - start
        # Where the ellipses are circles, even angles give evenly good chords.
        across, lean, along = self._rounding()
        x, y = corners[..., 0], corners[..., 1]
        corner_angles = np.nan_to_num(np.arctan2(along * y, across * x + lean * y))
        even = np.linspace(-np.pi, np.pi, points, endpoint=False)
        even_angles = np.add.outer(even, np.zeros(corner_angles.shape[1:]))
        angles = np.sort(np.concatenate([even_angles, corner_angles]), axis=0)
        y = np.sin(angles) / along
        directions = np.stack([(np.cos(angles) - lean * y) / across, y], axis=-1)
        reach = self._reach(start, directions, rise)
        if self.is_flat:
            lengths = np.linalg.norm(directions, axis=-1)
            reach = np.minimum(reach, LONGEST * np.min(reach * lengths, axis=0) / lengths)
        curve = start + reach[..., None] * directions
        return np.concatenate([curve, curve[:1]])

    def crossings(self, heights: ArrayLike) -> Floats:
        """Where contours meet the axes, or NaN: both ends on the first axis, then the second."""
        alone = best_alone(self.pull, self.gram.diagonal(), self.l1, self.l2)
        ends = []
        for axis, sign in product(np.eye(2), (-1, 1)):
            rise = np.asarray(heights) - self.height(alone * axis)
            reach = self._reach(alone * axis, sign * axis, np.maximum(rise, 0))
            reach = np.where((rise >= 0) & np.isfinite(reach), reach, np.nan)
            ends.append((alone + sign * reach[..., None]) * axis)
        return np.stack(ends)

    def _rounding(self) -> tuple[Floats, Floats, Floats]:
        """The Cholesky factor [[across, lean], [0, along]] of the curvature."""
        diagonal = self.gram.diagonal() + self.l2
        stand_in = diagonal[..., ::-1] / LONGEST**2 * bool(self.gram.any())
        diagonal = np.where(diagonal > 0, diagonal, np.where(stand_in > 0, stand_in, 1.0))
        across = np.sqrt(diagonal[..., 0])
        lean = self.gram[0, 1] / across
        along = np.sqrt(np.maximum(diagonal[..., 1] - lean**2, diagonal[..., 1] / LONGEST**2))
        return across, lean, along

    def _reach(self, start: Floats, direction: Floats, rise: Floats) -> Floats:
        """How many times `direction` it takes from `start` to climb by `rise`.

        |β| is the larger of β and −β, so the height is the largest of four quadratics, one for
        each pattern of signs, and the first of them to arrive decides.
        """
        curvature = np.maximum(_dot(direction @ self.gram + self.l2 * direction, direction), 0)
        gradient = start @ self.gram + self.l2 * start - self.pull
        reach = np.asarray(np.inf)
        for signs in product((-1, 1), repeat=2) if self.l1.any() else [(1, 1)]:
            slope = _dot(direction, gradient + self.l1 * signs)
            climb = rise + _dot(self.l1, np.abs(start) - start * signs)
            root = np.sqrt(slope**2 + 2 * curvature * climb)
            with np.errstate(divide="ignore", invalid="ignore"):
                steps = np.where(slope > 0, 2 * climb / (root + slope), (root - slope) / curvature)
            reach = np.fmin(reach, steps)
        return np.where((rise > 0) | np.isfinite(reach), reach, 0.0)


def _dot(first: Floats, second: Floats) -> Floats:
    return first[..., 0] * second[..., 0] + first[..., 1] * second[..., 1]
