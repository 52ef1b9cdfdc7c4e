"""Minus the gradient at all points of a batch, in double precision or, if `rough`, in single."""

from typing import NamedTuple, Protocol, cast

import numpy as np

from shrinklab.solvers.arrays import Array, Floats, Sparse, add_to_columns, aligned_matrix
from shrinklab.solvers.families.family import Terms
from shrinklab.solvers.jit import inner_kernel, kernel_method, lean_kernel
from shrinklab.solvers.lanes import LANES, filled, in_any, load, store, where
from shrinklab.solvers.newton.subproblem import Subproblem
from shrinklab.solvers.products import CACHED_BYTES, add_terms, multiply, multiply_dense


class Gradient(Protocol):
    def correlate(self, coefs: Floats, rough: bool, out: Floats) -> None: ...


@inner_kernel
def _correlate(gradient: "DenseGradient", X: Array, coefs: Array, etas: Array, out: Floats) -> None:
    """As many rows at a time as `etas` has, so that the second product finds them in the cache."""
    loss, offset, count = gradient.loss, gradient.offset, 0
    for j in range(len(coefs)):
        gradient.selected[count] = j
        count += in_any(where(load(coefs, j) == 0, 0, filled(coefs, 1)) > 0)
    for first in range(0, len(X), len(etas)):
        rows = X[first : first + len(etas)]
        some = etas[: len(rows)]
        add_terms(rows, coefs, gradient.selected[:count], False, False, some)
        add_to_columns(offset[first : first + len(etas)], 1.0, some, some)
        loss.residuals(first, some)
        multiply_dense(rows.T, some, first > 0, False, out)


class DenseGradient(NamedTuple):
    loss: Terms
    offset: Floats  # empty if there is none
    X: Floats
    etas: Floats
    single_X: Array
    single_etas: Array
    single_coefs: Array
    selected: Array  # room for the features whose coefficients are not all 0

    @kernel_method
    def correlate(self, coefs: Floats, rough: bool, out: Floats) -> None:
        if rough:
            for j in range(len(coefs)):
                store(self.single_coefs, j, load(coefs, j))
            _correlate(self, self.single_X, self.single_coefs, self.single_etas, out)
        else:
            _correlate(self, self.X, coefs, self.etas, out)


def dense_gradient(problem: Subproblem) -> DenseGradient:
    X, p = problem.stored, len(problem.factors)
    assert isinstance(X, np.ndarray)
    rows = max(32, min(192, CACHED_BYTES // X[0].nbytes // 8 * 8))
    rows = rows if problem.loss.has_diagonal_hessian else len(X)
    room, offset = aligned_matrix(rows + p, LANES, np.float32), problem.offset
    return DenseGradient(
        problem.loss.terms(LANES),
        np.empty(0) if offset is None else offset,
        X,
        aligned_matrix(rows, LANES),
        problem.single if problem.suits_single_precision else room,
        room[:rows],
        room[rows:],
        np.empty(p, np.uintp),
    )


@lean_kernel
def _centre(centres: Floats, correlations: Floats) -> None:
    total = load(correlations, len(centres) - 1)
    for j in range(len(centres)):
        store(correlations, j, load(correlations, j) - centres[j] * total)


class SparseGradient:
    def __init__(self, problem: Subproblem) -> None:
        self._problem, self._loss = problem, problem.loss.terms(LANES)
        self.matrix = cast(Sparse, problem.stored)
        self._transposed = self.matrix.T
        rows = sum(problem.stored.shape)
        self._room = [aligned_matrix(rows, LANES, dtype) for dtype in (np.float64, np.float32)]

    def etas(self, coefs: Floats, rough: bool) -> Array:
        """Until the next call."""
        problem, room = self._problem, self._room[rough]
        shifted, etas = room[: len(coefs)], room[len(coefs) :]
        shifted[:] = coefs
        if problem.has_intercept:  # or else there are no centres, or the loss ignores a shift
            shifted[-1] = coefs[-1] - problem.columns.centres @ coefs
        multiply(problem.stored, shifted, etas)
        if problem.offset is not None:
            add_to_columns(problem.offset, 1.0, etas, etas)
        return etas

    def correlate(self, coefs: Floats, rough: bool, out: Floats) -> None:
        self._loss.residuals(0, residuals := self.etas(coefs, rough))
        multiply(self._transposed, residuals, out)
        if self._problem.has_intercept:
            _centre(self._problem.columns.centres, out)
