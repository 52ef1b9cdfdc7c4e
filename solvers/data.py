"""The checked input of one call."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.arrays import Flags, Floats, Indices, Matrix, read_only
from shrinklab.solvers.families import Family, as_family
from shrinklab.solvers.inputs import (
    InputError,
    MatrixLike,
    Names,
    as_offset,
    as_stored,
    as_vector,
    column_names,
    factors_in_order,
)


@dataclass(frozen=True)
class Data:
    """Checked input, in the caller's units."""

    X: Matrix
    y: Floats  # the family's response; for squared error, less the offset
    weights: Floats
    rows: Indices  # those of positive weight
    factors: Floats  # finite, with mean 1
    allowed: Flags  # False where the penalty factor was infinite
    standardize: bool
    intercept: bool  # whether columns are centred, as they always are where no shift matters
    family: Family
    outcome: Floats  # y as it was given
    offset: Floats | None
    names: Names

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.X, np.ndarray)


def check_data(
    X: MatrixLike,
    y: ArrayLike,
    standardize: bool,
    intercept: bool,
    weights: ArrayLike | None,
    penalty_factors: ArrayLike | None,
    family: str | Family = "gaussian",
    offset: ArrayLike | None = None,
) -> Data:
    """Check everything but the cells of X, which are checked in the pass that first sums them."""
    matrix, kind = as_stored(X), as_family(family)
    n, p = matrix.shape
    if not n or not p:
        raise InputError(f"X needs at least one row and one column; it has {n} and {p}.")
    outcome, row_weights = kind.outcome(y, n), _row_weights(weights, n)
    shift = None if offset is None else as_offset(offset, n)
    rows = np.arange(n) if weights is None else np.flatnonzero(row_weights)
    response = kind.response(outcome)
    if kind.is_quadratic:
        response = response if shift is None else response - shift
        used = response if len(rows) == n else response[rows]
        empty = (intercept or standardize) and kind.is_constant(used)
    else:
        empty = kind.is_constant(outcome, row_weights)
        if empty and shift is not None and np.ptp(shift[rows]):  # equal counts, unequal rates
            ordered = rows[kind.order(outcome[rows])]
            empty = not kind.loss(outcome[ordered], row_weights[ordered]).has_minimum
    if empty:
        raise InputError(kind.nothing_to_fit)
    names = column_names(X)
    factors, allowed = _penalty_factors(factors_in_order(penalty_factors, names), p)
    return Data(
        X=read_only(matrix) if isinstance(matrix, np.ndarray) else matrix,
        y=read_only(response),
        weights=row_weights,
        rows=rows,
        factors=factors,
        allowed=allowed,
        standardize=bool(standardize),
        intercept=bool(intercept) or not kind.has_intercept,
        family=kind,
        outcome=outcome,
        offset=shift,
        names=names,
    )


def _row_weights(weights: ArrayLike | None, n: int) -> Floats:
    if weights is None:
        return np.ones(n)
    values = as_vector(weights, "weights", n, "rows")
    if not (np.isfinite(values).all() and values.min() >= 0):
        raise InputError("Every weight must be a finite number, 0 or more.")
    if not values.any():
        raise InputError("All weights are zero, so there are no rows to fit.")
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
