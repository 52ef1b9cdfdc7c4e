"""Coordinate descent on a sparse, weighted least-squares problem, with Anderson extrapolation.

As in Bertrand and Massias (2021), "Anderson acceleration of coordinate descent". Steps are also
over-relaxed, which on indicator columns saves about a sixth of the sweeps.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shrinklab.solvers.arrays import Floats, dot, subtract_multiple
from shrinklab.solvers.jit import lean_kernel

MEMORY = 16  # sweeps between two extrapolations
_RELAXATION = 1.4

# Unsigned, so that numba does not test each one for counting from the end.
Places = NDArray[np.uint32]


class Model(NamedTuple):
    """Σ weights·(z − Xβ)²/2 + Σ (l1s·|β| + l2s·β²/2), with X in compressed columns."""

    starts: Places
    rows: Places
    values: Floats
    weighted_values: Floats
    weights: Floats
    curvatures: Floats  # Σ weights·x², for each column
    l1s: Floats
    l2s: Floats
    allowed: Floats  # the violation at which each column may stop


class Room(NamedTuple):
    iterates: Floats  # (MEMORY + 1, columns): the chosen coefficients after each sweep
    products: Floats  # (MEMORY, MEMORY)
    shares: Floats
    step: Floats  # one a column
    change: Floats  # one a row


def room_for(rows: int, columns: int) -> Room:
    iterates, products = np.empty((MEMORY + 1, columns)), np.empty((MEMORY, MEMORY))
    return Room(iterates, products, np.empty(MEMORY), np.empty(columns), np.empty(rows))


@lean_kernel
def _sweep(model: Model, chosen: Places, coef: Floats, residual: Floats, after: Floats) -> bool:
    """One pass, with `residual` = weights·(z − Xβ). Returns whether any column was violated."""
    starts, rows, values, weighted = model.starts, model.rows, model.values, model.weighted_values
    violated = False
    for place in range(len(chosen)):
        j = chosen[place]
        old, first, end = coef[j], starts[j], starts[j + np.uint32(1)]
        pull = model.curvatures[j] * old
        for k in range(np.uintp(first), np.uintp(end)):
            pull += values[k] * residual[rows[k]]
        stiffness = model.curvatures[j] + model.l2s[j]
        best = np.copysign(max(abs(pull) - model.l1s[j], 0.0), pull) / stiffness
        violated |= abs(best - old) * stiffness > model.allowed[j]
        new = old + _RELAXATION * (best - old)
        after[place] = coef[j] = new = new if new * best > 0 else best
        if new != old:
            for k in range(np.uintp(first), np.uintp(end)):
                residual[rows[k]] -= (new - old) * weighted[k]
    return violated


@lean_kernel
def _mixing_shares(room: Room, count: int) -> None:
    """The shares, summing to 1, of the sweeps' steps whose mixture is shortest."""
    steps, products, shares = room.iterates, room.products, room.shares
    for a in range(MEMORY):
        subtract_multiple(steps[a, :count], 1.0, steps[a + 1, :count])
        for b in range(a + 1):
            products[a, b] = products[b, a] = dot(steps[a, :count], steps[b, :count])
        products[a, a] *= 1 + 1e-12
        shares[a] = 1.0
    for a in range(MEMORY):  # Gauss–Jordan; a zero pivot gives NaN, and the step is then refused
        for b in range(MEMORY):
            if b != a:
                ratio = products[b, a] / products[a, a]
                subtract_multiple(products[b], ratio, products[a])
                shares[b] -= ratio * shares[a]
    total = 0.0
    for a in range(MEMORY):
        shares[a] /= products[a, a]
        total += shares[a]
    for a in range(MEMORY):
        shares[a] /= total


@lean_kernel
def _extrapolate(model: Model, chosen: Places, coef: Floats, residual: Floats, room: Room) -> None:
    """Move to the mixture of the last sweeps, if that lowers the objective."""
    count, step, change = len(chosen), room.step, room.change
    _mixing_shares(room, count)
    step[:count], change[:], passed = 0.0, 0.0, 0.0
    for a in range(1, MEMORY):  # `iterates` now holds each sweep's step, backwards
        passed += room.shares[a - 1]
        subtract_multiple(step[:count], -passed, room.iterates[a, :count])
    rise = 0.0
    for place in range(count):
        j = chosen[place]
        old = coef[j]
        if model.l1s[j] > 0 and (old + step[place]) * old <= 0:
            step[place] = -old
        move = step[place]
        rise += move * (np.copysign(model.l1s[j], old) + model.l2s[j] * (old + move / 2))
        for k in range(np.uintp(model.starts[j]), np.uintp(model.starts[j + np.uint32(1)])):
            change[model.rows[k]] += move * model.values[k]
    for i in range(len(change)):
        rise += change[i] * (model.weights[i] * change[i] / 2 - residual[i])
    if rise < 0:
        for place in range(count):
            coef[chosen[place]] += step[place]
        for i in range(len(change)):
            residual[i] -= model.weights[i] * change[i]


@lean_kernel
def descend(
    model: Model, chosen: Places, coef: Floats, residual: Floats, room: Room, most_sweeps: int
) -> bool:
    """Minimise over the chosen columns, in place. Returns whether that was done in time."""
    for sweep in range(most_sweeps):
        slot = sweep % (MEMORY + 1)
        if not _sweep(model, chosen, coef, residual, room.iterates[slot]):
            return True
        if slot == MEMORY:
            _extrapolate(model, chosen, coef, residual, room)
    return False
