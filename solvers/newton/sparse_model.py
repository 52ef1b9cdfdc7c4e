"""Newton steps on a sparse matrix, in which each point of a batch has its own curvatures."""

import numpy as np

from shrinklab.solvers.arrays import Array, Floats, Indices, unsigned
from shrinklab.solvers.families.family import Hessians
from shrinklab.solvers.jit import lean_kernel
from shrinklab.solvers.jobs import Meter
from shrinklab.solvers.lanes import absolute, filled, in_any, load, maximum, minimum, store, where
from shrinklab.solvers.newton.batch import ALLOWANCE, GOAL, L1, L2, MEMORY, VIOLATION, Batch
from shrinklab.solvers.newton.gradients import SparseGradient
from shrinklab.solvers.newton.subproblem import Subproblem
from shrinklab.solvers.sparse import conjugate_gradients
from shrinklab.solvers.sparse.conjugate_gradients import (
    Cells,
    Problems,
    cells_of,
    change_in,
    room_for,
    shift_of,
)

LARGEST_HESSIAN = 3000  # features, of which a dense one is formed where iterations do not serve
_FORCING = 0.01  # share of a point's violation that one step may leave
_NEAR = 0.7  # a feature may move if its correlation reaches this share of its threshold
_MOST_ITERATIONS = 1000  # in one step; then fresh slopes do more good
_STILL = 0.02  # a move of η that leaves the curvatures much as they were
_LONGEST_MOVE = 4.0  # of any row's η in one step, since the model holds only nearby


@lean_kernel
def _choose(X: Cells, centres: Floats, batch: Batch, places: Indices, problems: Problems) -> int:
    """Copy the features that may move at any point to their `places`. Returns their count."""
    l1, short, count = load(batch.points, L1), load(batch.points, VIOLATION) > GOAL, 0
    for j in range(len(centres)):
        excess = absolute(load(batch.correlations, j)) - _NEAR * l1 * batch.factors[j]
        places[j] = -1
        if in_any(where(short, where(load(batch.coefs, j) == 0, excess, 1), 0) > 0):
            places[j], problems.centres[count] = count, centres[j]
            problems.factors[count], problems.scales[count] = batch.factors[j], 1 / batch.x_norms[j]
            count += 1
    out, end = problems.cells, unsigned(0)
    for i in range(len(X.starts) - 1):
        for k in cells_of(X, i):
            place = places[X.columns[k]]
            out.columns[end], out.values[end] = place, X.values[k]
            end += unsigned(place >= 0)
        out.starts[i + 1] = end
    return count


@lean_kernel
def _write_diagonal(problems: Problems, count: int, weights: Array) -> None:
    """Of the loss's Hessian in the centred columns, and the intercept."""
    cells, diagonal, total = problems.cells, problems.diagonal, filled(weights, 0)
    for a in range(count):
        store(diagonal, a, 0)
    for i in range(len(weights)):
        total += load(weights, i)
        for k in cells_of(cells, i):
            a, value = cells.columns[k], cells.values[k]
            store(
                diagonal,
                a,
                load(diagonal, a) + value * (value - 2 * problems.centres[a]) * load(weights, i),
            )
    for a in range(count):
        # Not below 0, even where the weights have underflowed.
        floor = 1e-10 / problems.scales[a] ** 2
        store(diagonal, a, maximum(load(diagonal, a) + problems.centres[a] ** 2 * total, floor))
    store(diagonal, count, total)


@lean_kernel
def _write_slopes(
    problems: Problems, count: int, batch: Batch, places: Indices, unit: float
) -> None:
    """Out of the batch's `unit`. Points that are finished get none."""
    points, features = batch.points, len(places) - 1
    l1, l2, short = unit * load(points, L1), unit * load(points, L2), load(points, VIOLATION) > GOAL
    aim = unit * load(points, ALLOWANCE) * maximum(_FORCING * load(points, VIOLATION), GOAL / 4)
    store(problems.settings, conjugate_gradients.L2, l2)
    store(problems.settings, conjugate_gradients.ENOUGH, where(short, aim, np.inf))
    for j in range(features):
        a, coef, factor = places[j], load(batch.coefs, j), batch.factors[j]
        if a >= 0:
            smooth = unit * load(batch.correlations, j) - l2 * factor * coef
            store(problems.to_zero, a, 0 - coef)
            store(problems.if_positive, a, where(short, smooth - l1 * factor, 0))
            store(problems.if_negative, a, where(short, smooth + l1 * factor, 0))
            store(problems.diagonal, a, load(problems.diagonal, a) + l2 * factor)
    slope, has_intercept = filled(points, 0), features < len(batch.factors)
    if has_intercept:
        slope = where(short, unit * load(batch.correlations, features), 0)
    problems.centres[count], problems.factors[count], problems.scales[count] = 0, 0, has_intercept
    store(problems.to_zero, count, 0)
    store(problems.if_positive, count, slope)
    store(problems.if_negative, count, slope)


@lean_kernel
def _write_targets(
    problems: Problems,
    count: int,
    batch: Batch,
    places: Indices,
    longest_move: float,
    targets: Floats,
) -> bool:
    """Returns whether the curvatures will have changed."""
    steps, moved, features = problems.steps, filled(problems.steps, 0), len(places) - 1
    shift = shift_of(problems, count, steps)
    for i in range(0 if longest_move == np.inf else len(problems.cells.starts) - 1):
        moved = maximum(absolute(change_in(problems.cells, i, steps, shift)), moved)
    length = minimum(1, longest_move / moved)
    for j in range(len(targets)):
        a, target = places[j] if j < features else count, load(batch.coefs, j)
        if a >= 0:
            move = length * load(steps, a)
            target += move
            target = where(move == load(problems.to_zero, a), 0, target) if a < count else target
        store(targets, j, target)
    return bool(in_any(moved > _STILL))


class SparseModel:
    """A `Model`. It has `stalled` once unfinished steps have cost as much as a dense Hessian."""

    def __init__(self, problem: Subproblem, gradient: SparseGradient, meter: Meter) -> None:
        self._problem, self._gradient, self._meter = problem, gradient, meter
        X, p = gradient.matrix, len(problem.factors) - problem.has_intercept
        self._rough = problem.suits_single_precision
        dtype = np.float32 if self._rough else np.float64
        self._cells = Cells(
            X.indptr.astype(np.uintp), X.indices.astype(np.uint32), X.data.astype(dtype)
        )
        self._centres, self._places = problem.columns.centres[:p], np.full(p + 1, -1)
        is_coupled = not problem.loss.has_diagonal_hessian
        self._problems = room_for(X.shape[0], is_coupled, p, X.size + 1, dtype)
        self._spare_iterations = max(200, min(p, LARGEST_HESSIAN) ** 3 // (50 * X.size + 1))
        self._most_iterations = min(_MOST_ITERATIONS, self._spare_iterations)
        self._hessians: Hessians | None = None

    @property
    def stalled(self) -> bool:
        return self._spare_iterations <= 0

    def step(self, batch: Batch, rounds: int) -> None:
        problem, problems, places = self._problem, self._problems, self._places
        if self._hessians is None or rounds == 0:
            self._hessians = problem.loss.hessians(self._gradient.etas(batch.coefs, self._rough))
        hessians, most = self._hessians, self._most_iterations
        count = _choose(self._cells, self._centres, batch, places, problems)
        _write_diagonal(problems, count, hessians.diagonal)
        _write_slopes(problems, count, batch, places, problem.y_norm)
        done = conjugate_gradients.solve(problems, count, hessians, most, self._meter.counters)
        self._spare_iterations -= done * (done >= most)
        longest_move = np.inf if hessians.diagonal.ndim == 1 else _LONGEST_MOVE  # 1: squared error
        targets = batch.targets[rounds % MEMORY]
        if _write_targets(problems, count, batch, places, longest_move, targets):
            self._hessians = None
