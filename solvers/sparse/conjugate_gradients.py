"""`LANES` quadratic lasso problems on one sparse matrix, by preconditioned conjugate gradients.

Each stored cell is read once for all of them, and each has its own Hessian and its own face. A lane
changes face, and starts afresh, once its wrong signs and the features that it leaves out weigh more
than its slopes (after Dostál 1997). The unknown is a step from coefficients that are already near
the answer, so single precision serves however near they are.
"""

from typing import Any, NamedTuple

import numpy as np

from shrinklab.solvers.arrays import Array, Floats, aligned_matrix, unsigned
from shrinklab.solvers.families.family import Hessians
from shrinklab.solvers.jit import inline_kernel, inner_kernel, lean_kernel
from shrinklab.solvers.jobs import is_stopped
from shrinklab.solvers.lanes import (
    LANES,
    Lanes,
    absolute,
    filled,
    in_any,
    load,
    maximum,
    minimum,
    store,
    where,
)

_PATIENCE = 4  # how many times the slopes' energy a wrong face must cost before it is left
_LEAST_CURVATURE = 1e-4  # along a direction, beside the diagonal's: dependent columns have none
L2, ENOUGH = range(2)  # the rows of `Problems.settings`: λ₂, and the violation at which to stop


class Cells(NamedTuple):
    """A matrix in compressed rows."""

    starts: Array  # all `unsigned`
    columns: Array
    values: Array


class Problems(NamedTuple):
    """With room for more columns than are in use. The one after those is the intercept."""

    cells: Cells
    settings: Array
    coupled: Array  # for each row; empty if the Hessians are diagonal
    centres: Array
    factors: Array
    scales: Array  # 1 / a column's norm; 0 for an intercept that must stay as it is
    # A row for each column. The caller sets these four:
    diagonal: Array  # of the Hessian, with λ₂
    to_zero: Array  # the step that would take the coefficient to 0
    if_positive: Array  # the downhill slope at a step of 0, for a positive coefficient
    if_negative: Array
    steps: Array
    feasible: Array  # the steps when the face was chosen
    signs: Array  # that a coefficient must keep on the face; 0 if it may have either
    preconditioner: Array  # 0 off the face
    slopes: Array
    directions: Array
    sums: Array  # over the rows, on the way to a product with the Hessian; otherwise 0


def room_for(rows: int, is_coupled: bool, columns: int, cells: int, dtype: Any) -> Problems:
    matrix = Cells(np.zeros(rows + 1, np.uintp), np.empty(cells, np.uint32), np.empty(cells, dtype))
    # An odd length keeps the arrays from competing for one place in the cache.
    lanes = aligned_matrix(11 * (columns + 1 | 1), LANES, dtype).reshape(11, -1, LANES)
    lanes[-1] = 0
    settings = aligned_matrix(2, LANES, dtype)
    coupled = aligned_matrix(rows * is_coupled, LANES, dtype)
    return Problems(matrix, settings, coupled, *np.empty((3, columns + 1), dtype), *lanes)


@inline_kernel
def cells_of(cells: Cells, row: int) -> range:
    return range(unsigned(cells.starts[row]), unsigned(cells.starts[row + 1]))


@inner_kernel
def shift_of(problems: Problems, count: int, vectors: Array) -> Lanes:
    """What the intercept and the centres add to every row."""
    shift = load(vectors, count)
    for a in range(count):
        shift -= problems.centres[a] * load(vectors, a)
    return shift


@inline_kernel
def change_in(cells: Cells, row: int, vectors: Array, shift: Lanes) -> Lanes:
    for k in cells_of(cells, row):
        shift += cells.values[k] * load(vectors, cells.columns[k])
    return shift


@inner_kernel
def _sum_rows(
    problems: Problems, count: int, loss: Hessians, vectors: Array, shift: Lanes
) -> tuple[Lanes, Lanes]:
    """Fill `sums`. Returns their total, and the loss's curvature along the vectors."""
    cells, sums, weights, coupled = problems.cells, problems.sums, loss.diagonal, problems.coupled
    for i in range(len(coupled)):
        store(coupled, i, change_in(cells, i, vectors, shift))
    loss.couple(coupled)
    total = curvature = filled(sums, 0)
    for i in range(len(weights)):
        change = change_in(cells, i, vectors, shift)
        pull = change * load(weights, i)
        if len(coupled):
            pull -= load(coupled, i)
        total, curvature = total + pull, curvature + pull * change
        for k in cells_of(cells, i):
            store(sums, cells.columns[k], load(sums, cells.columns[k]) + cells.values[k] * pull)
    store(sums, count, total)
    return total, curvature


@inline_kernel
def _take_product(problems: Problems, a: int, total: Lanes, vector: Lanes) -> Lanes:
    """One entry of the Hessian times the vectors, after `_sum_rows`."""
    ridge = load(problems.settings, L2) * problems.factors[a] * vector
    product = load(problems.sums, a) - problems.centres[a] * total + ridge
    store(problems.sums, a, 0)
    return product


@inner_kernel
def _choose_face(problems: Problems, count: int, total: Lanes, anew: Lanes) -> Lanes:
    """After `_sum_rows` of the steps, start the lanes that are `anew`. Returns their energy."""
    energy = filled(problems.steps, 0)
    for a in range(count + 1):
        step = load(problems.steps, a)
        coef, product = step - load(problems.to_zero, a), _take_product(problems, a, total, step)
        if_positive, if_negative = load(problems.if_positive, a), load(problems.if_negative, a)
        side = where(coef == 0, if_positive + if_negative - 2 * product, coef)
        sign = where(side > 0, filled(problems.steps, 1), -1)
        slope = where(side > 0, if_positive, if_negative) - product
        inverse = (problems.scales[a] > 0) / load(problems.diagonal, a)
        either = if_positive == if_negative
        inverse = where(either, inverse, where(where(coef == 0, sign * slope, 1) > 0, inverse, 0))
        for array, value in (
            (problems.feasible, step),
            (problems.signs, where(either, 0, sign)),
            (problems.preconditioner, inverse),
            (problems.slopes, slope),
            (problems.directions, inverse * slope),
        ):
            store(array, a, where(anew, value, load(array, a)))
        energy += inverse * slope * slope
    return energy


@inner_kernel
def _iterate(
    problems: Problems, count: int, loss: Hessians, energy: Lanes, going: Lanes, times: int
) -> tuple[Lanes, Lanes]:
    """The energy is Σ preconditioner·slope². Returns it, and twice the objective's fall."""
    directions, slopes, inverses = problems.directions, problems.slopes, problems.preconditioner
    fall = kept = length = filled(slopes, 0)
    for turn in range(times + 1):
        shift = squares = filled(slopes, 0)
        for a in range(count + 1):
            direction = load(directions, a)
            if turn:
                store(problems.steps, a, load(problems.steps, a) + length * direction)
                direction = load(inverses, a) * load(slopes, a) + kept * direction
                store(directions, a, direction)
            shift -= problems.centres[a] * direction
            squares += problems.factors[a] * direction * direction
        if turn == times:
            break
        total, curvature = _sum_rows(
            problems, count, loss, directions, shift + load(directions, count)
        )
        curvature += load(problems.settings, L2) * squares
        length = energy / maximum(curvature, _LEAST_CURVATURE * energy)
        length, left = where(where(going, energy, 0) > 0, length, 0), filled(slopes, 0)
        for a in range(count + 1):
            slope = load(slopes, a) - length * _take_product(
                problems, a, total, load(directions, a)
            )
            store(slopes, a, slope)
            left += load(inverses, a) * slope * slope
        fall, kept, energy = fall + length * energy, where(length > 0, left / energy, 0), left
    return energy, fall


@inner_kernel
def _inspect(problems: Problems, count: int) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """The worst violation; the energy of the features left out; that of the wrong signs; and the
    share of the way from the feasible steps at which the first sign turns."""
    worst = left_out = wrong = filled(problems.steps, 0)
    first_turn = worst + 1
    for a in range(count + 1):
        step, slope, sign = (
            load(problems.steps, a),
            load(problems.slopes, a),
            load(problems.signs, a),
        )
        on_face, diagonal = load(problems.preconditioner, a) > 0, load(problems.diagonal, a)
        gap = load(problems.if_negative, a) - load(problems.if_positive, a)
        outside = where(on_face, 0, maximum(maximum(sign * slope, 0 - sign * slope - gap), 0))
        beyond = maximum(sign * (load(problems.to_zero, a) - step), 0)
        miss = maximum(where(on_face, absolute(slope), outside), beyond * diagonal)
        worst = maximum(miss * problems.scales[a], worst)
        if in_any(outside + beyond > 0):
            left_out, wrong = (
                left_out + outside * outside / diagonal,
                wrong + diagonal * beyond * beyond,
            )
            way = absolute(step - load(problems.feasible, a))
            first_turn = minimum(where(beyond > 0, 1 - beyond / way, 1), first_turn)
    return worst, left_out, wrong, first_turn


@inner_kernel
def _retreat(problems: Problems, count: int, anew: Lanes, share: Lanes) -> None:
    """Where `anew`, go only this share of the way from the feasible steps, and cross no zero."""
    for a in range(count + 1):
        old, start = load(problems.steps, a), load(problems.feasible, a)
        new, to_zero = start + share * (old - start), load(problems.to_zero, a)
        new = where(load(problems.signs, a) * (new - to_zero) < 0, to_zero, new)
        store(problems.steps, a, where(anew, new, old))


@lean_kernel
def solve(problems: Problems, count: int, loss: Hessians, most: int, counters: Floats) -> int:
    """Write the `steps` of the first columns. Returns the iterations, of which about `most`."""
    energy = fall = total = filled(problems.steps, 0)
    anew, enough, done = energy == 0, load(problems.settings, ENOUGH), 0
    going = enough < np.inf
    for a in range(count + 1):
        store(problems.steps, a, 0)
    while True:
        if in_any(anew):
            if done:
                shift = shift_of(problems, count, problems.steps)
                total = _sum_rows(problems, count, loss, problems.steps, shift)[0]
            energy = where(anew, _choose_face(problems, count, total, anew), energy)
            fall = where(anew, 0, fall)
        times = min(2 + done // 4, 6)
        energy, gain = _iterate(problems, count, loss, energy, going, times)
        worst, left_out, wrong, first_turn = _inspect(problems, count)
        fall, done, going = fall + gain, done + times, worst > enough
        is_last = not in_any(going) or done >= most or is_stopped(counters)
        anew = wrong > 0 if is_last else where(going, left_out + wrong, 0) > _PATIENCE * energy
        if in_any(anew):
            # At this share the fall best outweighs the cost of taking the wrong signs to 0.
            share = maximum(fall / (fall + wrong), 1.001 * first_turn)
            _retreat(problems, count, anew, where(share < 1, share, 1))
        if is_last:
            return done
