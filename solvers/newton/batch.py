"""Up to `LANES` points of a path that are solved in step, one in each column of the arrays."""

from typing import NamedTuple, Protocol

import numpy as np

from shrinklab.solvers.arrays import Floats, aligned_matrix
from shrinklab.solvers.jit import lean_kernel
from shrinklab.solvers.jobs import is_stopped
from shrinklab.solvers.lanes import LANES, filled, load, maximum, store, where
from shrinklab.solvers.newton.anderson import find_shares
from shrinklab.solvers.newton.gradients import Gradient
from shrinklab.solvers.optimality import ROUNDING, TOLERANCE, magnitude, worst_violation

GOAL = 0.8  # share of the allowance at which to stop, so that a recheck agrees
MOST_ROUNDS = 20  # of gradients
MEMORY = 6  # steps that are mixed
_ROUGH = 3000  # single precision serves after violations of this many allowances,
_ROUGH_MISS = 3e-6  # and of this size beside `y_norm`
_ROUGH_NOISE = 2e-7  # the size at which one may be its rounding error

# The rows of `Batch.points`. A violation is a share of the allowance, and NaN once given up.
# `ALLOWANCE`, times a column's norm, is within that column's own. A point is given up if its
# violation passes the deadline, which each round divides by the gain.
L1, L2, VIOLATION, ALLOWANCE, _DEADLINE, _GAIN = range(6)


class Batch(NamedTuple):
    """Penalties and correlations are in units of the subproblem's `y_norm`."""

    factors: Floats
    x_norms: Floats
    points: Floats
    coefs: Floats
    correlations: Floats
    targets: Floats  # where the last few steps led; round r writes to r % MEMORY
    steps: Floats  # and those steps, times the norms
    products: Floats  # room for `find_shares`


class Model(Protocol):
    """The loss to second order, near the points of a batch."""

    def step(self, batch: Batch, rounds: int) -> None:
        """Write the minimum of the model for each point whose violation is above `GOAL`."""


def new_batch(factors: Floats, x_norms: Floats) -> Batch:
    p, fixed = len(factors), 6 + MEMORY * (MEMORY + 1)
    room = aligned_matrix(fixed + (2 + 2 * MEMORY) * p, LANES)
    products, rest = room[6:fixed].reshape(-1, MEMORY, LANES), room[fixed:].reshape(-1, p, LANES)
    targets, steps = rest[2 : 2 + MEMORY], rest[2 + MEMORY :]
    return Batch(factors, x_norms, room[:6], rest[0], rest[1], targets, steps, products)


@lean_kernel
def begin(batch: Batch, l1s: Floats, l2s: Floats, lams: Floats, answers: Floats) -> None:
    """Start each point on the line, against √λ, through the two `answers` before it.

    `lams` holds their values of λ, and then the points'.
    """
    points, reaches = batch.points, batch.products[0]
    earlier, latest = np.sqrt(lams[0]), np.sqrt(lams[1])
    for lane in range(LANES):
        k = min(lane, len(l1s) - 1)
        points[L1, lane], points[L2, lane] = l1s[k], l2s[k]
        points[VIOLATION, lane] = np.inf if k == lane else np.nan  # a spare lane
        reach = (latest - np.sqrt(lams[2 + k])) / (earlier - latest)
        reaches[0, lane] = min(reach, 16.0) if latest < earlier < np.inf else 0.0
    for j in range(len(batch.factors)):
        last = answers[1, j]
        coef = last + load(reaches, 0) * (last - answers[0, j])
        has_kink = l1s[0] * batch.factors[j] > 0
        store(batch.coefs, j, where(coef * last > 0, coef, 0) if has_kink else coef)


@lean_kernel
def judge(batch: Batch, unit: float, rounds: int, rough: bool) -> tuple[int, int]:
    """Bring fresh correlations to the `unit`, and find each point's violation.

    Returns how many points fall short, and how many by more than single precision could hide.
    """
    points, correlations, longest = batch.points, batch.correlations, 0.0
    for j in range(len(batch.factors)):
        store(correlations, j, load(correlations, j) * (1 / unit))
        longest = max(longest, batch.x_norms[j])
    l1, l2, before = load(points, L1), load(points, L2), load(points, VIOLATION)
    worst = worst_violation(correlations, batch.coefs, l1, l2, batch.factors, batch.x_norms, 1.0)
    store(points, VIOLATION, where(before == before, worst, before))
    rounding = ROUNDING * magnitude(batch.coefs, batch.x_norms, 1.0)
    store(points, ALLOWANCE, maximum(TOLERANCE * l1 / longest, rounding))
    # A point must gain digits fast enough to arrive by the last round.
    latest, short, far = points[_DEADLINE], 0, 0
    for k in range(LANES if rounds == 0 else 0):
        points[_GAIN, k] = max(points[VIOLATION, k], 1e4) ** (1.25 / MOST_ROUNDS)
        latest[k] = points[_GAIN, k] ** (MOST_ROUNDS + 1.0)
    store(points, _DEADLINE, load(points, _DEADLINE) / load(points, _GAIN))
    for k in range(LANES):
        found, allowed = points[VIOLATION, k], max(TOLERANCE * points[L1, k], ROUNDING)
        if rough and found * allowed < _ROUGH_NOISE:  # or a feature might enter on noise alone
            found = points[VIOLATION, k] = 0.0
        if found > GOAL and not found < latest[k]:
            found = points[VIOLATION, k] = np.nan
        short += found > GOAL
        far += found > max(_ROUGH, _ROUGH_MISS / allowed)
    return short, far


@lean_kernel
def mix(batch: Batch, rounds: int, accelerate: bool) -> None:
    """Move each point that falls short to its target, or to a mixture of its last few."""
    targets, p = batch.targets, len(batch.factors)
    latest, count = rounds % MEMORY, min(rounds + 1, MEMORY)
    moves, shares = load(batch.points, VIOLATION) > GOAL, batch.products[MEMORY, :count]
    for j in range(p):
        coef = load(batch.coefs, j)
        target = where(moves, load(targets, (latest, j)), coef)
        store(batch.coefs, j, target)
        if accelerate:
            store(targets, (latest, j), target)
            store(batch.steps, (latest, j), (target - coef) * batch.x_norms[j])
    if not accelerate or count == 1:
        return
    find_shares(batch.steps, batch.products, shares)
    for j in range(p):
        mixed, target = filled(shares, 0), load(batch.coefs, j)
        for slot in range(count):
            mixed += load(shares, slot) * (load(targets, (slot, j)) - target)
        mixed += target
        store(batch.coefs, j, where(where(moves, mixed * target, 0) > 0, mixed, target))


@lean_kernel
def iterate(
    batch: Batch,
    gradient: Gradient,
    model: Model,
    unit: float,
    rough: bool,
    accelerate: bool,
    counters: Floats,
) -> int:
    """Step until each point is certified or given up. Returns the points' steps in all.

    With a gradient and a model that kernels cannot take, call its `py_func`.
    """
    steps = 0
    for rounds in range(MOST_ROUNDS + 2):
        gradient.correlate(batch.coefs, rough, batch.correlations)
        short, far = judge(batch, unit, rounds, rough)
        if not (short or rough) or is_stopped(counters):  # a rough round certifies nothing
            break
        model.step(batch, rounds)
        mix(batch, rounds, accelerate)
        rough, steps = rough and 4 * far > short, steps + short
    return steps
