"""The group lasso (Yuan and Lin 2006), by block coordinate descent.

It minimises ‖y − Xβ‖²/2n + λ·Σ √size(g)·‖β[g]‖ over disjoint groups g, on X and y as they are.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.arrays import Flags, Floats, Indices, dot, subtract_multiple
from shrinklab.solvers.inputs import InputError, as_lams, as_matrix, as_vector
from shrinklab.solvers.jit import kernel
from shrinklab.solvers.optimality import AIM, TOLERANCE


@dataclass(frozen=True)
class GroupPath:
    lams: Floats  # descending
    coefs: Floats  # one row a λ
    converged: Flags  # every group meets its optimality condition to TOLERANCE·λ


@kernel
def _best_length(z: Floats, mean_squares: Floats, price: float) -> float:
    """The length t of a block's best coefficients, which solves Σ (z / (m·t + price))² = 1.

    That sum to the power −½ is concave in t, so Newton's method climbs to the root from 0.
    """
    length = 0.0
    for _ in range(100):
        total = slope = 0.0
        for k in range(len(z)):
            divisor = mean_squares[k] * length + price
            total += (z[k] / divisor) ** 2
            slope += (z[k] / divisor) ** 2 * mean_squares[k] / divisor
        if total <= 1:
            break
        step = total * (np.sqrt(total) - 1) / slope
        length += step
        if step <= 1e-15 * length:
            break
    return length


@kernel
def _descend(
    columns: Floats,
    mean_squares: Floats,
    edges: Indices,
    prices: Floats,
    coef: Floats,
    residual: Floats,
    z: Floats,
    aim: float,
    max_sweeps: int,
) -> None:
    """Minimise over each block in turn. Within a block the columns are orthogonal."""
    for _ in range(max_sweeps):
        largest = 0.0
        for block in range(len(prices)):
            first, end = edges[block], edges[block + 1]
            for k in range(first, end):
                z[k] = dot(columns[k], residual) / len(residual) + mean_squares[k] * coef[k]
            length = _best_length(z[first:end], mean_squares[first:end], prices[block])
            for k in range(first, end):
                new = z[k] * length / (mean_squares[k] * length + prices[block])
                if new != coef[k]:
                    subtract_multiple(residual, new - coef[k], columns[k])
                    largest = max(largest, abs(new - coef[k]) * np.sqrt(mean_squares[k]))
                    coef[k] = new
        if largest <= aim:
            return


def _checked(X: ArrayLike, y: ArrayLike, groups: ArrayLike) -> tuple[Floats, Floats, list[Indices]]:
    matrix = as_matrix(X)
    target = as_vector(y, "y", len(matrix), "rows")
    labels = as_vector(groups, "groups", matrix.shape[1], "columns")
    if not (matrix.size and all(np.isfinite(part).all() for part in (matrix, target, labels))):
        raise InputError("The group lasso needs data with no missing or infinite values.")
    return matrix, target, [np.flatnonzero(labels == label) for label in np.unique(labels)]


def group_lambda_max(X: ArrayLike, y: ArrayLike, groups: ArrayLike) -> float:
    """The least λ at which every coefficient is 0."""
    matrix, target, blocks = _checked(X, y, groups)
    correlations = target @ matrix / len(target)
    return max(float(np.sqrt(np.mean(correlations[block] ** 2))) for block in blocks)


def group_lasso_path(
    X: ArrayLike, y: ArrayLike, groups: ArrayLike, lams: ArrayLike, *, max_sweeps: int = 100_000
) -> GroupPath:
    """The fit at each positive λ. `groups` gives each column the number of its group."""
    matrix, target, blocks = _checked(X, y, groups)
    grid = as_lams(lams)
    if grid[-1] == 0:
        raise InputError("The group lasso needs a λ above 0; at 0 it is least squares.")
    # The penalty is blind to a rotation within a group, so each is turned to its principal axes.
    turns = [np.linalg.svd(matrix[:, block], full_matrices=False).Vh for block in blocks]
    columns = np.vstack([turn @ matrix.T[block] for turn, block in zip(turns, blocks, strict=True)])
    edges = np.cumsum([0, *map(len, turns)])
    mean_squares, weights = np.mean(columns**2, axis=1), np.sqrt([len(b) for b in blocks])
    # A step of this size in every coefficient moves no correlation by more than 1.
    unit_step = 1 / (len(columns) * np.sqrt(mean_squares.max()) or 1.0)

    turned, z = np.zeros(len(columns)), np.empty(len(columns))
    rows = np.empty((len(grid), len(columns)))
    for row, lam in zip(rows, grid, strict=True):
        residual, aim = target - turned @ columns, AIM * TOLERANCE * lam * unit_step
        _descend(columns, mean_squares, edges, lam * weights, turned, residual, z, aim, max_sweeps)
        row[:] = turned
    coefs = np.empty((len(grid), matrix.shape[1]))
    for block, turn, part in zip(blocks, turns, np.split(rows, edges[1:-1], axis=1), strict=True):
        coefs[:, block] = part @ turn
    violations = _worst_violations(matrix, target, blocks, grid, coefs)
    return GroupPath(grid, coefs, violations <= TOLERANCE * grid)


def _worst_violations(
    X: Floats, y: Floats, blocks: list[Indices], lams: Floats, coefs: Floats
) -> Floats:
    """A kept group's correlations point along its coefficients and are as long as its price;
    those of a dropped group are no longer than that."""
    correlations = (y - coefs @ X.T) @ X / len(y)
    worst = np.zeros(len(lams))
    for block in blocks:
        price, length = lams * np.sqrt(len(block)), np.linalg.norm(coefs[:, block], axis=1)
        wanted = coefs[:, block] * (price / np.where(length > 0, length, 1.0))[:, None]
        miss = np.linalg.norm(correlations[:, block] - wanted, axis=1)
        worst = np.maximum(worst, miss - price * (length == 0))
    return worst
