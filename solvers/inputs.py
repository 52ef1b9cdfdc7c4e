"""Checks what callers pass in, so that no kernel has to."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.arrays import Flags, Floats, Indices, read_only

SMALLEST_SPREAD = 1e-140  # any less, and squares would underflow


class InputError(ValueError):
    """Input that cannot be fitted. The message is one plain line, fit to show to a user."""


@dataclass(frozen=True)
class Data:
    """Checked input, in the caller's units."""

    X: Floats
    y: Floats
    weights: Floats
    rows: Indices  # those of positive weight
    factors: Floats  # finite, with mean 1
    allowed: Flags  # False where the penalty factor was infinite
    standardize: bool
    intercept: bool


def as_floats(values: ArrayLike, name: str) -> Floats:
    try:
        array = np.asarray(values)
        if array.dtype.kind in "biufO":
            return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{name} must hold real numbers only.")


def as_matrix(X: ArrayLike) -> Floats:
    matrix = as_floats(X, "X")
    if matrix.ndim != 2:
        raise InputError(f"X must be a table of rows and columns; its shape is {matrix.shape}.")
    return matrix


def as_vector(values: ArrayLike, name: str, length: int, unit: str) -> Floats:
    vector = as_floats(values, name)
    if vector.shape not in ((length,), (length, 1)):
        raise InputError(
            f"{name} must have one value for each of the {length} {unit} of X; "
            f"its shape is {vector.shape}."
        )
    return vector.reshape(length)


def as_penalty(value: float, name: str) -> float:
    number = as_floats(value, name)
    if number.ndim or not 0 <= float(number) < math.inf:
        raise InputError(f"{name} must be one finite number, 0 or more.")
    return float(number)


def as_ratio(l1_ratio: float) -> float:
    number = as_floats(l1_ratio, "l1_ratio")
    if number.ndim or not 0 <= float(number) <= 1:
        raise InputError("l1_ratio must be one number from 0 to 1.")
    return float(number)


def as_lams(lams: ArrayLike) -> Floats:
    """The given values of λ, in descending order."""
    grid = np.atleast_1d(as_floats(lams, "lams"))
    if grid.ndim != 1 or not grid.size:
        raise InputError("lams must be a list of at least one λ.")
    grid = np.sort(grid)[::-1].copy()
    if not (grid[-1] >= 0 and grid[0] < math.inf):
        raise InputError("Every λ must be a finite number, 0 or more.")
    return grid


def check_data(
    X: ArrayLike,
    y: ArrayLike,
    standardize: bool,
    intercept: bool,
    weights: ArrayLike | None,
    penalty_factors: ArrayLike | None,
) -> Data:
    """Check everything but the cells of X, which are checked in the pass that first sums them."""
    matrix = as_matrix(X)
    n, p = matrix.shape
    if not n or not p:
        raise InputError(f"X needs at least one row and one column; it has {n} and {p}.")
    target = as_vector(y, "y", n, "rows")
    if not np.isfinite(target).all():
        raise InputError("y has missing or infinite values; leave those rows out.")
    row_weights = _row_weights(weights, n)
    rows = np.arange(n) if weights is None else np.flatnonzero(row_weights)
    used = target if len(rows) == n else target[rows]
    low, high = float(used.min()), float(used.max())
    if (intercept or standardize) and high - low <= max(1e-15 * abs(high), SMALLEST_SPREAD):
        raise InputError("y is constant, so there is nothing to predict.")
    factors, allowed = _penalty_factors(penalty_factors, p)
    return Data(
        read_only(matrix),
        read_only(target),
        row_weights,
        rows,
        factors,
        allowed,
        bool(standardize),
        bool(intercept),
    )


def _row_weights(weights: ArrayLike | None, n: int) -> Floats:
    if weights is None:
        return np.ones(n)
    values = as_vector(weights, "weights", n, "rows")
    if not (np.isfinite(values).all() and values.min() >= 0):
        raise InputError("Every weight must be a finite number, 0 or more.")
    if not values.any():
        raise InputError("All weights are 0, so there are no rows to fit.")
    return values.copy()


def _penalty_factors(penalty_factors: ArrayLike | None, p: int) -> tuple[Floats, Flags]:
    """As in glmnet: an infinite factor bars its column and counts as 1; the mean becomes 1."""
    if penalty_factors is None:
        return np.ones(p), np.ones(p, np.bool_)
    values = as_vector(penalty_factors, "penalty_factors", p, "columns")
    if not (values >= 0).all():
        raise InputError("Every penalty factor must be 0 or more.")
    if not values.any():
        raise InputError("All penalty factors are 0; for least squares, set λ to 0.")
    allowed = np.isfinite(values)
    values = np.where(allowed, values, 1.0)
    return values / values.mean(), allowed
