"""Follows a path by solving many values of λ at once.

The points of a batch share one Hessian, taken near its middle, and move in step, so that their
gradients are two matrix products. Anderson (1965) mixing makes up for the shared Hessian. No step
is safeguarded: a point counts only once it is certified, in double precision. Points that fall
behind make a smaller batch, and in the end `proximal_newton` takes one alone.
"""

import math
from dataclasses import replace
from typing import NamedTuple, SupportsInt

import numpy as np

from shrinklab.solvers.arrays import Flags, Floats, Indices
from shrinklab.solvers.columns import Columns
from shrinklab.solvers.jit import lean_kernel
from shrinklab.solvers.jobs import Meter
from shrinklab.solvers.newton.subproblem import GOAL, Subproblem, proximal_newton
from shrinklab.solvers.optimality import AIM, ROUNDING, TOLERANCE, magnitude, worst_violation
from shrinklab.solvers.quadratic.active_set import State, follow_from, step_from

_MOST_ROUNDS = 16  # of gradients, in one batch
_USUAL_ROUNDS = 9  # batches grow while they take fewer, and shrink when they take more
_MOST_POINTS = 64
_BATCH_CELLS = 2**21  # rows × points
_FORCING = 0.02  # share of a point's violation that one inner solve may leave
_ROUGH = 3000  # single precision serves after violations of this many allowances,
_ROUGH_MISS = 3e-6  # and of this size beside `y_norm`


class _Batch(NamedTuple):
    """One row for each point. Penalties are in units of the subproblem's `y_norm`."""

    l1s: Floats
    l2s: Floats
    coefs: Floats
    violations: Floats  # as shares of the allowance; NaN once a point is given up
    first_violations: Floats
    targets: Floats  # (points, 3, p): where the last three steps led, the latest first
    steps: Floats  # and those steps
    remembered: Indices  # how many of them count: those that ended on the same face


@lean_kernel
def _remember(batch: _Batch, k: int, target: Floats) -> None:
    targets, steps, coef, same_face = batch.targets[k], batch.steps[k], batch.coefs[k], True
    for j in range(len(coef)):
        same_face &= (target[j] == 0) == (targets[0, j] == 0)
        targets[2, j], targets[1, j], targets[0, j] = targets[1, j], targets[0, j], target[j]
        steps[2, j], steps[1, j], steps[0, j] = steps[1, j], steps[0, j], target[j] - coef[j]
    batch.remembered[k] = batch.remembered[k] + 1 if same_face else 1


@lean_kernel
def _mix(batch: _Batch, k: int, x_norms: Floats) -> None:
    """Move to the mixture of the remembered targets whose mixed step is shortest."""
    targets, steps, coef = batch.targets[k], batch.steps[k], batch.coefs[k]
    aa = ab = bb = a_step = b_step = 0.0
    for j in range(len(coef)):
        step = x_norms[j] * steps[0, j]
        a, b = step - x_norms[j] * steps[1, j], step - x_norms[j] * steps[2, j]
        aa, ab, bb = aa + a * a, ab + a * b, bb + b * b
        a_step, b_step = a_step + a * step, b_step + b * step
    first = second = 0.0
    determinant = aa * bb - ab * ab
    if batch.remembered[k] > 2 and determinant > 1e-12 * aa * bb:
        first = (a_step * bb - b_step * ab) / determinant
        second = (b_step * aa - a_step * ab) / determinant
    elif batch.remembered[k] > 1 and aa > 0:
        first = a_step / aa
    for j in range(len(coef)):
        latest = targets[0, j]
        mixed = latest - first * (latest - targets[1, j]) - second * (latest - targets[2, j])
        coef[j] = mixed if mixed * latest > 0 else latest


@lean_kernel
def _advance(
    state: State, size: int, batch: _Batch, points: Indices, correlations: Floats, rounds: int
) -> int:
    """Judge each of the points, and step those that fall short. Returns the factor's size."""
    norms, longest = state.x_norms, 0.0
    for norm in norms:
        longest = max(longest, norm)
    for row in range(len(points)):
        k = points[row]
        coef, l1, l2 = batch.coefs[k], batch.l1s[k], batch.l2s[k]
        worst = worst_violation(correlations[row], coef, l1, l2, state.factors, norms, 1.0)
        if rounds == 0:
            batch.first_violations[k] = max(worst, 1e4)
        # A point must gain digits fast enough to arrive by the last round.
        on_time = worst < batch.first_violations[k] ** (1.25 * (1 - rounds / _MOST_ROUNDS))
        batch.violations[k] = worst if on_time else np.nan
        if on_time and worst > GOAL:
            noise = ROUNDING * magnitude(coef, norms, 1.0)
            if l2 > 0:  # the factor holds another λ₂, so an exact solve would take many steps
                noise = max(noise, TOLERANCE * l1 / longest) * max(1, _FORCING * worst / AIM)
            size = step_from(state, size, coef, correlations[row], l1, l2, noise)
            _remember(batch, k, state.coef)
            _mix(batch, k, norms)
    return size


def _solve_batch(
    problem: Subproblem,
    middle: Floats,
    start: Floats,
    l1s: Floats,
    l2s: Floats,
    rough: bool,
    meter: Meter,
) -> tuple[Floats, Flags, int]:
    """The coefficients at each point, whether they are certified, and the rounds that it took."""
    unit, count, width = problem.y_norm, len(l1s), len(start)
    model = problem.quadratic_model(middle, rough)
    if not np.isfinite(model.xy).all():
        return np.empty((count, width)), np.zeros(count, np.bool_), _MOST_ROUNDS
    l1s, l2s = l1s / unit, l2s / unit
    guesses, state, size = follow_from(start, model, problem.factors, l1s, l2s, meter)
    coefs = guesses.coefs
    (violations, firsts), (targets, steps) = np.empty((2, count)), np.zeros((2, count, 3, width))
    batch = _Batch(l1s, l2s, coefs, violations, firsts, targets, steps, np.zeros(count, np.intp))
    state.x_norms[:] = problem.x_norms  # the certificate's, not those under the curvature
    points, rounds = np.arange(count), 0
    enough = max(_ROUGH, _ROUGH_MISS / max(TOLERANCE * l1s[count // 2], ROUNDING))
    while len(points):
        meter.check()
        points = points[::-1].copy()  # back and forth, so that the factor moves between neighbours
        correlations = problem.correlations(coefs[points], rough)
        correlations /= unit
        size = _advance(state, size, batch, points, correlations, rounds)
        found = batch.violations[points]  # a rough round certifies nothing
        points, rounds = points[found > (-1 if rough else GOAL)], rounds + 1
        rough = rough and bool(2 * np.count_nonzero(found > enough) > len(found))
    return coefs, batch.violations <= GOAL, rounds


def _even_share(points: SupportsInt, size: SupportsInt) -> int:
    """About `size`, but such that no short batch is left over."""
    return math.ceil(int(points) / max(1, round(int(points) / int(size))))


def _extrapolated(lams: Floats, coefs: Floats, lam: float) -> Floats:
    """On the line through two answers, against √λ."""
    earlier, latest = map(math.sqrt, lams)
    reach = (latest - math.sqrt(lam)) / (earlier - latest) if latest < earlier < math.inf else 0.0
    return coefs[1] + min(reach, 16.0) * (coefs[1] - coefs[0])  # type: ignore[no-any-return]


class Follower:
    """Follows one path, on columns that may change from one call to the next."""

    def __init__(self, start: Floats, meter: Meter) -> None:
        self._width, self._meter, self._points, self._rough = len(start), meter, 16, True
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
        certified = np.arange(total + 1) == total  # one more, at which every run of misses ends
        tried = np.zeros(total, np.intp)  # the size of the last batch that held each point
        while k < total:
            start, first = self._coefs[k + 1], k
            with meter.paused(), np.errstate(all="ignore"):
                if 0 < tried[k] <= 2 or problem.is_dense(start, l2s[k]):
                    l1, l2 = float(l1s[k]), float(l2s[k])
                    coefs[k], certified[k] = proximal_newton(problem, start, l1, l2, meter)
                    k += 1
                else:
                    most = min(self._points, max(4, _BATCH_CELLS // len(problem.X)))
                    count = _even_share(certified[k:].argmax(), min(most, tried[k] // 2 or most))
                    some = slice(k, k + count)
                    answer = self._batch(problem, k, l1s[some], l2s[some], again=tried[k] > 0)
                    (coefs[some], certified[some]), tried[some] = answer, count
            rest = certified[k:total]
            k = total if rest.all() else k + int(rest.argmin())
            meter.advance(k - first)
        return coefs, certified[:total]

    def _batch(
        self, problem: Subproblem, k: int, l1s: Floats, l2s: Floats, again: bool
    ) -> tuple[Floats, Flags]:
        """Solve from point k on, and learn how large and how rough the next batch may be."""
        lams, before = self._lams[k:], self._coefs[k : k + 2]
        middle = _extrapolated(lams[:2], before, lams[2 + len(l1s) // 2])
        rough = self._rough and problem.gains_from_single_precision
        coefs, certified, rounds = _solve_batch(
            problem, middle, before[1], l1s, l2s, rough, self._meter
        )
        self._rough &= bool(certified.any())
        if not again:
            growth = min(2.0, _USUAL_ROUNDS / (rounds if certified.all() else _MOST_ROUNDS))
            points = round(growth * (self._points if growth >= 1 else len(l1s)))
            self._points = max(2, min(_MOST_POINTS, points))
        return coefs, certified


def wide_ridge_path(
    problem: Subproblem, start: Floats, l2s: Floats, meter: Meter
) -> tuple[Floats, Flags]:
    """Ridge with more columns than rows, solved in the span of the rows, where its answer lies."""
    free = problem.factors == 0
    penalised = np.flatnonzero(~free)
    # QR is accurate on graded rows when the largest come first.
    penalised = penalised[np.argsort(-(problem.x_norms**2)[penalised] / problem.factors[penalised])]
    roots = np.sqrt(problem.factors[penalised])
    basis, triangle = np.linalg.qr((problem.X[:, penalised] / roots).T)
    X = np.hstack((problem.X[:, free], triangle.T))
    rotated = np.arange(X.shape[1]) >= free.sum()
    # Smaller norms tighten the tolerance, as errors add up on the way back.
    norms = 0.1 * np.sqrt(problem.loss.weights @ X**2)
    norms = np.maximum(norms, 1e-3 * problem.x_norms.min())
    reduced = replace(problem, columns=Columns.holding(X.T), factors=1.0 * rotated, x_norms=norms)
    follower = Follower(np.append(start[free], np.zeros(len(triangle))), meter)
    found = follower.follow(reduced, np.arange(X.shape[1]), np.zeros(len(l2s)), l2s)[0]
    coefs = np.empty((len(l2s), len(free)))
    coefs[:, free], coefs[:, penalised] = found[:, ~rotated], found[:, rotated] @ basis.T / roots
    correlations = problem.correlations(coefs)
    points = zip(correlations, coefs, l2s, strict=True)
    return coefs, np.array([problem.violation(g, coef, 0.0, l2) <= 1 for g, coef, l2 in points])
