"""Checks what callers pass in, so that no kernel has to."""

import math
from collections import Counter
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, issparse, sparray, spmatrix

from shrinklab.solvers.arrays import Floats, Matrix

Names = tuple[object, ...] | None  # of the columns, if X was a data frame

SMALLEST_SPREAD = 1e-140  # any less, and squares would underflow
_FEWEST_SPARSE_CELLS, _FULLEST = 100_000, 0.15

MatrixLike = ArrayLike | sparray | spmatrix


class InputError(ValueError):
    """Input that cannot be fitted. The message is one plain line, fit to show to a user."""


class NoFiniteAnswer(InputError):
    """The loss keeps falling as some coefficients grow without bound."""


def as_floats(values: ArrayLike, name: str) -> Floats:
    try:
        array = np.asarray(values)
        if array.dtype.kind in "biufO":
            return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{name} must hold real numbers only.")


def as_stored(X: MatrixLike) -> Matrix:
    """A sparse matrix stays so, unless it is small or so full that the dense routes are quicker."""
    if not issparse(X) or X.ndim != 2:
        return as_matrix(X)
    cells = math.prod(X.shape)
    if cells < _FEWEST_SPARSE_CELLS or X.nnz > _FULLEST * cells:
        return as_matrix(X)
    rows = csr_array(X)
    matrix = csr_array((as_floats(rows.data, "X"), rows.indices, rows.indptr), shape=rows.shape)
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return matrix


def as_matrix(X: MatrixLike) -> Floats:
    X = X.toarray() if issparse(X) else X
    try:
        matrix = as_floats(cast(ArrayLike, X), "X")
    except InputError:
        if not hasattr(X, "columns"):
            raise
        matrix = _column_by_column(X)
    if matrix.ndim != 2:
        raise InputError(f"X must be a table of rows and columns; its shape is {matrix.shape}.")
    return matrix


def _column_by_column(frame: Any) -> Floats:
    """A column with its own kind of missing value converts alone, and one that cannot is named."""
    return np.column_stack(
        [as_floats(frame[name], f"Column {name!r} of X") for name in frame.columns]
    )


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


def as_offset(offset: ArrayLike, n: int) -> Floats:
    values = as_vector(offset, "offset", n, "rows")
    if not np.isfinite(values).all():
        row = int(np.argmin(np.isfinite(values)))
        cause = ", as an exposure of 0 gives" if values[row] == -np.inf else ""
        raise InputError(f"offset[{row}] is {values[row]}{cause}; leave that row out.")
    return values


def column_names(X: object) -> Names:
    """A data frame's column names."""
    return tuple(X.columns) if hasattr(X, "columns") else None


def _matched(values: Any, given: Names, names: Names, lacks: str) -> Any:
    if names is None or given is None or given == names:
        return values
    counts, fitted = Counter(given), Counter(names)
    for name in names:
        if not counts[name]:
            raise InputError(f"{lacks} {name!r}, which the fit needs.")
        if counts[name] > 1 or fitted[name] > 1:
            raise InputError(f"Two columns are named {name!r}, so they cannot be matched by name.")
    return values[list(names)]


def columns_in_order(X: Any, names: Names) -> Any:
    """The columns of a data frame that have these names. An array is taken as it is."""
    return _matched(X, column_names(X), names, "X has no column")


def factors_in_order(factors: Any, names: Names) -> Any:
    """The entries of a Series that have these names. Unlabelled ones are taken as they are."""
    given = tuple(factors.index) if hasattr(factors, "to_frame") else ()
    if given == tuple(range(len(given))):
        return factors
    return _matched(factors, given, names, "penalty_factors has no entry")


def column_label(names: Names, index: int) -> str:
    return f"Column {index if names is None else repr(names[index])} of X"
