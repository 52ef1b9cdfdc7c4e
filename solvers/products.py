"""Matrix products in which one side is narrow, or both sides are the same.

BLAS copies both sides of a product into panels. With a few dozen columns on one side that copy
costs as much as the arithmetic, so these kernels read the other side where it lies. The narrow
side and the result are `padded`.
"""

from typing import Any

import numpy as np

from shrinklab.solvers.arrays import Array, Floats, aligned_matrix, unsigned
from shrinklab.solvers.jit import inner_kernel, lean_kernel
from shrinklab.solvers.lanes import LANES, filled, load, prefetch, store

_RUN = 256  # terms that are summed in the inputs' precision, before they join the result
CACHED_BYTES = 2**18  # that stay in the cache beside as many again
_WORTH_A_KERNEL = 10**6  # multiplications; below that, a first fit is spared the compiling


def single_precision_error(terms: int) -> float:
    """A bound on the rounding error in a product of two vectors of length 1."""
    return (min(terms, _RUN) + terms / _RUN + 8) * 2.0**-24


def padded_width(columns: int) -> int:
    width = columns + -columns % 16
    return width + 16 * (width % 128 == 0)  # or all rows would compete for one place in the cache


def padded(rows: int, columns: int, dtype: Any = np.float64) -> Array:
    """Room for a matrix, with columns of zeros added up to a whole number of vectors."""
    matrix = aligned_matrix(rows, padded_width(columns), dtype)
    matrix[:, columns:] = 0
    return matrix


def holding(values: Array, dtype: Any = np.float64) -> Array:
    """A `padded` copy."""
    matrix = padded(*values.shape, dtype)  # type: ignore[call-arg]
    matrix[:, : values.shape[1]] = values
    return matrix


@inner_kernel
def add_terms(left: Array, right: Array, terms: Any, keep: bool, upper: bool, out: Array) -> None:
    """out = left[:, terms]·right[terms], plus what it held if `keep`, for as many rows as it has.

    With `upper`, only the diagonal and what lies above it are sure to be written.
    """
    count = len(out)  # eight rows at a time, or one if there are fewer
    for i in range(count if count < 8 else 0):
        for start in range(0, right.shape[1], LANES):
            total = load(out, (i, start)) if keep else filled(out, 0)
            for k in terms:
                total += left[i, k] * load(right, (k, start))
            store(out, (i, start), total)
    # What will be read next is fetched meanwhile: the next terms or, if these are many, rows.
    fits = count * len(terms) * left.itemsize <= CACHED_BYTES
    ahead, later = unsigned(0 if fits else 24), unsigned(len(terms) if fits else 0)
    for done in range(0, count if count >= 8 else 0, 8):
        top = min(done, count - 8)
        i = unsigned(top)
        for start in range(done - done % LANES if upper else 0, right.shape[1], LANES):
            a = b = c = d = e = f = g = h = filled(right, 0)
            for k in terms:
                prefetch(left, (i + ahead + (k & unsigned(7)), k + later))
                term = load(right, (k, start))
                a, b = a + left[i, k] * term, b + left[i + unsigned(1), k] * term
                c, d = c + left[i + unsigned(2), k] * term, d + left[i + unsigned(3), k] * term
                e, f = e + left[i + unsigned(4), k] * term, f + left[i + unsigned(5), k] * term
                g, h = g + left[i + unsigned(6), k] * term, h + left[i + unsigned(7), k] * term
            sums = a, b, c, d, e, f, g, h
            for row in range(8):
                if top + row >= done:
                    place = top + row, start
                    store(out, place, sums[row] + (load(out, place) if keep else filled(out, 0)))


@inner_kernel
def multiply_dense(left: Array, right: Array, keep: bool, upper: bool, out: Array) -> None:
    """`add_terms` for every row of `right`."""
    run = len(right) // (len(right) // _RUN + 1) + 1  # evenly, so that no short one is left over
    for first in range(0, max(1, len(right)), run):
        terms = range(unsigned(first), unsigned(min(first + run, len(right))))
        add_terms(left, right, terms, keep or first > 0, upper, out)


@inner_kernel
def mirror(matrix: Floats) -> None:
    """Copy what lies above the diagonal to below it."""
    for first in range(0, len(matrix), 32):
        for i in range(first, len(matrix)):
            for j in range(unsigned(first), unsigned(min(first + 32, i))):
                matrix[i, j] = matrix[j, i]


@lean_kernel
def _multiply_by_rows(
    starts: Array, columns: Array, cells: Array, right: Array, out: Array
) -> None:
    for i in range(len(starts) - 1):
        for start in range(0, right.shape[1], LANES):
            total = filled(right, 0)
            for k in range(unsigned(starts[i]), unsigned(starts[i + 1])):
                total += cells[k] * load(right, (columns[k], start))
            store(out, (i, start), total)


@lean_kernel
def _multiply_by_columns(
    starts: Array, rows: Array, cells: Array, right: Array, out: Array
) -> None:
    out[:] = 0
    for j in range(len(starts) - 1):
        for start in range(0, right.shape[1], LANES):
            term = filled(out, 0) + load(right, (j, start))
            for k in range(unsigned(starts[j]), unsigned(starts[j + 1])):
                store(out, (rows[k], start), load(out, (rows[k], start)) + cells[k] * term)


@lean_kernel
def _write_product(left: Array, right: Array, out: Array) -> None:
    multiply_dense(left, right, False, False, out)


def multiply(left: Any, right: Array, out: Array) -> Array:
    """Write left·right, where `left` is dense or compressed sparse."""
    if not isinstance(left, np.ndarray):
        kernel = _multiply_by_rows if left.format == "csr" else _multiply_by_columns
        kernel(left.indptr, left.indices, left.data, right, out)
    else:
        _write_product(left, right, out)
    return out


def product(left: Any, right: Floats) -> Floats:
    """left·right, of any two matrices."""
    count = right.shape[1]
    if left.size * count < _WORTH_A_KERNEL or count < 4:
        return np.asarray(left @ right)
    return multiply(left, holding(right), padded(left.shape[0], count))[:, :count]


@lean_kernel
def _write_cross_products(matrix: Array, keep: bool, out: Floats) -> None:
    multiply_dense(matrix.T, matrix, keep, True, out)
    mirror(out)


def cross_products(matrix: Array, out: Floats | None = None, keep: bool = False) -> Floats:
    """MᵀM of a `padded` matrix in double precision, plus what `out` held if `keep`."""
    out = aligned_matrix(matrix.shape[1], matrix.shape[1]) if out is None else out
    if matrix.size * len(out) >= _WORTH_A_KERNEL:
        _write_cross_products(matrix, keep, out)
    else:
        with np.errstate(all="ignore"):
            out[:] = matrix.T @ matrix + out if keep else matrix.T @ matrix
    return out


@lean_kernel
def _add_weighted(matrix: Array, roots: Floats, room: Array, out: Floats) -> None:
    for first in range(0, len(matrix), len(room)):
        rows = room[: len(matrix) - first]
        for i in range(len(rows)):
            for start in range(0, rows.shape[1], LANES):
                store(rows, (i, start), roots[first + i] * load(matrix, (first + i, start)))
        multiply_dense(rows.T, rows, first > 0, True, out)
    mirror(out)


def weighted_cross_products(matrix: Array, roots: Floats, out: Floats) -> None:
    """`cross_products` with each row times its root, without a copy of them all."""
    _add_weighted(matrix, roots, aligned_matrix(_RUN - 1, matrix.shape[1], matrix.dtype), out)
