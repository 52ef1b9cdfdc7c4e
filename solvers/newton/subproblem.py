"""A loss on a few working columns, and the safeguarded steps that minimise it."""

from dataclasses import dataclass

import numpy as np

from shrinklab.solvers.arrays import Floats
from shrinklab.solvers.families.family import Loss
from shrinklab.solvers.jobs import Meter
from shrinklab.solvers.optimality import AIM, worst_violation
from shrinklab.solvers.quadratic.active_set import solve_active_set
from shrinklab.solvers.quadratic.least_squares import thin_svd
from shrinklab.solvers.quadratic.moments import Gram

_MOST_STEPS = 200


@dataclass(frozen=True)
class Subproblem:
    """loss(Xβ + offset) + Σ factors[j]·(λ₁|β[j]| + λ₂β[j]²/2). An intercept is a column of X."""

    loss: Loss
    X: Floats
    offset: Floats
    factors: Floats
    x_norms: Floats
    y_norm: float

    def eta(self, coef: Floats) -> Floats:
        return self.X @ coef + self.offset

    def residual(self, coef: Floats) -> Floats:
        return self.loss.residuals(self.eta(coef)[None]).ravel()

    def violation(self, correlations: Floats, coef: Floats, l1: float, l2: float) -> float:
        """As `worst_violation`. A rounding error in η moves the residual about `y_norm` times."""
        unit = self.y_norm
        return worst_violation(
            correlations / unit, coef, l1 / unit, l2 / unit, self.factors, self.x_norms, 1.0
        )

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


def proximal_newton(
    problem: Subproblem, coef: Floats, l1: float, l2: float, meter: Meter
) -> tuple[Floats, bool]:
    """The minimum at one (λ₁, λ₂), and whether it is certified (Lee, Sun and Saunders 2014)."""
    unit, last = problem.y_norm, np.inf
    penalties = np.array([l1 / unit]), np.array([l2 / unit])
    for _ in range(_MOST_STEPS):
        correlations = problem.residual(coef) @ problem.X
        worst = problem.violation(correlations, coef, l1, l2)
        if worst <= 5 * AIM or last <= worst <= 1:
            return coef, True
        root = problem.loss.hessian_root(problem.X, problem.eta(coef))
        hessian = root.T @ root / unit
        hessian.flat[:: len(coef) + 1] += 1e-14 * problem.x_norms**2
        model = Gram(hessian, hessian @ coef + correlations / unit, 0.01)
        with meter.paused():
            target = solve_active_set(model, problem.factors, *penalties, meter, coef).coefs[0]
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
    _, values, right = thin_svd(loss.hessian_root(X / problem.x_norms, np.zeros(len(X))))
    directions = right.T / values / problem.x_norms[:, None]
    basis, moved, worst = X @ directions, 0.0, 0.0
    for _ in range(_MOST_STEPS if len(values) else 0):
        meter.check()
        residual, root = problem.residual(coef), loss.hessian_root(basis, problem.eta(coef))
        hessian = root.T @ root
        hessian.flat[:: len(values) + 1] += 1e-16 * (hessian.trace() + problem.y_norm)
        step = np.linalg.solve(hessian, residual @ basis)
        moved = float(np.abs(basis @ step).max())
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
