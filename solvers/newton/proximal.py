"""One point at a time, with a line search: slower than a batch, but sure to arrive."""

from functools import partial

import numpy as np

from shrinklab.solvers.arrays import Floats
from shrinklab.solvers.jobs import Meter
from shrinklab.solvers.newton.batch import GOAL, begin, judge, new_batch
from shrinklab.solvers.newton.gradients import SparseGradient
from shrinklab.solvers.newton.sparse_model import LARGEST_HESSIAN, SparseModel
from shrinklab.solvers.newton.subproblem import Subproblem
from shrinklab.solvers.quadratic.active_set import solve_active_set
from shrinklab.solvers.quadratic.dual_newton import solve_dual
from shrinklab.solvers.quadratic.moments import Gram
from shrinklab.solvers.quadratic.rows import without_factors

MOST_STEPS = 200
_QUICK_HESSIAN = 300  # features of a sparse matrix
_DENSE = 600  # features


def is_cheaper_in_rows(problem: Subproblem, coef: Floats, l2: float) -> bool:
    """Whether so many features are selected that a step is best taken in the space of rows."""
    many = max(2.5 * len(problem.loss.y), _DENSE)
    return l2 > 0 and not problem.is_sparse and bool(np.count_nonzero(coef) > many)


def proximal_newton(
    problem: Subproblem, coef: Floats, l1: float, l2: float, meter: Meter
) -> tuple[Floats, bool]:
    """The minimum at one (λ₁, λ₂), and whether it is certified (Lee, Sun and Saunders 2014)."""
    last = np.inf
    for _ in range(MOST_STEPS):
        residual = problem.residual(coef)
        correlations = problem.columns.products(residual)
        worst = problem.violation(correlations, coef, l1, l2)
        if worst <= GOAL or last <= worst <= 1:
            return coef, True
        if is_cheaper_in_rows(problem, coef, l2):
            target = _target_from_rows(problem, coef, residual, l1, l2, meter)
        else:
            point = correlations / problem.y_norm, l1 / problem.y_norm, l2 / problem.y_norm
            target = _target_from_columns(problem, coef, *point, meter)
        coef, last = problem.descend(coef, target, l1, l2), worst
    return coef, False


def _target_from_columns(
    problem: Subproblem,
    coef: Floats,
    correlations: Floats,
    l1: float,
    l2: float,
    meter: Meter,
) -> Floats:
    """Correlations and penalties are in units of `y_norm`."""
    l1s, l2s = np.array([[l1], [l2]])
    near = np.flatnonzero((coef != 0) | (np.abs(correlations) >= 0.7 * l1 * problem.factors))
    if problem.is_sparse and len(near) > _QUICK_HESSIAN:
        batch = new_batch(problem.factors, problem.x_norms)
        begin(batch, l1s, l2s, np.ones(3), np.array([coef, coef]))
        batch.correlations[:] = correlations[:, None]
        judge(batch, 1.0, 0, False)
        (sparse := SparseModel(problem, SparseGradient(problem), meter)).step(batch, 0)
        if len(near) > LARGEST_HESSIAN or not sparse.stalled:
            return batch.targets[0, :, 0].copy()
    hessian = problem.hessian(problem.eta(coef), near) / problem.y_norm
    hessian.flat[:: len(near) + 1] += 1e-14 * problem.x_norms[near] ** 2  # against underflow
    # yy only sets the rounding allowance, which is kept below the certificate's.
    model, target = Gram(hessian, hessian @ coef[near] + correlations[near], 0.01), coef.copy()
    target[near] = solve_active_set(
        model, problem.factors[near], l1s, l2s, meter, coef[near]
    ).coefs[0]
    return target


def _target_from_rows(
    problem: Subproblem, coef: Floats, residual: Floats, l1: float, l2: float, meter: Meter
) -> Floats:
    n = len(residual)
    root = problem.loss.hessian_root(np.eye(n), problem.eta(coef), np.empty((n, n))) * np.sqrt(n)
    X, start = root @ problem.columns.dense(), n * np.linalg.lstsq(root.T, residual)[0]
    l1s, l2s, roots = np.array([l1]), np.array([l2]), np.sqrt(problem.factors)
    dual = partial(solve_dual, l1s=l1s, l2s=l2s, meter=meter, l1_factors=roots, start=start)
    return without_factors(X, X @ coef + start, problem.factors, dual).ravel()
