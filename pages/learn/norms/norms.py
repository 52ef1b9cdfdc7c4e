"""The Lq norm in the plane: its unit ball, and the point of that ball nearest to another."""

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.arrays import Floats

EXPONENTS: Floats = np.r_[
    np.linspace(0.5, 1, 26)[:-1],
    np.linspace(1, 2, 26)[:-1],
    np.linspace(2, 4, 21),
    [4.25, 4.5, 5, 5.5, 6, 7, 8, 10, 12, 16, 24, 50, np.inf],
].round(2)


def norm(points: ArrayLike, q: ArrayLike) -> Floats:
    """(|x|^q + |y|^q)^(1/q) over the last axis; at q = ∞ that is the larger of the two."""
    sizes, power = np.sort(np.abs(points), axis=-1), np.asarray(q, float)
    small, large = sizes[..., 0], sizes[..., 1]
    return np.asarray(large * (1 + (small / np.where(large > 0, large, 1)) ** power) ** (1 / power))


def _on_ball(shares: Floats, q: ArrayLike) -> Floats:
    """The unit ball's first quadrant, from (1, 0) at share 0 to (0, 1) at share 1."""
    points = np.stack([1 - shares, shares], axis=-1)
    return np.asarray(points / norm(points, q)[..., None])


def unit_balls(q: Floats) -> Floats:
    """Closed curves (points, len(q), 2), with vertices on the axes and the diagonals."""
    # Closer together near the axes, where a ball with q < 1 has its spikes.
    shares = np.sin(np.linspace(0, np.pi / 2, 33)) ** 2
    arc = _on_ball(np.repeat(shares[:, None], len(q), axis=1), q)
    return np.concatenate([arc, arc[::-1] * (-1, 1), -arc, arc[::-1] * (1, -1)])


def nearest_in_ball(point: tuple[float, float], q: Floats) -> Floats:
    """For each q, the point of the unit ball that is nearest to `point`.

    Below q = 1 the ball is not convex, so this searches the whole edge and then narrows down.
    """
    target, frames = np.abs(point), np.arange(len(q))
    low, high = np.zeros(len(q)), np.ones(len(q))
    for _ in range(4):
        shares = np.linspace(low, high, 129)
        best = np.argmin(np.sum((_on_ball(shares, q) - target) ** 2, axis=-1), axis=0)
        low, high = (shares[np.clip(best + step, 0, 128), frames] for step in (-1, 1))
    found = _on_ball(shares[best, frames], q) * np.where(np.less(point, 0), -1, 1)
    # The last digits of a search are noise, and would hide a true zero.
    return np.where((norm(point, q) <= 1)[:, None], point, np.round(found, 6))
