"""A matrix stored by columns, and its products with a few vectors at a time.

BLAS copies both sides of a product into panels. With a dozen vectors that copy costs as much as
the arithmetic, so these kernels read the columns where they lie, four against four.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shrinklab.solvers.arrays import Floats, Indices, aligned_matrix
from shrinklab.solvers.jit import lean_kernel

Matrix = NDArray[Any]  # of single or double precision
_RUN_BYTES = 4096  # of each column at a time, so that eight runs stay in the nearest cache


@lean_kernel
def _four_runs(matrix: Matrix, top: int, start: int) -> tuple[Matrix, Matrix, Matrix, Matrix]:
    run = slice(start, start + _RUN_BYTES // matrix.itemsize)
    return matrix[top, run], matrix[top + 1, run], matrix[top + 2, run], matrix[top + 3, run]


@lean_kernel
def _plus(sums: Any, multiple: Any, terms: Any) -> Any:
    """sums + multiple·terms, on tuples of four, which stay in registers."""
    (a, b, c, d), (w, x, y, z) = sums, terms
    return a + multiple * w, b + multiple * x, c + multiple * y, d + multiple * z


@lean_kernel
def _add_dots(left: Matrix, right: Matrix, symmetric: bool, out: Floats) -> None:
    """out += left·rightᵀ. Each run is summed in the inputs' precision, and the runs in double."""
    zero = left.dtype.type(0)
    for start in range(0, left.shape[1], _RUN_BYTES // left.itemsize):
        for j in range(0, len(right), 4):
            w, x, y, z = _four_runs(right, j, start)
            for k in range(0, j + 4 if symmetric else len(left), 4):
                a, b, c, d = _four_runs(left, k, start)
                with_a = with_b = with_c = with_d = (zero, zero, zero, zero)
                for i in range(len(w)):
                    terms = w[i], x[i], y[i], z[i]
                    with_a, with_b = _plus(with_a, a[i], terms), _plus(with_b, b[i], terms)
                    with_c, with_d = _plus(with_c, c[i], terms), _plus(with_d, d[i], terms)
                for m in range(4):
                    out[k, j + m] += with_a[m]
                    out[k + 1, j + m] += with_b[m]
                    out[k + 2, j + m] += with_c[m]
                    out[k + 3, j + m] += with_d[m]
    for j in range(len(out) if symmetric else 0):
        for k in range(j):
            out[j, k] = out[k, j]


@lean_kernel
def _four_of(values: Matrix, top: int, j: int) -> Any:
    return values[top, j], values[top + 1, j], values[top + 2, j], values[top + 3, j]


@lean_kernel
def _combine(coefs: Matrix, columns: Matrix, order: Indices, out: Matrix) -> None:
    """out = coefs·columns, passing over the columns whose coefficients are all 0."""
    used = 0
    for j in range(len(columns)):
        is_used = False
        for k in range(len(coefs)):
            is_used |= coefs[k, j] != 0
        order[used if is_used else len(order) - 1 - j + used] = j
        used += is_used
    length = _RUN_BYTES // out.itemsize
    for start in range(0, out.shape[1], length):
        run = slice(start, start + length)
        for k in range(0, len(coefs), 4):
            a, b, c, d = _four_runs(out, k, start)
            for i in range(len(a)):
                a[i] = b[i] = c[i] = d[i] = 0
            for j in range(0, used, 4):
                p, q, r, s = order[j], order[j + 1], order[j + 2], order[j + 3]
                w, x, y, z = columns[p, run], columns[q, run], columns[r, run], columns[s, run]
                of_w, of_x = _four_of(coefs, k, p), _four_of(coefs, k, q)
                of_y, of_z = _four_of(coefs, k, r), _four_of(coefs, k, s)
                for i in range(len(a)):
                    sums = _plus(_plus((a[i], b[i], c[i], d[i]), w[i], of_w), x[i], of_x)
                    a[i], b[i], c[i], d[i] = _plus(_plus(sums, y[i], of_y), z[i], of_z)


@lean_kernel
def _copy(columns: Matrix, sources: Indices, out: Matrix) -> None:
    for j in range(len(sources)):
        if sources[j] >= 0:
            source, target = columns[sources[j]], out[j]
            for i in range(len(target)):
                target[i] = source[i]


class Columns(NamedTuple):
    """`values` has a row for each column. `padded` adds zeros, up to what the kernels take."""

    padded: Matrix
    values: Matrix

    @staticmethod
    def empty(count: int, length: int, dtype: Any = np.float64) -> "Columns":
        padded = aligned_matrix(count + -count % 4, length + -length % 16, dtype)
        padded[count:] = padded[:, length:] = 0
        return Columns(padded, padded[:count, :length])

    @staticmethod
    def holding(values: Matrix, dtype: Any = np.float64) -> "Columns":
        columns = Columns.empty(len(values), values.shape[1], dtype)
        columns.values[:] = values
        return columns

    def copy_from(self, other: "Columns", sources: Indices) -> None:
        """Column j becomes the other's column `sources[j]`, unless that is negative."""
        _copy(other.padded, sources, self.padded)

    def combined(self, coefs: Floats) -> "Columns":
        """One weighted sum of the columns for each row of `coefs`."""
        (count, width), (room, length), dtype = coefs.shape, self.padded.shape, self.padded.dtype
        weights = np.zeros((count + -count % 4, room), dtype)
        weights[:count, :width] = coefs
        padded = aligned_matrix(len(weights), length, dtype)
        _combine(weights, self.padded, np.empty(room, np.intp), padded)
        return Columns(padded, padded[:count, : self.values.shape[1]])

    def dots(self, others: "Columns") -> Floats:
        """The products with these columns, in one row for each of the others."""
        out = np.zeros((len(others.padded), len(self.padded)))
        _add_dots(others.padded, self.padded, others is self, out)
        return np.ascontiguousarray(out[: len(others.values), : len(self.values)])
