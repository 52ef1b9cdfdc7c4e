"""A Cholesky factor that follows the active features as they enter and leave.

`upper[:size, :size]` is U, with UᵀU the active block of the matrix; nothing below its diagonal
is ever read.
"""

import math

from shrinklab.solvers.arrays import Floats, Four, dot, dot_four, subtract_four, unsigned
from shrinklab.solvers.jit import inline_kernel, inner_kernel
from shrinklab.solvers.products import add_terms

BLOCK = 16  # columns that may join together; the room for them, and U, are `padded`
_PANEL = 32  # rows of U
_DEPENDENT = 1e-11  # share of a column's mean square that the columns before it must leave over


@inline_kernel
def _four_rows(upper: Floats, top: int, start: int, size: int) -> Four:
    return (
        upper[top, start:size],
        upper[top + 1, start:size],
        upper[top + 2, start:size],
        upper[top + 3, start:size],
    )


@inner_kernel
def _solve_transposed(upper: Floats, start: int, size: int, vectors: Floats) -> None:
    """Overwrite each row of `vectors` with U⁻ᵀ·row, on the entries from a multiple of 4 on."""
    for top in range(start, size - 3, 4):
        first, second, third, fourth = _four_rows(upper, top, top, top + 4)
        rest = _four_rows(upper, top, top + 4, size)
        for r in range(len(vectors)):
            x = vectors[r, top:size]
            a = x[0] / first[0]
            b = (x[1] - a * first[1]) / second[1]
            c = (x[2] - a * first[2] - b * second[2]) / third[2]
            d = (x[3] - a * first[3] - b * second[3] - c * third[3]) / fourth[3]
            x[0], x[1], x[2], x[3] = a, b, c, d
            subtract_four(x[4:], (a, b, c, d), rest)
    for i in range(size - size % 4, size):
        for r in range(len(vectors)):
            x = vectors[r]
            x[i] /= upper[i, i]
            for k in range(i + 1, size):
                x[k] -= x[i] * upper[i, k]


@inner_kernel
def _solve_many_transposed(upper: Floats, size: int, vectors: Floats, count: int) -> None:
    """The same for the first few rows. Beyond each panel of U, the work is a matrix product."""
    panel, width = _PANEL if count > 2 else size + 1, size + -size % 16
    for i in range(size if size > panel else 0):
        upper[i, size:width] = 0.0
    for start in range(0, size, panel):
        end = min(start + panel, size)
        _solve_transposed(upper, start, end, vectors[:count])
        if end < size:
            _negate(vectors[:count], start, end)
            terms, rest = range(unsigned(start), unsigned(end)), vectors[: max(count, 8), end:width]
            add_terms(vectors, upper[:, end:width], terms, True, False, rest)
            _negate(vectors[:count], start, end)


@inner_kernel
def _negate(vectors: Floats, start: int, end: int) -> None:
    for r in range(len(vectors)):
        for i in range(unsigned(start), unsigned(end)):
            vectors[r, i] = -vectors[r, i]


@inner_kernel
def solve(upper: Floats, size: int, vectors: Floats) -> None:
    """Overwrite the first row of `vectors` with (UᵀU)⁻¹·row."""
    _solve_transposed(upper, 0, size, vectors[:1])
    x = vectors[0]
    for i in range(size - 1, size - size % 4 - 1, -1):
        x[i] = (x[i] - dot(upper[i, i + 1 : size], x[i + 1 : size])) / upper[i, i]
    for top in range(size - size % 4 - 4, -1, -4):
        first, second, third, fourth = _four_rows(upper, top, top, top + 4)
        known = dot_four(x[top + 4 : size], _four_rows(upper, top, top + 4, size))
        d = (x[top + 3] - known[3]) / fourth[3]
        c = (x[top + 2] - known[2] - d * third[3]) / third[2]
        b = (x[top + 1] - known[1] - d * second[3] - c * second[2]) / second[1]
        a = (x[top] - known[0] - d * first[3] - c * first[2] - b * first[1]) / first[0]
        x[top], x[top + 1], x[top + 2], x[top + 3] = a, b, c, d


@inner_kernel
def extend(upper: Floats, size: int, room: Floats, count: int) -> int:
    """Border the factor with new columns of the matrix: the first rows of `room`, to the diagonal.

    Returns how many come before the first that depends on earlier ones. A dependent column
    gets a tiny pivot, which keeps the factor usable: a solve then points far along the
    direction in which the fit does not change.
    """
    _solve_many_transposed(upper, size, room, count)
    columns, independent = room[:count], count
    for new in range(len(columns)):
        x, end = columns[new], size + new
        for i in range(size, end):
            other = columns[i - size]
            x[i] = (x[i] - dot(other[:i], x[:i])) / other[i]
        pivot, floor = x[end] - dot(x[:end], x[:end]), _DEPENDENT * x[end]
        if not pivot > floor:
            pivot, independent = floor, min(independent, new)
        x[end] = math.sqrt(pivot)
    for i in range(size + len(columns)):
        for new in range(len(columns)):
            upper[i, size + new] = columns[new, i]
    return independent


@inner_kernel
def remove(upper: Floats, size: int, position: int, carried_row: Floats) -> None:
    """Delete a row and column of the matrix; Givens rotations fold that row into those below."""
    for i in range(position + 1):
        kept, moved = upper[i, position : size - 1], upper[i, position + 1 : size]
        for k in range(len(kept)):
            carried_row[position + k] = moved[k]
        for k in range(len(kept)):
            kept[k] = carried_row[position + k]
    for i in range(position, size - 1):
        below, row, carried = (
            upper[i + 1, i + 1 : size],
            upper[i, i : size - 1],
            carried_row[i:size],
        )
        length = math.sqrt(below[0] * below[0] + carried[0] * carried[0])
        cosine, sine = below[0] / length, carried[0] / length
        for k in range(len(row)):
            lower, upper_entry = below[k], carried[k]
            row[k] = cosine * lower + sine * upper_entry
            carried[k] = cosine * upper_entry - sine * lower
