"""Plain coordinate descent that records every update, to be watched and stepped through."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.arrays import Floats, Indices, dot, subtract_multiple
from shrinklab.solvers.inputs import InputError, as_matrix, as_penalty, as_vector
from shrinklab.solvers.jit import inner_kernel, lean_kernel
from shrinklab.solvers.optimality import coordinate_update, objective, worst_violation

Order = Literal["cyclic", "reversed", "random", "greedy"]

MAX_UPDATES = 5_000_000  # 200 MB of record
MAX_GREEDY_FEATURES = 2_000  # choosing needs XᵀX


@dataclass(frozen=True)
class Trace:
    """A run of coordinate descent. The first five arrays have one entry an update."""

    coordinate: Indices
    correlation: Floats  # z, the column's mean product with the partial residual
    old: Floats
    new: Floats
    objective: Floats  # after the update
    start: Floats
    coef: Floats
    sweeps: int  # of p updates each
    converged: bool  # by the same certificate as `fit`

    def coefs_at(self, update_indices: ArrayLike) -> Floats:
        """The coefficients just after each of these updates, one row each; −1 is the start."""
        updates = np.asarray(update_indices, np.intp).reshape(-1)
        if ((updates < -1) | (updates >= len(self.new))).any():
            raise InputError(f"Updates are numbered from −1, the start, to {len(self.new) - 1}.")
        coefs, coef, done = np.empty((len(updates), len(self.start))), self.start.copy(), 0
        for row in np.argsort(updates):
            end = updates[row] + 1
            _replay(coef, self.coordinate[done:end], self.new[done:end])
            coefs[row], done = coef, end
        return coefs


@lean_kernel
def _replay(coef: Floats, coordinates: Indices, values: Floats) -> None:
    for update in range(len(values)):
        coef[coordinates[update]] = values[update]


@inner_kernel
def _update(
    column: Floats, mean_square: float, old: float, l1: float, l2: float, residual: Floats
) -> tuple[float, float]:
    """One coordinate's z and new value. Columns and residual come divided by √n."""
    # Add the column back into the residual, and correlate.
    z = dot(column, residual) + mean_square * old
    # Threshold by λ₁, and divide by the mean square plus λ₂.
    new = coordinate_update(z, mean_square, l1, l2)
    # Take the column out of the residual again, at its new coefficient.
    if new != old:
        subtract_multiple(residual, new - old, column)
    return z, new


@inner_kernel
def _gain(z: float, mean_square: float, old: float, l1: float, l2: float) -> float:
    """How far an update lowers the objective, without subtracting two nearly equal objectives."""
    new = coordinate_update(z, mean_square, l1, l2)
    gain = (mean_square + l2) * (new - old) ** 2 / 2
    if new * old <= 0:
        gain += l1 * abs(old) - (z - (mean_square + l2) * new) * old
    return max(gain, 0.0)


@lean_kernel
def _sweep(
    columns: Floats,
    mean_squares: Floats,
    l1s: Floats,
    l2s: Floats,
    coef: Floats,
    residual: Floats,
    schedule: Indices,
    record: Floats,
) -> None:
    """Update each coordinate of the schedule in turn; `record` takes z, old, new and the gain."""
    for update in range(len(schedule)):
        j = schedule[update]
        old = coef[j]
        z, coef[j] = _update(columns[j], mean_squares[j], old, l1s[j], l2s[j], residual)
        record[update, 0], record[update, 1], record[update, 2] = z, old, coef[j]
        record[update, 3] = _gain(z, mean_squares[j], old, l1s[j], l2s[j])


@lean_kernel
def _plan_greedy(
    gram: Floats, l1s: Floats, l2s: Floats, coef: Floats, correlations: Floats, schedule: Indices
) -> None:
    """Fill a schedule by trying it out: each time, the coordinate whose update gains most."""
    for update in range(len(schedule)):
        best, best_gain, best_z = 0, -1.0, 0.0
        for j in range(len(coef)):
            z = correlations[j] + gram[j, j] * coef[j]
            if coef[j] != 0 or abs(z) > l1s[j] or best_gain < 0:
                gain = _gain(z, gram[j, j], coef[j], l1s[j], l2s[j])
                if gain > best_gain:
                    best, best_gain, best_z = j, gain, z
        new = coordinate_update(best_z, gram[best, best], l1s[best], l2s[best])
        subtract_multiple(correlations, new - coef[best], gram[best])
        coef[best], schedule[update] = new, best


def _with_few_rows(X: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Columns (as rows) and y, divided by √n. Tall data is rotated onto p + 1 rows first.

    A rotation changes no mean product, so the run is the same and its cost is free of n.
    """
    table = np.column_stack((X, y)) / np.sqrt(len(y))
    if len(table) > 2 * table.shape[1]:
        table = np.linalg.qr(table, mode="r")
    return table[:, :-1].T.copy(), table[:, -1].copy()


def trace_descent(
    X: ArrayLike,
    y: ArrayLike,
    l1: float,
    l2: float,
    *,
    factors: ArrayLike | None = None,
    order: Order = "cyclic",
    start: ArrayLike | None = None,
    max_sweeps: int = 10_000,
    seed: int = 0,
) -> Trace:
    """Sweep until the answer is certified, or `max_sweeps` times; always at least once.

    X and y are used as they are (see `standardized`). A random order is shuffled anew for each
    sweep; a greedy one always takes the update that lowers the objective most. A run
    also ends at MAX_UPDATES.
    """
    matrix = as_matrix(X)
    n, p = matrix.shape
    target = as_vector(y, "y", n, "rows")
    l1, l2 = as_penalty(l1, "λ₁"), as_penalty(l2, "λ₂")
    scales = np.ones(p) if factors is None else as_vector(factors, "factors", p, "columns").copy()
    first = np.zeros(p) if start is None else as_vector(start, "start", p, "columns").copy()
    if not (matrix.size and all(np.isfinite(a).all() for a in (matrix, target, scales, first))):
        raise InputError("Coordinate descent needs data with no missing or infinite values.")
    if (scales < 0).any():
        raise InputError("Every penalty factor must be 0 or more.")
    if order not in get_args(Order):
        raise InputError(f"order must be one of {', '.join(get_args(Order))}.")
    if max_sweeps < 1:
        raise InputError("max_sweeps must be 1 or more.")
    if order == "greedy" and p > MAX_GREEDY_FEATURES:
        raise InputError(f"The greedy order takes at most {MAX_GREEDY_FEATURES:,} features.")

    columns, response = _with_few_rows(matrix, target)
    mean_squares = np.einsum("ji,ji->j", columns, columns)
    norms = np.sqrt(mean_squares), float(np.linalg.norm(response))
    gram = columns @ columns.T if order == "greedy" else None
    coef, l1s, l2s = first.copy(), l1 * scales, l2 * scales
    residual = response - coef @ columns
    correlations, random = columns @ residual, np.random.default_rng(seed)
    schedules: list[Indices] = []
    records: list[Floats] = []
    converged = False
    while not converged and len(records) < min(max_sweeps, max(1, MAX_UPDATES // p)):
        schedule = np.arange(p - 1, -1, -1) if order == "reversed" else np.arange(p)
        if order == "random":
            random.shuffle(schedule)
        elif gram is not None:
            _plan_greedy(gram, l1s, l2s, coef.copy(), correlations, schedule)
        schedules.append(schedule)
        records.append(np.empty((p, 4)))
        _sweep(columns, mean_squares, l1s, l2s, coef, residual, schedule, records[-1])
        correlations = columns @ residual
        if worst_violation(correlations, coef, l1, l2, scales, *norms) <= 1:
            residual = response - coef @ columns  # confirm without the drift of the updates
            correlations = columns @ residual
            converged = worst_violation(correlations, coef, l1, l2, scales, *norms) <= 1

    z, old, new, gains = np.concatenate(records).T.copy()
    # Summed from the end, so that small late gains are not lost beside large early ones.
    still_to_gain = np.append(np.cumsum(gains[:0:-1])[::-1], 0.0)
    values = objective(matrix, target, coef, l1, l2, scales) + still_to_gain
    return Trace(
        np.concatenate(schedules), z, old, new, values, first, coef, len(records), converged
    )
