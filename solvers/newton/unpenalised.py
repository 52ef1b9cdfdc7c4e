"""The minimum with no penalty, by Newton's method; the shortest, where there are many."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shrinklab.solvers.arrays import Floats
from shrinklab.solvers.jobs import Meter
from shrinklab.solvers.newton.proximal import MOST_STEPS
from shrinklab.solvers.newton.subproblem import Subproblem
from shrinklab.solvers.optimality import AIM
from shrinklab.solvers.quadratic.least_squares import thin_svd
from shrinklab.solvers.working_columns import pivoted_cholesky

NewtonStep = Callable[[Floats, Floats], Floats]  # from η and the residual


@dataclass(frozen=True)
class MaximumLikelihood:
    coef: Floats
    converged: bool
    finite: bool  # if not, `coef` lies far along a direction in which the loss falls for ever
    unique: bool


def maximum_likelihood(problem: Subproblem, start: Floats, meter: Meter) -> MaximumLikelihood:
    """Near a finite minimum the steps vanish with the gradient. Where there is none the gradient
    vanishes too, but each step still moves some row's η by about 1."""
    # Directions that change the loss, found on columns of equal length so that units hide none.
    span, newton_step = (_from_hessian if problem.is_sparse else _from_rows)(problem)
    coef, columns, moved, worst = start, problem.columns, 0.0, 0.0
    for _ in range(MOST_STEPS if len(span) else 0):
        meter.check()
        residual = problem.residual(coef)
        step = newton_step(problem.eta(coef), residual)
        moved = float(np.abs(columns.fitted(step)).max())
        worst = problem.violation(columns.products(residual), coef, 0.0, 0.0)
        if worst <= AIM:
            break
        coef = problem.descend(coef, coef + step, 0.0, 0.0)
    unique = len(span) == len(coef)
    if not unique:
        basis = np.linalg.qr((span * problem.x_norms).T)[0]
        coef = basis @ (coef @ basis)
        worst = problem.violation(columns.products(problem.residual(coef)), coef, 0.0, 0.0)
    return MaximumLikelihood(coef, worst <= 1, moved < 0.01, unique)


def _solve_damped(hessian: Floats, pull: Floats, unit: float) -> Floats:
    hessian.flat[:: len(pull) + 1] += 1e-16 * (hessian.trace() + unit)
    return np.asarray(np.linalg.solve(hessian, pull), np.float64)


def _from_rows(problem: Subproblem) -> tuple[Floats, NewtonStep]:
    """In a basis of uncorrelated columns, in which the Hessian keeps its digits."""
    X, loss = problem.columns.dense(), problem.loss
    root = loss.hessian_root(X / problem.x_norms, np.zeros(len(X)), np.empty(X.shape))
    _, values, right = thin_svd(root)
    directions = right.T / values / problem.x_norms[:, None]
    basis = X @ directions

    def step(eta: Floats, residual: Floats) -> Floats:
        root = loss.hessian_root(basis, eta, np.empty(basis.shape))
        return directions @ _solve_damped(root.T @ root, residual @ basis, problem.y_norm)

    return right, step


def _from_hessian(problem: Subproblem) -> tuple[Floats, NewtonStep]:
    """On a set of independent columns, since a basis would not be sparse."""
    p, norms, columns = len(problem.factors), problem.x_norms, problem.columns
    ones = np.sqrt(problem.loss.weights)
    units = columns.weighted(ones).gram() / np.outer(norms, norms)
    upper, order = pivoted_cholesky(units, 1e-11)
    free = np.sort(order[: len(upper)])

    def step(eta: Floats, residual: Floats) -> Floats:
        hessian = problem.hessian(eta, free) / np.outer(norms[free], norms[free])
        pull, found = columns.products(residual) / norms, np.zeros(p)
        found[free] = _solve_damped(hessian, pull[free], problem.y_norm)
        return found / norms

    return upper[:, np.argsort(order)], step
