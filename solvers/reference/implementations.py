"""Cyclic coordinate descent, written several ways. All make the same updates in the same order.

Each starts from 0, and stops once a sweep moves no coefficient by `tolerance`, or after `sweeps`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shrinklab.solvers.arrays import Floats, subtract_multiple
from shrinklab.solvers.jit import kernel
from shrinklab.solvers.optimality import coordinate_update


def recomputing(
    X: Floats, y: Floats, l1: float, l2: float, tolerance: float, sweeps: int
) -> Floats:
    """The formula as it is printed: a whole product Xβ for each update, O(np²) a sweep."""
    coef, mean_squares = np.zeros(X.shape[1]), np.mean(X**2, axis=0)
    for _ in range(sweeps):
        before = coef.copy()
        for j, column in enumerate(X.T):
            coef[j] = 0.0
            z = float(column @ (y - X @ coef)) / len(y)
            coef[j] = coordinate_update(z, mean_squares[j], l1, l2)
        if np.abs(coef - before).max() < tolerance:
            break
    return coef


def updating(X: Floats, y: Floats, l1: float, l2: float, tolerance: float, sweeps: int) -> Floats:
    """Keep the residual, and correct it after each update: O(np) a sweep, in X's own layout."""
    coef, mean_squares, residual = np.zeros(X.shape[1]), np.mean(X**2, axis=0), y.copy()
    for _ in range(sweeps):
        largest = 0.0
        for j, column in enumerate(X.T):
            old = coef[j]
            z = column @ residual / len(y) + mean_squares[j] * old
            coef[j] = new = coordinate_update(z, mean_squares[j], l1, l2)
            if new != old:
                residual -= (new - old) * column
                largest = max(largest, abs(new - old))
        if largest < tolerance:
            break
    return coef


@kernel
def _mean_product(left: NDArray[Any], right: NDArray[Any]) -> Any:
    """Summed in the arrays' own precision; `arrays.dot` always sums in double."""
    total = left[0] * right[0]
    rest_left, rest_right = left[1:], right[1:]
    for i in range(len(rest_left)):
        total += rest_left[i] * rest_right[i]
    return total / len(left)


@kernel
def compiled(
    columns: NDArray[Any], y: NDArray[Any], l1: float, l2: float, tolerance: float, sweeps: int
) -> NDArray[Any]:
    """`updating` as machine code, in the arrays' precision. `columns` has one row a feature."""
    coef, mean_squares, residual = np.zeros(len(columns), y.dtype), np.empty(len(columns)), y.copy()
    for j in range(len(coef)):
        mean_squares[j] = _mean_product(columns[j], columns[j])
    for _ in range(sweeps):
        largest = 0.0
        for j in range(len(coef)):
            old = coef[j]
            z = _mean_product(columns[j], residual) + mean_squares[j] * old
            coef[j] = coordinate_update(z, mean_squares[j], l1, l2)
            if coef[j] != old:
                subtract_multiple(residual, coef[j] - old, columns[j])
                largest = max(largest, abs(coef[j] - old))
        if largest < tolerance:
            break
    return coef
