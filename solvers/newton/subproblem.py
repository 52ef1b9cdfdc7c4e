"""A loss on a few working columns, and the safeguarded steps that minimise it."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from shrinklab.solvers.arrays import Floats, cached_blocks
from shrinklab.solvers.columns import Columns
from shrinklab.solvers.families.family import Loss
from shrinklab.solvers.jobs import Meter
from shrinklab.solvers.optimality import AIM, worst_violation
from shrinklab.solvers.quadratic.active_set import solve_active_set
from shrinklab.solvers.quadratic.dual_newton import solve_dual
from shrinklab.solvers.quadratic.least_squares import thin_svd
from shrinklab.solvers.quadratic.moments import Gram
from shrinklab.solvers.quadratic.rows import without_factors

GOAL = 0.8  # share of the allowance at which to stop, so that a recheck agrees
_MOST_STEPS = 200
_SINGLE_CELLS = 30_000
_DENSE = 600  # features


@dataclass(frozen=True)
class Subproblem:
    """loss(Xβ + offset) + Σ factors[j]·(λ₁|β[j]| + λ₂β[j]²/2). An intercept is a column of X."""

    loss: Loss
    columns: Columns
    offset: Floats | None
    factors: Floats
    x_norms: Floats
    y_norm: float

    @property
    def X(self) -> Floats:
        return self.columns.values.T

    def eta(self, coef: Floats) -> Floats:
        """Of one vector of coefficients, or of each row of several."""
        eta = coef @ self.X.T
        if self.offset is not None:
            eta += self.offset
        return eta

    def residual(self, coef: Floats) -> Floats:
        return self.loss.residuals(self.eta(coef)[None]).ravel()

    @property
    def gains_from_single_precision(self) -> bool:
        """Whether the products outweigh the conversions, and the columns are within its range."""
        in_range = self.x_norms.min() > 1e-10 and max(self.x_norms.max(), self.y_norm) < 1e10
        return bool(self.X.shape[1] >= 32 and self.X.size >= _SINGLE_CELLS and in_range)

    @cached_property
    def _single(self) -> Columns:
        return Columns.holding(self.columns.values, np.float32)

    def residuals(self, coefs: Floats, rough: bool = False) -> Columns:
        """At each row of `coefs`; if `rough`, in single precision."""
        residuals = (self._single if rough else self.columns).combined(coefs)
        for block in cached_blocks(residuals.values):
            etas = block.astype(np.float64, copy=False)
            if self.offset is not None:
                etas += self.offset
            block[:] = self.loss.residuals(etas)
        return residuals

    def correlations(self, coefs: Floats, rough: bool = False) -> Floats:
        """Minus the gradient, on the terms of `residuals`."""
        return (self._single if rough else self.columns).dots(self.residuals(coefs, rough))

    def violation(self, correlations: Floats, coef: Floats, l1: float, l2: float) -> float:
        """As `worst_violation`. A rounding error in η moves the residual about `y_norm` times."""
        unit = self.y_norm
        return worst_violation(
            correlations / unit, coef, l1 / unit, l2 / unit, self.factors, self.x_norms, 1.0
        )

    def quadratic_model(self, coef: Floats, rough: bool = False) -> Gram:
        """The loss to second order about `coef`, in units of `y_norm`."""
        columns = self._single if rough else self.columns
        values = columns.values
        root = Columns.empty(len(coef), len(self.X), values.dtype)
        eta = coef.astype(values.dtype) @ values
        eta = np.add(eta, 0.0 if self.offset is None else self.offset, dtype=np.float64)
        self.loss.hessian_root(values, eta, root.values)
        hessian = root.dots(root)
        # Unlike BLAS, `dots` gives equal columns equal sums, so a duplicate has no cause to enter.
        correlations = columns.dots(Columns.holding(self.loss.residuals(eta[None]), values.dtype))[
            0
        ]
        hessian *= 1 / self.y_norm
        hessian.flat[:: len(coef) + 1] += 1e-14 * self.x_norms**2  # weights may have underflowed
        # yy only sets the rounding allowance, which is kept below the certificate's.
        return Gram(hessian, hessian @ coef + correlations / self.y_norm, 0.01)

    def is_dense(self, coef: Floats, l2: float) -> bool:
        """Whether so many features are selected that a step is cheaper in the space of rows."""
        return l2 > 0 and bool(np.count_nonzero(coef) > max(2.5 * len(self.X), _DENSE))

    def objective(self, coef: Floats, l1: float, l2: float) -> float:
        penalty = self.factors @ (l1 * np.abs(coef) + l2 / 2 * coef**2)
        return float(self.loss.deviances(self.eta(coef)[None])[0] / 2 + penalty)

    def descend(self, coef: Floats, target: Floats, l1: float, l2: float) -> Floats:
        """Move towards `target`, halving the step until the objective does not rise."""
        here, step = self.objective(coef, l1, l2), target - coef
        rounding = 1e-14 * (abs(here) + self.y_norm * (1 + np.abs(coef) @ self.x_norms))
        for _ in range(100):
            if self.objective(target, l1, l2) <= here + rounding:
                return target
            step = step / 2
            target = coef + step
        return coef


def _target_from_gram(
    problem: Subproblem, coef: Floats, residual: Floats, l1: float, l2: float, meter: Meter
) -> Floats:
    model = problem.quadratic_model(coef)
    l1s, l2s = np.array([[l1], [l2]]) / problem.y_norm
    return solve_active_set(model, problem.factors, l1s, l2s, meter, coef).coefs.ravel()


def _target_from_rows(
    problem: Subproblem, coef: Floats, residual: Floats, l1: float, l2: float, meter: Meter
) -> Floats:
    n = len(residual)
    root = problem.loss.hessian_root(np.eye(n), problem.eta(coef), np.empty((n, n))).T * np.sqrt(n)
    X, start = root @ problem.X, n * np.linalg.lstsq(root.T, residual)[0]
    l1s, l2s, roots = np.array([l1]), np.array([l2]), np.sqrt(problem.factors)
    dual = partial(solve_dual, l1s=l1s, l2s=l2s, meter=meter, l1_factors=roots, start=start)
    return without_factors(X, X @ coef + start, problem.factors, dual).ravel()


def proximal_newton(
    problem: Subproblem, coef: Floats, l1: float, l2: float, meter: Meter
) -> tuple[Floats, bool]:
    """The minimum at one (λ₁, λ₂), and whether it is certified (Lee, Sun and Saunders 2014)."""
    last = np.inf
    for _ in range(_MOST_STEPS):
        residual = problem.residual(coef)
        worst = problem.violation(residual @ problem.X, coef, l1, l2)
        if worst <= GOAL or last <= worst <= 1:
            return coef, True
        target_of = _target_from_rows if problem.is_dense(coef, l2) else _target_from_gram
        target = target_of(problem, coef, residual, l1, l2, meter)
        coef, last = problem.descend(coef, target, l1, l2), worst
    return coef, False


@dataclass(frozen=True)
class MaximumLikelihood:
    coef: Floats
    converged: bool
    finite: bool  # if not, `coef` lies far along a direction in which the loss falls for ever
    unique: bool


def maximum_likelihood(problem: Subproblem, start: Floats, meter: Meter) -> MaximumLikelihood:
    """The minimum with no penalty, by Newton's method; the shortest, where there are many.

    Near a finite minimum the steps vanish with the gradient. Where there is none the gradient
    vanishes too, but each step still moves some row's η by about 1.
    """
    X, loss, coef = problem.X, problem.loss, start
    # Directions that change the loss, found on columns of equal length so that units hide none.
    root = loss.hessian_root(X.T / problem.x_norms[:, None], np.zeros(len(X)), np.empty(X.T.shape))
    _, values, right = thin_svd(root.T)
    directions = right.T / values / problem.x_norms[:, None]
    basis, moved, worst = directions.T @ X.T, 0.0, 0.0
    for _ in range(_MOST_STEPS if len(values) else 0):
        meter.check()
        residual = problem.residual(coef)
        root = loss.hessian_root(basis, problem.eta(coef), np.empty(basis.shape))
        hessian = root @ root.T
        hessian.flat[:: len(values) + 1] += 1e-16 * (hessian.trace() + problem.y_norm)
        step = np.linalg.solve(hessian, basis @ residual)
        moved = float(np.abs(step @ basis).max())
        worst = problem.violation(residual @ X, coef, 0.0, 0.0)
        if worst <= AIM:
            break
        coef = problem.descend(coef, coef + directions @ step, 0.0, 0.0)
    unique = len(values) == len(coef)
    if not unique:
        span = np.linalg.qr((right * problem.x_norms).T)[0]
        coef = span @ (coef @ span)
        worst = problem.violation(problem.residual(coef) @ X, coef, 0.0, 0.0)
    return MaximumLikelihood(coef, worst <= 1, moved < 0.01, unique)
