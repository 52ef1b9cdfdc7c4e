"""The means and variances of dense columns, from sums that a fold can subtract from."""

from dataclasses import dataclass

import numpy as np

from shrinklab.solvers.arrays import Floats, Indices, read_only
from shrinklab.solvers.jit import lean_kernel

_CANCELLED = 0.01  # a spread this far below the sum it came from has lost too many digits


@lean_kernel
def _add_about(X: Floats, rows: Indices, weights: Floats, centre: Floats, sums: Floats) -> int:
    """Returns the number of missing cells."""
    present, first, second, missing = sums[0], sums[1], sums[2], 0
    for i in rows:
        row, weight = X[i], weights[i]
        for j in range(len(row)):
            absent = row[j] != row[j]
            deviation = 0.0 if absent else row[j] - centre[j]
            missing += absent
            present[j] += 0.0 if absent else weight
            first[j] += weight * deviation
            second[j] += weight * deviation * deviation
    return missing


@dataclass(frozen=True)
class ColumnSums:
    """Weighted sums of 1, x − centre and (x − centre)² over the cells that are present."""

    centre: Floats
    sums: Floats
    has_missing: bool

    @staticmethod
    def about(X: Floats, rows: Indices, weights: Floats, centre: Floats) -> "ColumnSums":
        sums = np.zeros((3, len(centre)))
        return ColumnSums(centre, sums, _add_about(X, rows, weights, centre, sums) > 0)

    @staticmethod
    def of(X: Floats, rows: Indices, weights: Floats) -> "ColumnSums":
        mean = np.where(np.isnan(X[rows[0]]), 0.0, X[rows[0]])
        for _ in range(3):  # another pass only if the last was centred far from the mean
            found = ColumnSums.about(X, rows, weights, mean)
            mean, spread = found.mean_and_spread()
            if (spread >= _CANCELLED * found.sums[2]).all():
                break
        return found

    def mean_and_spread(self) -> tuple[Floats, Floats]:
        """Each column's mean, and its weighted sum of squares about that."""
        present, first, second = self.sums
        with np.errstate(all="ignore"):
            correction = first / np.maximum(present, 1e-300)
            return self.centre + correction, np.maximum(second - first * correction, 0.0)

    def without(
        self, X: Floats, left_out: Indices, rest: Indices, weights: Floats
    ) -> tuple[Floats, Floats]:
        """`mean_and_spread` of the rest of the rows, which are read only where digits cancel."""
        sums = self.sums - ColumnSums.about(X, left_out, weights, self.centre).sums
        mean, spread = ColumnSums(self.centre, sums, self.has_missing).mean_and_spread()
        sound = (spread >= _CANCELLED * self.sums[2]) & (sums[0] >= _CANCELLED * self.sums[0])
        if len(doubtful := np.flatnonzero(~sound)):
            exact = ColumnSums.of(read_only(X[:, doubtful]), rest, weights)
            mean[doubtful], spread[doubtful] = exact.mean_and_spread()
        return mean, spread
