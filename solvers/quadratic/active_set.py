"""Lasso and elastic net on a Gram matrix: coordinate steps choose a face, Newton solves it.

A face is a set of non-zero coefficients with their signs. On it the objective is quadratic,
so one linear solve lands on its minimum, where coordinate descent would crawl. The method is
that of Osborne, Presnell and Turlach (2000), with many features entering at a time.
"""

from typing import NamedTuple

import numpy as np

from shrinklab.solvers.arrays import (
    Flags,
    Floats,
    Indices,
    aligned_matrix,
    dot,
    subtract_four,
    subtract_multiple,
)
from shrinklab.solvers.jit import inner_kernel, lean_kernel
from shrinklab.solvers.jobs import Meter, count_point, is_stopped
from shrinklab.solvers.optimality import (
    AIM,
    ROUNDING,
    TOLERANCE,
    coordinate_update,
    magnitude,
    worst_violation,
)
from shrinklab.solvers.products import padded_width
from shrinklab.solvers.quadratic import cholesky
from shrinklab.solvers.quadratic.cholesky import BLOCK
from shrinklab.solvers.quadratic.moments import Gram
from shrinklab.solvers.results import Solution

_ATTEMPTS = 20  # faces that `solve_near` tries; its callers check the answer
_PATIENCE = 200  # attempts at one λ that come no nearer, before it is reported as not converged


class State(NamedTuple):
    """A face with its factor, and the buffers that the kernels work in."""

    gram: Floats
    factors: Floats
    x_norms: Floats
    coef: Floats
    correlations: Floats  # of each feature with the residual
    active: Indices  # features in the order of the factor; the first `size` count
    upper: Floats  # Cholesky factor of gram[active, active] + diag(ridges)
    ridges: Floats
    new_columns: Floats  # on their way into the factor
    carried_row: Floats  # on its way out of it
    in_factor: Flags
    listed: Indices  # features, as one kernel at a time needs them
    thresholds: Floats  # the correlation above which a feature enters
    # Conjugate gradients, in the order of `active`:
    face_gradient: Floats  # downhill
    preconditioned: Floats  # a single row
    direction: Floats
    factor_product: Floats  # UᵀU·direction
    matrix_product: Floats  # the same at the current λ₂


def new_state(gram: Floats, factors: Floats, x_norms: Floats, coef: Floats) -> State:
    """A state at `coef`, whose correlations and factor are still to be computed."""
    p = len(factors)
    room = aligned_matrix(p + BLOCK + 7, padded_width(p))
    carried_row, thresholds, gradient, direction, factor_product, matrix_product = room[-6:]
    return State(
        gram=gram,
        factors=factors,
        x_norms=x_norms,
        coef=coef,
        correlations=np.empty(p),
        active=(coef == 0).argsort(kind="stable"),
        upper=room[:p],
        ridges=np.empty(p),
        new_columns=room[p : p + BLOCK],
        carried_row=carried_row,
        in_factor=np.empty(p, np.bool_),
        listed=np.empty(p, np.intp),
        thresholds=thresholds,
        face_gradient=gradient,
        preconditioned=room[-7:-6],
        direction=direction,
        factor_product=factor_product,
        matrix_product=matrix_product,
    )


@inner_kernel
def leading(state: State, p: int) -> State:
    """The same state and buffers, for a problem on only the first p features."""
    gram, factors, x_norms, coef, correlations = state[:5]
    return State(gram, factors[:p], x_norms[:p], coef[:p], correlations[:p], *state[5:])


@inner_kernel
def _set(state: State, j: int, value: float) -> None:
    subtract_multiple(state.correlations, value - state.coef[j], state.gram[j])
    state.coef[j] = value


@inner_kernel
def _refresh(state: State, origin: Floats, known: Floats) -> None:
    """Compute the correlations afresh from those `known` at `origin`, so that none drifts."""
    gram, coef, moved, correlations, count = (
        state.gram,
        state.coef,
        state.listed,
        state.correlations,
        0,
    )
    for j in range(len(known)):
        correlations[j], moved[count] = known[j], j
        count += coef[j] != origin[j]
    for i in range(0, count - 3, 4):
        a, b, c, d = moved[i], moved[i + 1], moved[i + 2], moved[i + 3]
        moves = coef[a] - origin[a], coef[b] - origin[b], coef[c] - origin[c], coef[d] - origin[d]
        subtract_four(correlations, moves, (gram[a], gram[b], gram[c], gram[d]))
    for j in moved[count - count % 4 : count]:
        subtract_multiple(correlations, coef[j] - origin[j], gram[j])


@inner_kernel
def _extend(state: State, size: int, end: int, l2: float) -> int:
    """Bring active[size:end], a block at most, into the factor; as `cholesky.extend`."""
    for position in range(size, end):
        j = state.active[position]
        column, row = state.new_columns[position - size], state.gram[j]
        for i in range(position + 1):
            column[i] = row[state.active[i]]
        state.ridges[position] = l2 * state.factors[j]
        column[position] += state.ridges[position]
    return cholesky.extend(state.upper, size, state.new_columns, end - size)


@inner_kernel
def _factor(state: State, size: int, end: int, l2: float) -> None:
    """Bring active[size:end] into the factor, a block at a time."""
    for i in range(size, end, BLOCK):
        _extend(state, i, min(i + BLOCK, end), l2)


@inner_kernel
def _admit(state: State, size: int, l1: float, l2: float, noise: float, settled: bool) -> int:
    """Take coordinate steps on zero coefficients, worst violation first. Returns the new size.

    A column that depends on the active ones enters only at the minimum of a face (`settled`),
    where it is sure to push another out. Mere duplicates therefore stay at 0.
    """
    coef, correlations, factors = state.coef, state.correlations, state.factors
    violators, thresholds, count = state.listed, state.thresholds, 0
    for j in range(len(coef)):
        thresholds[j] = l1 * factors[j] + AIM * max(TOLERANCE * l1, noise * state.x_norms[j])
        violators[count] = j
        count += (coef[j] == 0) & (abs(correlations[j]) > thresholds[j])
    end, batch = size, BLOCK
    while True:
        worst, largest = -1, 0.0
        for j in violators[:count]:
            if coef[j] == 0 and abs(correlations[j]) - thresholds[j] > largest:
                # Of equal columns the first enters, whatever rounding makes of them.
                worst, largest = j, abs(correlations[j]) * (1 + 1e-11) - thresholds[j]
        if worst >= 0:
            factor, mean_square = factors[worst], state.gram[worst, worst]
            step = coordinate_update(correlations[worst], mean_square, l1 * factor, l2 * factor)
            _set(state, worst, step)
            state.active[end] = worst
            end += 1
            if end - size < batch:
                continue
        if end == size:
            return size
        size += max(_extend(state, size, end, l2), 1 if settled else 0)
        if size < end:  # take back the dependent column's step, and those that built on it
            for j in state.active[size:end]:
                _set(state, j, 0.0)
            thresholds[state.active[size]], batch = np.inf, 1
        end, settled = size, False


@inner_kernel
def _drop_zeros(state: State, size: int) -> int:
    """Take coefficients that have reached 0 out of the factor. Returns the new size."""
    active, ridges, residual = state.active, state.ridges, state.face_gradient
    for position in range(size - 1, -1, -1):
        if state.coef[active[position]] == 0:
            cholesky.remove(state.upper, size, position, state.carried_row)
            size -= 1
            for i in range(position, size):
                active[i], ridges[i], residual[i] = active[i + 1], ridges[i + 1], residual[i + 1]
    return size


@inner_kernel
def _solve_face(
    state: State, size: int, l1: float, l2: float, noise: float, roughly: bool
) -> tuple[int, int]:
    """Move to the minimum of the face, leaving it for a smaller one at each change of sign.

    These are conjugate gradients with the factor as preconditioner. For the lasso the factor
    is exact and one step arrives. For the elastic net it holds the λ₂ of earlier points on
    the path, and a few steps cost less than factoring anew; `roughly` stops after the first.
    Returns the size and step count.
    """
    coef, active, factors = state.coef, state.active, state.factors
    residual, solved, direction = state.face_gradient, state.preconditioned[0], state.direction
    factor_product, product = state.factor_product, state.matrix_product
    for i in range(size):
        j = active[i]
        slope = (l1 if coef[j] > 0 else -l1) + l2 * coef[j]
        residual[i] = state.correlations[j] - factors[j] * slope
        direction[i] = factor_product[i] = 0.0
    last_energy, steps, most_steps = np.inf, 0, 2 * size + 50
    while steps < most_steps:
        pending = False
        for i in range(size):
            solved[i] = residual[i]
            allowed = max(TOLERANCE * l1, noise * state.x_norms[active[i]])
            pending |= abs(residual[i]) > 0.5 * AIM * allowed
        if not pending:
            break
        steps += 1
        cholesky.solve(state.upper, size, state.preconditioned)
        energy, curvature = dot(residual[:size], solved[:size]), 0.0
        for i in range(size):
            direction[i] = solved[i] + energy / last_energy * direction[i]
            factor_product[i] = residual[i] + energy / last_energy * factor_product[i]
            stale = l2 * factors[active[i]] - state.ridges[i]
            product[i] = factor_product[i] + stale * direction[i]
            curvature += product[i] * direction[i]
        if not curvature > 0:
            break
        length, blocker, last_energy = energy / curvature, -1, energy
        for i in range(size):
            value = coef[active[i]]
            if value * (value + length * direction[i]) < 0 and l1 * factors[active[i]] > 0:
                length, blocker = -value / direction[i], i
        for i in range(size):
            coef[active[i]] += length * direction[i]
            residual[i] -= length * product[i]
        if blocker >= 0:
            coef[active[blocker]] = 0.0
            size, last_energy = _drop_zeros(state, size), np.inf
        elif roughly:
            break
    return _drop_zeros(state, size), steps


@inner_kernel
def _jump(state: State, size: int, coef: Floats, l2: float) -> int:
    """Move to these coefficients, and update the factor to their face. Returns the new size."""
    for j in range(len(coef)):
        state.coef[j], state.in_factor[j] = coef[j], False
    end = size = _drop_zeros(state, size)
    for j in state.active[:size]:
        state.in_factor[j] = True
    for j in range(len(coef)):
        if coef[j] != 0 and not state.in_factor[j]:
            state.active[end] = j
            end += 1
    _factor(state, size, end, l2)
    return end


@inner_kernel
def solve_near(
    state: State,
    size: int,
    origin: Floats,
    known: Floats,
    l1: float,
    l2: float,
    noise: float,
    jump: bool,
) -> int:
    """Minimise, given the correlations `known` at `origin`. Returns the factor's new size.

    It starts from the last answer or, with `jump`, from the origin, whichever is thought nearer.
    """
    if jump:
        size = _jump(state, size, origin, l2)
    for attempt in range(_ATTEMPTS):
        _refresh(state, origin, known)
        # The face is solved before any feature enters, since most then have no cause to.
        admitted = _admit(state, size, l1, l2, noise, True) if attempt else size
        if attempt and admitted == size:
            break
        size = _solve_face(state, admitted, l1, l2, noise, False)[0]
    return size


@inner_kernel
def _extrapolate(state: State, last_coef: Floats, last_correlations: Floats, reach: float) -> None:
    """Start the next λ on the line through the last two answers, but cross no zero."""
    coef, correlations = state.coef, state.correlations
    for j in range(len(coef)):
        value, correlation = coef[j], correlations[j]
        coef[j] += reach * (value - last_coef[j])
        correlations[j] += reach * (correlation - last_correlations[j])
        last_coef[j], last_correlations[j] = value, correlation
    for j in range(len(coef)):
        if coef[j] * last_coef[j] <= 0 and coef[j] != 0:
            _set(state, j, 0.0)


@lean_kernel
def _follow_path(
    state: State,
    started: int,
    xy: Floats,
    y_norm: float,
    l1s: Floats,
    l2s: Floats,
    zeros: Floats,
    last_coef: Floats,
    last_correlations: Floats,
    coefs: Floats,
    violations: Floats,
    errors: Floats,
    counters: Floats,
) -> None:
    """Write each λ's coefficients, worst violation and mean squared residual."""
    coef, correlations, size = state.coef, state.correlations, started
    stale_steps = np.inf  # steps spent because the factor holds an earlier λ₂
    for k in range(len(l1s)):
        l1, l2, reach = l1s[k], l2s[k], 0.0
        if k >= 2 and l1s[k - 2] > l1s[k - 1]:
            reach = min(2.0, (l1s[k - 1] - l1) / (l1s[k - 2] - l1s[k - 1]))
        _extrapolate(state, last_coef, last_correlations, reach)
        size = _drop_zeros(state, size)
        if stale_steps > 1 + size / 20:  # they have now cost as much as a new factor would
            _factor(state, 0, size, l2)
            stale_steps = 0.0
        worst, least, attempts, stalled = np.inf, np.inf, 0, 0
        # Aim well inside the certificate, but settle for it where rounding gets in the way.
        while worst > (2 * AIM if attempts < 3 else 1.0) and stalled < _PATIENCE:
            if is_stopped(counters):
                return
            noise = ROUNDING * magnitude(coef, state.x_norms, y_norm)
            admitted = _admit(state, size, l1, l2, noise, attempts > 0)
            # When many enter, more will follow, and the face will have to be solved again.
            roughly = attempts == 0 and admitted - size >= 4
            size, steps = _solve_face(state, admitted, l1, l2, noise, roughly)
            stale_steps += max(0, steps - 1 - (admitted - size))
            _refresh(state, zeros, xy)
            worst = worst_violation(
                correlations, coef, l1, l2, state.factors, state.x_norms, y_norm
            )
            least, stalled = (worst, 0) if worst < 0.9 * least else (least, stalled + 1)
            attempts += 1
        for j in range(len(coef)):
            coefs[k, j] = coef[j]
        violations[k] = worst
        errors[k] = y_norm * y_norm - dot(coef, xy) - dot(coef, correlations)
        count_point(counters)


def solve_active_set(
    gram: Gram,
    factors: Floats,
    l1s: Floats,
    l2s: Floats,
    meter: Meter,
    start: Floats | None = None,
) -> Solution:
    """Solve at each (λ₁, λ₂) in turn, from the coefficients `start` or from 0."""
    p, count = len(factors), len(l1s)
    coef, size = (np.zeros(p), 0) if start is None else (start.copy(), np.count_nonzero(start))
    state = new_state(gram.xx, factors, gram.x_norms, coef)
    state.correlations[:] = gram.xy - gram.xx[:, :p] @ coef if size else gram.xy
    coefs, violations, errors = np.empty((count, p)), np.empty(count), np.empty(count)
    room, outputs = (np.zeros(p), np.zeros(p), np.zeros(p)), (coefs, violations, errors)
    _follow_path(state, int(size), gram.xy, gram.y_norm, l1s, l2s, *room, *outputs, meter.counters)
    meter.check()
    return Solution(np.arange(p), coefs, violations <= 1, np.maximum(errors, 0.0))
