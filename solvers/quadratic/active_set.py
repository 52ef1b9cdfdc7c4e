"""Lasso and elastic net on a Gram matrix: coordinate steps choose a face, Newton solves it.

A face is a set of non-zero coefficients with their signs. On it the objective is quadratic,
so one linear solve lands on its minimum, where coordinate descent would crawl. The method is
that of Osborne, Presnell and Turlach (2000), with many features entering at a time.
"""

from typing import NamedTuple

import numpy as np

from shrinklab.solvers.arrays import (
    Floats,
    Indices,
    aligned_matrix,
    dot,
    subtract_four,
    subtract_multiple,
)
from shrinklab.solvers.jit import lean_kernel
from shrinklab.solvers.jobs import Meter
from shrinklab.solvers.optimality import AIM, ROUNDING, TOLERANCE, magnitude, worst_violation
from shrinklab.solvers.quadratic import cholesky
from shrinklab.solvers.quadratic.moments import Gram
from shrinklab.solvers.results import Solution
from shrinklab.solvers.updates import coordinate_update

_BLOCK = 16  # columns that join the factor together
_PATIENCE = 200  # attempts at one λ that come no nearer, before it is reported as not converged


class _State(NamedTuple):
    gram: Floats
    factors: Floats
    x_norms: Floats
    coef: Floats
    correlations: Floats  # of each feature with the residual
    active: Indices  # features in the order of the factor; the first `size` count
    upper: Floats  # Cholesky factor of gram[active, active] + diag(ridges)
    ridges: Floats
    scratch: Floats
    block: Floats
    waiting: Indices


@lean_kernel
def _set(state: _State, j: int, value: float) -> None:
    subtract_multiple(state.correlations, value - state.coef[j], state.gram[j])
    state.coef[j] = value


@lean_kernel
def _refresh(state: _State, size: int, xy: Floats) -> None:
    """Compute the correlations afresh, so that the certificate inherits no drift."""
    gram, coef, active, correlations = state.gram, state.coef, state.active, state.correlations
    for j in range(len(xy)):
        correlations[j] = xy[j]
    for i in range(0, size - 3, 4):
        a, b, c, d = active[i], active[i + 1], active[i + 2], active[i + 3]
        subtract_four(
            correlations, (coef[a], coef[b], coef[c], coef[d]), (gram[a], gram[b], gram[c], gram[d])
        )
    for i in range(size - size % 4, size):
        subtract_multiple(correlations, coef[active[i]], gram[active[i]])


@lean_kernel
def _extend(state: _State, size: int, end: int, l2: float) -> int:
    """Bring active[size:end], a block at most, into the factor; as `cholesky.extend`."""
    for position in range(size, end):
        j = state.active[position]
        column, row = state.block[position - size], state.gram[j]
        for i in range(position + 1):
            column[i] = row[state.active[i]]
        state.ridges[position] = l2 * state.factors[j]
        column[position] += state.ridges[position]
    return cholesky.extend(state.upper, size, state.block[: end - size])


@lean_kernel
def _admit(state: _State, size: int, l1: float, l2: float, noise: float, settled: bool) -> int:
    """Take coordinate steps on zero coefficients, worst violation first. Returns the new size.

    A column that depends on the active ones enters only at the minimum of a face (`settled`),
    where it is sure to push another out. Mere duplicates therefore stay at 0.
    """
    coef, correlations, factors = state.coef, state.correlations, state.factors
    waiting, bar, count = state.waiting, state.scratch[1], 0
    for j in range(len(coef)):
        bar[j] = l1 * factors[j] + AIM * max(TOLERANCE * l1, noise * state.x_norms[j])
        waiting[count] = j
        count += (coef[j] == 0) & (abs(correlations[j]) > bar[j])
    end, batch = size, _BLOCK
    while True:
        worst, largest = -1, 0.0
        for j in waiting[:count]:
            if coef[j] == 0 and abs(correlations[j]) - bar[j] > largest:
                worst, largest = j, abs(correlations[j]) - bar[j]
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
        size += max(_extend(state, size, end, l2), settled)
        if size < end:  # take back the dependent column's step, and those that built on it
            for j in state.active[size:end]:
                _set(state, j, 0.0)
            bar[state.active[size]], batch = np.inf, 1
        end, settled = size, False


@lean_kernel
def _drop_zeros(state: _State, size: int) -> int:
    """Take coefficients that have reached 0 out of the factor. Returns the new size."""
    active, ridges, residual = state.active, state.ridges, state.scratch[1]
    for position in range(size - 1, -1, -1):
        if state.coef[active[position]] == 0:
            cholesky.remove(state.upper, size, position, state.scratch[0])
            size -= 1
            for i in range(position, size):
                active[i], ridges[i], residual[i] = active[i + 1], ridges[i + 1], residual[i + 1]
    return size


@lean_kernel
def _solve_face(
    state: _State, size: int, l1: float, l2: float, noise: float, roughly: bool
) -> tuple[int, int]:
    """Move to the minimum of the face, leaving it for a smaller one at each change of sign.

    These are conjugate gradients with the factor as preconditioner. For the lasso the factor
    is exact and one step arrives. For the elastic net it holds the λ₂ of earlier points on
    the path, and a few steps cost less than factoring anew; `roughly` stops after the first.
    Returns the size and step count.
    """
    coef, active, factors, scratch = state.coef, state.active, state.factors, state.scratch
    solved, residual, direction, image = scratch[0], scratch[1], scratch[2], scratch[3]
    for i in range(size):
        j = active[i]
        slope = (l1 if coef[j] > 0 else -l1) + l2 * coef[j]
        residual[i] = state.correlations[j] - factors[j] * slope
        direction[i] = image[i] = 0.0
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
        cholesky.solve(state.upper, size, scratch)
        energy, curvature = dot(residual[:size], solved[:size]), 0.0
        for i in range(size):
            direction[i] = solved[i] + energy / last_energy * direction[i]
            image[i] = residual[i] + energy / last_energy * image[i]  # UᵀU·direction
            stale = l2 * factors[active[i]] - state.ridges[i]
            solved[i] = image[i] + stale * direction[i]  # the true matrix times the direction
            curvature += solved[i] * direction[i]
        if not curvature > 0:
            break
        length, blocker, last_energy = energy / curvature, -1, energy
        for i in range(size):
            value = coef[active[i]]
            if value * (value + length * direction[i]) < 0 and l1 * factors[active[i]] > 0:
                length, blocker = -value / direction[i], i
        for i in range(size):
            coef[active[i]] += length * direction[i]
            residual[i] -= length * solved[i]
        if blocker >= 0:
            coef[active[blocker]] = 0.0
            size, last_energy = _drop_zeros(state, size), np.inf
        elif roughly:
            break
    return _drop_zeros(state, size), steps


@lean_kernel
def _extrapolate(state: _State, earlier: Floats, reach: float) -> None:
    """Start the next λ on the line through the last two answers, but cross no zero."""
    coef, correlations, guess = state.coef, state.correlations, state.scratch[0]
    for j in range(len(coef)):
        value, correlation = coef[j], correlations[j]
        guess[j] = value
        coef[j] += reach * (value - earlier[0, j])
        correlations[j] += reach * (correlation - earlier[1, j])
        earlier[0, j], earlier[1, j] = value, correlation
    for j in range(len(coef)):
        if coef[j] * guess[j] <= 0 and coef[j] != 0:
            _set(state, j, 0.0)


@lean_kernel
def _follow_path(
    state: _State,
    started: int,
    xy: Floats,
    y_norm: float,
    l1s: Floats,
    l2s: Floats,
    earlier: Floats,
    coefs: Floats,
    reports: Floats,
    cells: Floats,
) -> None:
    """Write each λ's coefficients, and report its worst violation and mean squared residual."""
    coef, correlations, size = state.coef, state.correlations, started
    stale_steps = np.inf  # steps spent because the factor holds an earlier λ₂
    for k in range(len(l1s)):
        l1, l2, reach = l1s[k], l2s[k], 0.0
        if k >= 2 and l1s[k - 2] > l1s[k - 1]:
            reach = min(2.0, (l1s[k - 1] - l1) / (l1s[k - 2] - l1s[k - 1]))
        _extrapolate(state, earlier, reach)
        size = _drop_zeros(state, size)
        if stale_steps > size / 8:  # they have now cost as much as a new factor would
            for i in range(0, size, _BLOCK):
                _extend(state, i, min(i + _BLOCK, size), l2)
            stale_steps = 0.0
        worst, least, attempts, stalled = np.inf, np.inf, 0, 0
        # Aim well inside the certificate, but settle for it where rounding gets in the way.
        while worst > (2 * AIM if attempts < 3 else 1.0) and stalled < _PATIENCE:
            if cells[1]:
                return
            noise = ROUNDING * magnitude(coef, state.x_norms, y_norm)
            admitted = _admit(state, size, l1, l2, noise, attempts > 0)
            # When many enter, more will follow, and the face will have to be solved again.
            roughly = attempts == 0 and admitted - size >= 4
            size, steps = _solve_face(state, admitted, l1, l2, noise, roughly)
            stale_steps += max(0, steps - 1 - (admitted - size))
            _refresh(state, size, xy)
            worst = worst_violation(
                correlations, coef, l1, l2, state.factors, state.x_norms, y_norm
            )
            least, stalled = (worst, 0) if worst < 0.9 * least else (least, stalled + 1)
            attempts += 1
        for j in range(len(coef)):
            coefs[k, j] = coef[j]
        reports[0, k] = worst
        reports[1, k] = y_norm * y_norm - dot(coef, xy) - dot(coef, correlations)
        cells[0] += cells[2]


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
    coef = np.zeros(p) if start is None else start.copy()
    room = aligned_matrix(p + 4 + _BLOCK, p)
    state = _State(
        gram=gram.xx,
        factors=factors,
        x_norms=gram.x_norms,
        coef=coef,
        correlations=gram.xy.copy() if start is None else gram.xy - gram.xx @ coef,
        active=(coef == 0).argsort(kind="stable"),
        upper=room[:p],
        ridges=np.empty(p),
        scratch=room[p : p + 4],
        block=room[p + 4 :],
        waiting=np.empty(p, np.intp),
    )
    coefs, reports = np.empty((count, p)), np.empty((2, count))
    earlier, size = np.zeros((2, p)), int(np.count_nonzero(coef))
    _follow_path(state, size, gram.xy, gram.y_norm, l1s, l2s, earlier, coefs, reports, meter.cells)
    meter.check()
    return Solution(np.arange(p), coefs, reports[0] <= 1, np.maximum(reports[1], 0.0))
