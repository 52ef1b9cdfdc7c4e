"""Elastic net with many more selected features than rows, by Newton's method on the residual.

Given the residual r, optimality fixes β(r) = soft_threshold(Xᵀr/n, λ₁)/λ₂. What is left is n
equations, r = y − Xβ(r): the gradient of a convex, piecewise quadratic function. Nothing larger
than n × n is ever factored. (Semismooth Newton; Li, Sun and Toh 2018.)
"""

from typing import NamedTuple

import numpy as np

from shrinklab.solvers.arrays import (
    Flags,
    Floats,
    Indices,
    aligned_matrix,
    dot,
    subtract_multiple,
    unsigned,
)
from shrinklab.solvers.jit import inner_kernel, lean_kernel
from shrinklab.solvers.jobs import Meter, is_stopped
from shrinklab.solvers.optimality import AIM, ROUNDING, TOLERANCE
from shrinklab.solvers.products import add_terms, holding
from shrinklab.solvers.quadratic import cholesky
from shrinklab.solvers.quadratic.cholesky import BLOCK

_AT_ONCE = 256  # columns that join the Hessian together


class _State(NamedTuple):
    columns: Floats  # a padded row for each
    entered: Floats  # Σ xxᵀ over the columns that have been selected,
    left: Floats  # and over those that were let go again; only the upper triangles count
    upper: Floats  # the Hessian's Cholesky factor
    new_columns: Floats
    direction: Floats  # of the Newton step, in a single row
    residual: Floats
    earlier: Floats  # the residual at the λ before
    mismatch: Floats  # y − Xβ(residual) − residual
    correlations: Floats
    shifts: Floats  # what the step adds to those
    thresholds: Floats
    selected: Flags
    listed: Indices


@inner_kernel
def _excess(correlation: float, threshold: float) -> float:
    """`soft_threshold` without a branch, so that loops over it vectorise."""
    return correlation - min(max(correlation, -threshold), threshold)


@inner_kernel
def _correlate(state: _State, vector: Floats, out: Floats) -> None:
    for j in range(len(out)):
        out[j] = dot(vector, state.columns[j]) / len(vector)


@inner_kernel
def _match(state: _State, y: Floats, l2: float, coef: Floats) -> tuple[float, bool]:
    """Write β and the mismatch. Returns its root mean square, and whether the selection stands."""
    mismatch, stands = state.mismatch, True
    for i in range(len(y)):
        mismatch[i] = y[i] - state.residual[i]
    for j in range(len(coef)):
        coef[j] = _excess(state.correlations[j], state.thresholds[j]) / l2
        stands &= state.selected[j] == (coef[j] != 0)
        if coef[j] != 0:
            subtract_multiple(mismatch, coef[j], state.columns[j])
    return np.sqrt(dot(mismatch, mismatch) / len(y)), stands


@inner_kernel
def _factor(state: _State, coef: Floats, l2: float) -> None:
    """Of I + XXᵀ/nλ₂, over the columns that are now selected."""
    n, columns, entered, left = len(state.residual), state.columns, state.entered, state.left
    for enters, total in (True, entered), (False, left):
        count = 0
        for j in range(len(coef)):
            state.listed[count] = j
            count += (coef[j] != 0) == enters != state.selected[j]
        for first in range(0, count, _AT_ONCE):
            terms = state.listed[first : min(first + _AT_ONCE, count)].view(np.uintp)
            add_terms(columns.T, columns, terms, True, True, total)
    for j in range(len(coef)):
        state.selected[j] = coef[j] != 0
    scale, trace = 1 / (n * l2), 0.0
    for i in range(n):
        trace += (entered[i, i] - left[i, i]) * scale
    for size in range(0, n, BLOCK):
        block = state.new_columns[: n - size]
        for new in range(len(block)):
            end = size + new
            for i in range(unsigned(end + 1)):
                block[new, i] = (entered[i, end] - left[i, end]) * scale
            block[new, end] += max(1.0, 1e-15 * trace)  # 1, unless rounded away
        cholesky.extend(state.upper, size, state.new_columns, len(block))


@inner_kernel
def _line_search(state: _State, step: Floats, scale: float) -> float:
    """A length, at most 1, that ends near the minimum along the step."""
    correlations, shifts, thresholds = state.correlations, state.shifts, state.thresholds
    descent, low, high, length = dot(step, state.mismatch), 0.0, 1.0, 1.0
    for _ in range(60):
        change = 0.0
        for j in range(len(shifts)):
            there = _excess(correlations[j] + length * shifts[j], thresholds[j])
            change += shifts[j] * (there - _excess(correlations[j], thresholds[j]))
        slope = length * dot(step, step) - descent + change / scale
        if slope > 0.1 * descent:
            high = length
        elif slope < -0.1 * descent and length < 1:
            low = length
        else:
            break
        length = (low + high) / 2
    return length


@lean_kernel
def _follow_path(
    state: _State,
    y: Floats,
    l1s: Floats,
    l2s: Floats,
    l1_factors: Floats,
    coefs: Floats,
    counters: Floats,
) -> None:
    n, residual, step, longest = len(y), state.residual, state.direction[0, : len(y)], 0.0
    for column in state.columns:
        longest = max(longest, np.sqrt(dot(column, column) / n))
    for k in range(len(l1s)):
        l1, l2, reach = l1s[k], l2s[k], 0.0
        if k >= 2 and l1s[k - 2] > l1s[k - 1]:
            reach = min(2.0, (l1s[k - 1] - l1) / (l1s[k - 2] - l1s[k - 1]))
        for i in range(n):
            residual[i], state.earlier[i] = (
                residual[i] + reach * (residual[i] - state.earlier[i]),
                residual[i],
            )
        for j in range(len(l1_factors)):
            state.thresholds[j] = l1 * l1_factors[j]
        _correlate(state, residual, state.correlations)
        # No violation exceeds the root mean square of the mismatch times the column's.
        enough = AIM * max(TOLERANCE * l1 / longest, ROUNDING * np.sqrt(dot(y, y) / n))
        last_miss = np.inf
        for _ in range(100 + 2 * n):
            miss, stands = _match(state, y, l2, coefs[k])
            if not miss > enough or (miss > last_miss / 2 and stands) or is_stopped(counters):
                break
            _factor(state, coefs[k], l2)
            for i in range(n):
                step[i] = state.mismatch[i]
            cholesky.solve(state.upper, n, state.direction)
            _correlate(state, step, state.shifts)
            length = _line_search(state, step, l2 / n)
            subtract_multiple(residual, -length, step)
            subtract_multiple(state.correlations, -length, state.shifts)
            last_miss = miss if length == 1 else np.inf


def solve_dual(
    X: Floats,
    y: Floats,
    l1s: Floats,
    l2s: Floats,
    meter: Meter,
    *,
    l1_factors: Floats,
    start: Floats,
) -> Floats:
    """Coefficients at each (λ₁, λ₂), from the residual `start`. Only λ₁ has factors here."""
    (n, p), columns = X.shape, holding(X.T)
    room, coefs = aligned_matrix(3 * n + BLOCK + 1, columns.shape[1]), np.empty((len(l1s), p))
    room[: 2 * n] = 0.0
    matrices = np.split(room, [n, 2 * n, 3 * n, 3 * n + BLOCK])
    by_column = *np.empty((3, p)), np.zeros(p, np.bool_), np.empty(p, np.intp)
    state = _State(columns, *matrices, *np.tile(start, (3, 1)), *by_column)
    _follow_path(state, np.ascontiguousarray(y), l1s, l2s, l1_factors, coefs, meter.counters)
    meter.check()
    return coefs
