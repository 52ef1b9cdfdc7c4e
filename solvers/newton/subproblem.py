"""A loss on some working columns, dense or sparse: its value, gradient and Hessian."""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
from scipy.sparse import csr_array, hstack

from shrinklab.solvers.arrays import (
    Array,
    Floats,
    Indices,
    Matrix,
    Sparse,
    aligned_matrix,
    in_lanes,
)
from shrinklab.solvers.families.family import Loss
from shrinklab.solvers.optimality import magnitude, worst_violation
from shrinklab.solvers.products import (
    cross_products,
    holding,
    padded,
    weighted_cross_products,
)
from shrinklab.solvers.scaling import Sample
from shrinklab.solvers.working_columns import WorkingColumns

_LARGEST_WRITTEN_OUT = 2**23  # cells of a sparse matrix


@dataclass(frozen=True)
class Subproblem:
    """loss(Xβ + offset) + Σ factors[j]·(λ₁|β[j]| + λ₂β[j]²/2). An intercept is the last column.

    X is `stored` less `centres`, which only a sparse matrix has. A dense one is `padded`.
    `y_norm` is the size of the outcome, which sets the rounding error of a residual.
    """

    loss: Loss
    stored: Matrix
    centres: Floats | None
    has_intercept: bool
    offset: Floats | None
    factors: Floats
    x_norms: Floats
    y_norm: float

    @property
    def is_sparse(self) -> bool:
        return self.centres is not None

    @cached_property
    def columns(self) -> WorkingColumns:
        ones, p = np.ones(len(self.loss.y)), len(self.factors)
        if self.centres is None:
            return WorkingColumns(self.stored[:, :p], ones, np.zeros(p))
        return WorkingColumns(self.stored, ones, self.centres)

    def eta(self, coefs: Floats) -> Floats:
        """Of one vector of coefficients; or a column for each row of several."""
        etas = self.columns.fitted(coefs)
        if self.offset is not None:
            etas += self.offset
        return etas.T

    def residual(self, coef: Floats) -> Floats:
        return self.loss.residuals(self.eta(coef))

    def residuals(self, coefs: Floats) -> Floats:
        """A column for each row of `coefs`."""
        groups = [self.loss.residuals(etas).copy() for etas in in_lanes(self.eta(coefs))]
        return np.hstack(groups)[:, : len(coefs)]

    def violation(self, correlations: Floats, coef: Floats, l1: float, l2: float) -> float:
        """As `worst_violation`. A rounding error in η moves the residual about `y_norm` times."""
        unit = self.y_norm
        point = correlations / unit, coef, l1 / unit, l2 / unit
        return float(worst_violation(*point, self.factors, self.x_norms, 1.0))

    def descend(self, coef: Floats, target: Floats, l1: float, l2: float) -> Floats:
        """Move towards `target`, halving the step until the objective does not rise."""

        def objective(coef: Floats) -> float:
            penalty = self.factors @ (l1 * np.abs(coef) + l2 / 2 * coef**2)
            return float(self.loss.deviances(self.eta(coef)) / 2 + penalty)

        here, step = objective(coef), target - coef
        rounding = 1e-14 * (abs(here) + self.y_norm * magnitude(coef, self.x_norms, 1.0))
        for _ in range(100):
            if objective(target) <= here + rounding:
                return target
            step = step / 2
            target = coef + step
        return coef

    @cached_property
    def suits_single_precision(self) -> bool:
        """Whether the columns and the outcome are well within its range."""
        return bool(self.x_norms.min() > 1e-4 and 1e-4 < self.y_norm < 1e6 > self.x_norms.max())

    @cached_property
    def single(self) -> Array:
        """A dense matrix in single precision."""
        single = padded(len(self.loss.y), len(self.factors), np.float32)
        single[:] = self.stored
        return single

    def rough_eta(self, coef: Floats) -> Floats:
        eta = (self.single[:, : len(coef)] @ coef.astype(np.float32)).astype(np.float64)
        return eta if self.offset is None else eta + self.offset

    def write_hessian(self, eta: Floats, rough: bool, out: Floats) -> None:
        """To a square of the `padded` width; if `rough`, summed in single precision."""
        if self.is_sparse:
            p = len(self.factors)
            out[:p, :p], out[p:], out[:, p:] = self.hessian(eta, np.arange(p)), 0.0, 0.0
            return
        X = self.single if rough else cast(Floats, self.stored)
        if self.loss.has_diagonal_hessian:
            weighted_cross_products(X, np.sqrt(self.loss.curvatures(eta)), out)
        else:
            root = padded(len(X), len(self.factors), X.dtype)
            cross_products(self.loss.hessian_root(X, eta, root), out)

    def hessian(self, eta: Floats, features: Indices) -> Floats:
        """A large sparse matrix takes the loss's `curvatures` for all of its Hessian in η."""
        columns, loss = self.columns.take(features), self.loss
        is_large = len(eta) * len(features) > _LARGEST_WRITTEN_OUT
        if self.is_sparse and (loss.has_diagonal_hessian or is_large):
            return columns.weighted(np.sqrt(loss.curvatures(eta))).gram()
        X, p = holding(columns.dense()), len(features)
        return cross_products(loss.hessian_root(X, eta, aligned_matrix(*X.shape)))[:p, :p].copy()


def working_matrix(
    sample: Sample, rows: Indices, features: Indices, intercept: bool
) -> tuple[Matrix, Floats | None, bool]:
    """A subproblem's first three fields, for these rows and ascending features."""
    ones, p = np.ones(len(rows)), len(features)
    if not sample.data.is_sparse:
        X = padded(len(rows), p + intercept)
        sample.transform(rows, ones, features, out=X)
        X[:, p : p + intercept] = 1.0
        return X, None, intercept
    columns = sample.working(rows, ones, features)
    if not intercept:
        return columns.stored, columns.centres, intercept
    stored = hstack((cast(Sparse, columns.stored), csr_array(ones[:, None])), "csr")
    return stored, np.append(columns.centres, 0.0), intercept
