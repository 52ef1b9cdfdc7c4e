"""Statistics and shifts of sparse columns. A cell that is not stored is 0; NaN is missing."""

import numpy as np
from scipy.sparse import csr_array

from shrinklab.solvers.arrays import Floats, Indices, Sparse


def sparse_mean_and_variance(X: Sparse, rows: Indices, weights: Floats) -> tuple[Floats, Floats]:
    """Of each column once its missing cells hold the mean."""
    block, total = X[rows], weights[rows].sum()
    cell_weights, missing = np.repeat(weights[rows], np.diff(block.indptr)), np.isnan(block.data)

    def sums(cells: Floats | None) -> Floats:
        return np.bincount(block.indices, cells, X.shape[1]).astype(np.float64)

    # By count, since a rounding error here would be multiplied by a full column's mean.
    of_zeros = np.where(sums(None) == len(rows), 0.0, total - sums(cell_weights))
    cell_weights[missing], values = 0.0, np.where(missing, 0.0, block.data)
    present = np.maximum(of_zeros + sums(cell_weights), 1e-300)
    with np.errstate(all="ignore"):
        mean = sums(cell_weights * values) / present
        deviations = values - mean[block.indices]
        excess = sums(cell_weights * deviations) - of_zeros * mean
        spread = sums(cell_weights * deviations**2) + of_zeros * mean**2 - excess**2 / present
        return mean + excess / present, np.maximum(spread / total, 0.0)


def needed_shift(mean: Floats, deviation: Floats) -> Floats:
    """The means that are too large to take off later. Their columns are over half full anyway."""
    return np.where(np.abs(mean) > deviation, mean, 0.0)


def shifted(X: Sparse, rows: Indices, fill: Floats, shift: Floats) -> Sparse:
    """These rows less `shift`, with `fill` in their missing cells."""
    block, moved, n = X[rows], np.flatnonzero(shift), len(rows)
    missing = np.isnan(block.data)
    block.data[missing] = fill[block.indices[missing]]
    if not len(moved):
        return block
    cells = np.tile(shift[moved], n), np.tile(moved, n), np.arange(n + 1) * len(moved)
    return block - csr_array(cells, shape=block.shape)


def scaled(X: Sparse, by_row: Floats, by_column: Floats) -> Sparse:
    values = X.data * by_column[X.indices] * np.repeat(by_row, np.diff(X.indptr))
    return csr_array((values, X.indices, X.indptr), shape=X.shape)
