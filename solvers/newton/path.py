"""Follows a path by solving many values of λ at once.

The points of a batch move in step, so that their gradients are two matrix products. No step is
safeguarded: a point counts only once it is certified, in double precision. Points that fall behind
make a smaller batch, and in the end `proximal_newton` takes one alone.
"""

from dataclasses import replace

import numpy as np

from shrinklab.solvers.arrays import Flags, Floats, Indices
from shrinklab.solvers.jobs import Meter
from shrinklab.solvers.lanes import LANES
from shrinklab.solvers.newton.batches import BatchSolver
from shrinklab.solvers.newton.proximal import is_cheaper_in_rows, proximal_newton
from shrinklab.solvers.newton.subproblem import Subproblem, working_matrix
from shrinklab.solvers.products import holding
from shrinklab.solvers.results import Solution
from shrinklab.solvers.scaling import Sample

_WIDEST_BATCH = 10  # ratio of its first λ to its last


class Follower:
    """Follows one path, on columns that may change from one call to the next."""

    def __init__(self, start: Floats, meter: Meter) -> None:
        self._width, self._meter, self._points, self._rough = len(start), meter, LANES, True
        # The last call's answers, after the two that led up to them.
        self._lams, self._columns = np.full(2, np.inf), np.arange(len(start))
        self._coefs = np.array([start, start])

    def _resume(self, columns: Indices, lams: Floats) -> None:
        end = int(np.count_nonzero(self._lams >= lams[0]))
        earlier = np.zeros((2, self._width))
        earlier[:, self._columns] = self._coefs[end - 2 : end]
        self._lams, self._columns = np.concatenate((self._lams[end - 2 : end], lams)), columns
        self._coefs = np.empty((len(self._lams), len(columns)))
        self._coefs[:2] = earlier[:, columns]

    def follow(
        self, problem: Subproblem, columns: Indices, l1s: Floats, l2s: Floats
    ) -> tuple[Floats, Flags]:
        """The coefficients at each descending (λ₁, λ₂), and whether they are certified."""
        self._resume(columns, l1s + l2s)
        meter, total, coefs, k = self._meter, len(l1s), self._coefs[2:], 0
        batches, lams = BatchSolver(problem, meter), self._lams
        certified = np.arange(total + 1) == total  # one more, at which every run of misses ends
        tried = np.zeros(total, np.intp)  # the size of the last batch that held each point
        with np.errstate(all="ignore"):
            while k < total:
                start, first = self._coefs[k + 1], k
                if 0 < tried[k] <= 2 or is_cheaper_in_rows(problem, start, l2s[k]):
                    l1, l2 = float(l1s[k]), float(l2s[k])
                    with meter.paused():
                        coefs[k], certified[k] = proximal_newton(problem, start, l1, l2, meter)
                    k += 1
                else:
                    # The short batch comes first, where the work is lightest.
                    most = min(self._points, tried[k] // 2 or LANES)
                    count = int(certified[k:].argmax()) % most or most
                    while count > 2 and lams[k + 2] > _WIDEST_BATCH * lams[k + 1 + count]:
                        count -= 1
                    some, rough = slice(k, k + count), self._rough
                    answer = batches.solve(l1s[some], l2s[some], lams[k:], self._coefs[k:], rough)
                    self._learn(answer[1], again=tried[k] > 0)
                    (coefs[some], certified[some]), tried[some] = answer, count
                rest = certified[k:total]
                k = total if rest.all() else k + int(rest.argmin())
                meter.advance(k - first)
        return coefs, certified[:total]

    def _learn(self, certified: Flags, again: bool) -> None:
        """How large the next batch may be, and whether single precision can be trusted."""
        passed = int(np.count_nonzero(certified))
        self._rough &= passed > 0
        if not again:
            grown = self._points + len(certified) // 2 if passed == len(certified) else passed
            self._points = min(LANES, max(2, grown))


def wide_ridge_path(
    problem: Subproblem, start: Floats, l2s: Floats, meter: Meter
) -> tuple[Floats, Flags]:
    """Ridge with more columns than rows, solved in the span of the rows, where its answer lies."""
    free, columns = problem.factors == 0, problem.columns.dense()
    penalised = np.flatnonzero(~free)
    # QR is accurate on graded rows when the largest come first.
    penalised = penalised[np.argsort(-(problem.x_norms**2)[penalised] / problem.factors[penalised])]
    roots = np.sqrt(problem.factors[penalised])
    basis, triangle = np.linalg.qr((columns[:, penalised] / roots).T)
    X = np.hstack((columns[:, free], triangle.T))
    rotated = np.arange(X.shape[1]) >= free.sum()
    # Smaller norms tighten the tolerance, as errors add up on the way back.
    norms = 0.1 * np.sqrt(problem.loss.weights @ X**2)
    norms = np.maximum(norms, 1e-3 * problem.x_norms.min())
    reduced = replace(
        problem, stored=holding(X), has_intercept=False, factors=1.0 * rotated, x_norms=norms
    )
    follower = Follower(np.append(start[free], np.zeros(len(triangle))), meter)
    found = follower.follow(reduced, np.arange(X.shape[1]), np.zeros(len(l2s)), l2s)[0]
    coefs = np.empty((len(l2s), len(free)))
    coefs[:, free], coefs[:, penalised] = found[:, ~rotated], found[:, rotated] @ basis.T / roots
    points = zip(problem.columns.products(problem.residuals(coefs).T), coefs, l2s, strict=True)
    return coefs, np.array([problem.violation(g, coef, 0.0, l2) <= 1 for g, coef, l2 in points])


def sparse_least_squares(sample: Sample, l1s: Floats, l2s: Floats, meter: Meter) -> Solution:
    """Squared error as one more loss. In units of y's spread, the two certificates agree."""
    data, rows, unit = sample.data, sample.rows, sample.y_norm
    features, ones = np.flatnonzero(sample.x_norms), np.ones(int(data.intercept))
    problem = Subproblem(
        data.family.loss((data.y[rows] - sample.scaling.y_mean) / unit, data.weights[rows]),
        *working_matrix(sample, rows, features, data.intercept),
        offset=None,
        factors=np.append(data.factors[features], 0 * ones),
        x_norms=np.append(sample.x_norms[features], ones),
        y_norm=1.0,
    )
    follower = Follower(start := np.zeros(len(problem.factors)), meter)
    coefs, converged = follower.follow(problem, np.arange(len(start)), l1s / unit, l2s)
    groups = (coefs[k : k + LANES] for k in range(0, len(coefs), LANES))
    errors = np.concatenate([problem.loss.deviances(problem.eta(some)) for some in groups])
    used = np.flatnonzero(coefs[:, : len(features)].any(axis=0))
    return Solution(features[used], unit * coefs[:, used], converged, unit**2 * errors)
