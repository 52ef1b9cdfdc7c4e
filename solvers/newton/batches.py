"""Solves the batches of one subproblem: which model they use, and when it is made anew."""

import numpy as np

from shrinklab.solvers.arrays import Flags, Floats
from shrinklab.solvers.jit import lean_kernel
from shrinklab.solvers.jobs import Meter
from shrinklab.solvers.newton.batch import GOAL, VIOLATION, begin, iterate, new_batch
from shrinklab.solvers.newton.elimination import Elimination, new_elimination
from shrinklab.solvers.newton.gradients import Gradient, SparseGradient, dense_gradient
from shrinklab.solvers.newton.sparse_model import LARGEST_HESSIAN, SparseModel
from shrinklab.solvers.newton.subproblem import Subproblem
from shrinklab.solvers.newton.sweep import restart


class BatchSolver:
    def __init__(self, problem: Subproblem, meter: Meter) -> None:
        self._problem, self._meter = problem, meter
        self._batch = new_batch(problem.factors, problem.x_norms)
        self._gradient: Gradient
        self._sparse: SparseModel | None = None
        if problem.is_sparse:
            self._gradient = gradient = SparseGradient(problem)
            self._sparse = SparseModel(problem, gradient, meter)
        else:
            self._gradient = dense_gradient(problem)
        self._elimination: Elimination | None = None
        self._curvatures: Floats | None = None  # at which its Hessian was taken,
        self._l2 = 0.0  # and the penalty there
        # The wider a Hessian, the more gradients it costs, and so the longer it is worth keeping.
        self._most_drift = min(0.4, 0.05 + len(problem.factors) / 3000)

    def solve(
        self, l1s: Floats, l2s: Floats, lams: Floats, before: Floats, rough: bool
    ) -> tuple[Floats, Flags]:
        """The coefficients at each point, and whether they are certified. See `begin`."""
        problem, batch, count, sparse = self._problem, self._batch, len(l1s), self._sparse
        begin(batch, l1s / problem.y_norm, l2s / problem.y_norm, lams, before)
        rough = rough and problem.suits_single_precision
        if model := sparse or self._with_hessian(count // 2, l2s[count // 2], rough):
            run = iterate.py_func if problem.is_sparse else iterate  # type: ignore[attr-defined]
            run(
                batch,
                self._gradient,
                model,
                problem.y_norm,
                rough,
                not sparse,
                self._meter.counters,
            )
            self._meter.check()
        certified = batch.points[VIOLATION, :count] <= GOAL
        if np.count_nonzero(certified) < count:
            self._curvatures = None
        if sparse and sparse.stalled and len(problem.factors) <= LARGEST_HESSIAN:
            self._sparse = None
        return batch.coefs[:, :count].T, certified

    def _with_hessian(self, middle: int, l2: float, rough: bool) -> Elimination | None:
        """At the batch's middle point, or near enough; None if it is not finite there."""
        problem, rough = self._problem, rough and not self._problem.is_sparse
        model = self._elimination = self._elimination or new_elimination(len(problem.factors))
        coef = self._batch.coefs[:, middle].copy()
        eta = problem.rough_eta(coef) if rough else problem.eta(coef)
        old, new = self._curvatures, problem.loss.curvatures(eta)
        if old is not None and _drift(old, new, self._l2, l2) < self._most_drift:
            return model
        self._curvatures, self._l2 = new, l2
        problem.write_hessian(eta, rough, model.swept.matrix)
        error = 1e-6 if rough else 1e-13
        return model if restart(model.swept, 1 / problem.y_norm, error, problem.x_norms) else None


@lean_kernel
def _drift(old: Floats, new: Floats, old_l2: float, l2: float) -> float:
    """Roughly the share by which the Hessian has changed, from the rows' curvatures."""
    total = change = 0.0
    for i in range(len(new)):
        total, change = total + new[i], change + abs(new[i] - old[i])
    return change / total + abs(l2 - old_l2) / (l2 + 0.1 * total)
