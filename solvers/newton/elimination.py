"""One Hessian for all points of a batch, with the features that they all select eliminated.

Those features keep their signs, so they enter the model linearly and one matrix product moves them
at every point. The active-set solver is left with the Schur complement on the few that come and go.
"""

from typing import NamedTuple

import numpy as np

from shrinklab.solvers.arrays import Floats, Indices, aligned_matrix
from shrinklab.solvers.jit import inline_kernel, inner_kernel, kernel_method
from shrinklab.solvers.lanes import LANES, absolute, in_any, load, store, where
from shrinklab.solvers.newton.batch import ALLOWANCE, GOAL, L1, L2, MEMORY, VIOLATION, Batch
from shrinklab.solvers.newton.sweep import Swept, new_swept, sweep
from shrinklab.solvers.optimality import AIM
from shrinklab.solvers.products import add_terms
from shrinklab.solvers.quadratic.active_set import State, leading, new_state, solve_near

_FORCING = 0.003  # share of a point's violation that one step may leave
_NEAR = 0.97  # a feature stays with the solver while its correlation is this share of its threshold
_CHOSEN, _SIZE = range(2)  # the counts: of the solver's features, and of those in its factor


class Elimination(NamedTuple):
    """A `Model`. Anderson mixing makes up for the points' own Hessians being a little different."""

    swept: Swept
    state: State  # of the solver, on the chosen features
    chosen: Indices
    counts: Indices
    listed: Indices  # features, as one kernel at a time needs them
    origin: Floats  # one point's coefficients on the chosen features,
    slopes: Floats  # and its correlations once the eliminated ones have moved
    pulls: Floats  # for each point: the slope of an eliminated feature, the step of a chosen one
    responses: Floats  # the swept matrix times those

    @kernel_method
    def step(self, batch: Batch, rounds: int) -> None:
        targets = batch.targets[rounds % MEMORY]
        if rounds == 0:
            _restore_changed(self, batch, batch.coefs)
            _eliminate_steady(self, batch)
        while True:
            _move_eliminated(self, batch)
            _choose(self, batch, rounds == 0)
            _solve_chosen(self, batch, rounds, targets)
            if not _restore_changed(self, batch, targets):
                return


def new_elimination(features: int) -> Elimination:
    """With room for a Hessian, which is still to be written."""
    p, vectors, places = features, np.zeros((5, features)), np.zeros(2 * features + 2, np.intp)
    state = new_state(aligned_matrix(p, p), vectors[0], vectors[1], vectors[2])
    lists, columns = (places[:p], places[2 * p :], places[p : 2 * p]), aligned_matrix(2 * p, LANES)
    return Elimination(
        new_swept(p), state, *lists, vectors[3], vectors[4], columns[:p], columns[p:]
    )


@inline_kernel
def _keeps_sign(batch: Batch, coefs: Floats, j: int, sign: float) -> bool:
    """At every point that falls short; or whether the sign is of no account."""
    short = load(batch.points, VIOLATION) > GOAL
    lost = where(load(coefs, j) * sign > 0, 0, load(batch.points, L1))
    return batch.factors[j] == 0 or not in_any(where(short, lost, 0) > 0)


@inner_kernel
def _restore_changed(model: Elimination, batch: Batch, coefs: Floats) -> bool:
    """Restore the features that lose their sign in `coefs`. Returns whether there were any."""
    signs, count = model.swept.signs, 0
    for j in range(len(signs)):
        if signs[j] and not _keeps_sign(batch, coefs, j, signs[j]):
            signs[j], model.listed[count], model.counts[_CHOSEN] = 0.0, j, 0
            count += 1
    sweep(model.swept, model.listed[:count])
    return count > 0


@inner_kernel
def _eliminate_steady(model: Elimination, batch: Batch) -> None:
    """Ridge is left whole: its λ₂ varies too much within a batch for all points to share one."""
    swept, points, count = model.swept, batch.points, 0
    l2 = np.sqrt(points[L2, 0] * points[L2, LANES - 1])
    for j in range(len(batch.factors) if points[L1, 0] > 0 else 0):
        sign = -1.0 if batch.coefs[j, 0] < 0 else 1.0
        if not swept.signs[j] and _keeps_sign(batch, batch.coefs, j, sign):
            swept.signs[j], swept.ridges[j], model.listed[count] = sign, l2 * batch.factors[j], j
            count += 1
    sweep(swept, model.listed[:count])
    model.counts[_CHOSEN] = 0


@inner_kernel
def _respond(model: Elimination, features: Indices, keep: bool) -> None:
    terms = features.view(np.uintp)
    add_terms(model.swept.matrix.T, model.pulls, terms, keep, False, model.responses)


@inner_kernel
def _move_eliminated(model: Elimination, batch: Batch) -> None:
    """Find what a Newton step on the eliminated features alone would do."""
    l1, l2, signs, count = load(batch.points, L1), load(batch.points, L2), model.swept.signs, 0
    for j in range(len(signs)):
        if signs[j]:
            penalty = batch.factors[j] * (l1 * signs[j] + l2 * load(batch.coefs, j))
            store(model.pulls, j, load(batch.correlations, j) - penalty)
            model.listed[count] = j
            count += 1
    _respond(model, model.listed[:count], False)


@inner_kernel
def _choose(model: Elimination, batch: Batch, everything: bool) -> None:
    """Hand the solver the features that might move, unless it has them and not many more."""
    state, chosen, before = model.state, model.chosen, model.counts[_CHOSEN]
    l1, short = load(batch.points, L1), load(batch.points, VIOLATION) > GOAL
    count, place, has_all = 0, 0, True
    for j in range(len(batch.factors)):
        if not model.swept.signs[j]:
            slope = absolute(load(batch.correlations, j) - load(model.responses, j))
            reach = where(load(batch.coefs, j) == 0, slope - _NEAR * l1 * batch.factors[j], 1)
            was_chosen = place < before and chosen[place] == j
            place += was_chosen
            if everything or in_any(where(short, reach, 0) > 0):
                model.listed[count], has_all = j, has_all and was_chosen
                count += 1
    if has_all and 4 * count >= 3 * before:
        return
    model.counts[_CHOSEN], model.counts[_SIZE] = count, 0
    features = model.listed[:count].view(np.uintp)
    for a, j in enumerate(features):
        chosen[a], state.factors[a], state.x_norms[a] = j, batch.factors[j], batch.x_norms[j]
        source, row = model.swept.matrix[j], state.gram[a]
        for b in range(count):
            row[b] = source[features[b]]


@inner_kernel
def _solve_chosen(model: Elimination, batch: Batch, rounds: int, targets: Floats) -> None:
    count, size, points = model.counts[_CHOSEN], model.counts[_SIZE], batch.points
    chosen, state = model.chosen[:count], leading(model.state, count)
    origin, slopes, jump = model.origin[:count], model.slopes[:count], True
    for j in range(len(targets)):
        store(targets, j, load(batch.coefs, j))
    for turn in range(LANES if count else 0):
        k = LANES - 1 - turn if rounds % 2 else turn  # back and forth between neighbours
        if points[VIOLATION, k] > GOAL:
            for a, j in enumerate(chosen.view(np.uintp)):
                origin[a], slopes[a] = (
                    targets[j, k],
                    batch.correlations[j, k] - model.responses[j, k],
                )
            noise = points[ALLOWANCE, k] * max(1, _FORCING * points[VIOLATION, k] / AIM)
            size = solve_near(
                state, size, origin, slopes, points[L1, k], points[L2, k], noise, jump
            )
            jump = rounds > 0  # at first the last answer is a better start than a point's guess
            for a, j in enumerate(chosen.view(np.uintp)):
                targets[j, k] = state.coef[a]
    model.counts[_SIZE], moved = size, 0
    for j in chosen:
        step = load(targets, j) - load(batch.coefs, j)
        store(model.pulls, j, step)
        model.listed[moved] = j
        moved += in_any(absolute(step) > 0)
    _respond(model, model.listed[:moved], True)
    for j in range(len(targets)):
        if model.swept.signs[j]:
            store(targets, j, load(targets, j) - load(model.responses, j))
