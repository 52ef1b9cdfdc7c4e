"""The sweep operator (Goodnight 1979): Gaussian elimination in place, which can be undone."""

from typing import NamedTuple

import numpy as np

from shrinklab.solvers.arrays import Floats, Indices, aligned_matrix, subtract_multiple, unsigned
from shrinklab.solvers.jit import inner_kernel, lean_kernel
from shrinklab.solvers.products import add_terms, mirror, padded_width

_BLOCK = 24  # features that are swept together
_INDEPENDENT = 100  # least pivot, as a multiple of the damping, of a feature to eliminate


class Swept(NamedTuple):
    """A Hessian H with the features E eliminated, and the rest R.

    The matrix holds −H_EE⁻¹, H_EE⁻¹·H_ER, and the Schur complement in place of H_RR.
    """

    matrix: Floats  # padded
    damping: Floats  # what was added to the diagonal, to outweigh its rounding error
    signs: Floats  # not 0 for an eliminated feature
    ridges: Floats  # what is added to its diagonal for as long as it is eliminated
    new_rows: Floats  # of the features being swept,
    pivot_rows: Floats  # the same as each became the pivot,
    multiples: Floats  # and the multiples of those that every other row gains


def new_swept(features: int) -> Swept:
    width = padded_width(features)
    room, vectors = aligned_matrix(width + 3 * _BLOCK, width), np.zeros((3, features))
    rows = room[width:].reshape(3, _BLOCK, width)
    return Swept(room[:width], vectors[0], vectors[1], vectors[2], rows[0], rows[1], rows[2])


@lean_kernel
def restart(swept: Swept, scale: float, error: float, x_norms: Floats) -> bool:
    """Take up a new matrix, times `scale`, whose entries have this relative `error`.

    Returns whether it is finite.
    """
    matrix, trace = swept.matrix, 0.0
    for i in range(len(matrix)):
        for j in range(len(matrix)):
            matrix[i, j] *= scale
    for j in range(len(x_norms)):
        # The second term is for curvatures that have underflowed.
        swept.damping[j], swept.signs[j] = error * matrix[j, j] + 1e-14 * x_norms[j] ** 2, 0.0
        matrix[j, j] += swept.damping[j]
        trace += matrix[j, j]
    return trace < np.inf


@inner_kernel
def _sweep_block(swept: Swept, features: Indices) -> None:
    """Keeps only the upper triangle right."""
    matrix, rows, pivot_rows = swept.matrix, swept.new_rows, swept.pivot_rows
    for a, j in enumerate(features):
        for i in range(j):
            rows[a, i] = matrix[i, j]
        for i in range(j, len(matrix)):
            rows[a, i] = matrix[j, i]
    for a, j in enumerate(features):
        row, before, multiples = rows[a], pivot_rows[a], swept.multiples[a]
        direction = 1.0 if swept.signs[j] else -1.0
        pivot = row[j] + swept.ridges[j] if swept.signs[j] else row[j]
        if swept.signs[j] and not pivot > _INDEPENDENT * swept.damping[j]:
            swept.signs[j], before[:], multiples[:] = 0.0, 0.0, 0.0
            continue
        for i in range(len(row)):
            before[i], multiples[i] = row[i], row[i] * (-1 / pivot)
        for b in range(len(features)):
            ratio = rows[b, j] / pivot
            subtract_multiple(rows[b], ratio, before)
            rows[b, j] = direction * ratio
        for i in range(len(row)):
            row[i] = -direction * multiples[i]
        row[j] = -1 / pivot - (0.0 if swept.signs[j] else swept.ridges[j])
    terms = range(unsigned(0), unsigned(len(features)))
    add_terms(swept.multiples.T, pivot_rows, terms, True, True, matrix[: len(swept.signs)])
    for a, j in enumerate(features):
        for i in range(j):
            matrix[i, j] = rows[a, i]
        for i in range(j, len(matrix)):
            matrix[j, i] = rows[a, i]


@inner_kernel
def sweep(swept: Swept, features: Indices) -> None:
    """Eliminate or restore each, as its new sign says. One that depends on others keeps sign 0."""
    matrix = swept.matrix
    for first in range(0, len(features), _BLOCK):
        _sweep_block(swept, features[first : first + _BLOCK])
    if len(features):
        mirror(matrix[: len(swept.signs)])
        for j in range(len(swept.signs)):
            if not swept.signs[j] and not matrix[j, j] > swept.damping[j]:
                matrix[j, j] = swept.damping[j]
