"""Array types, and the vector operations from which the kernels are built."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from shrinklab.solvers.jit import inline_kernel, lean_kernel
from shrinklab.solvers.lanes import LANES, load, store

Array = NDArray[Any]  # of single or double precision
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Four = tuple[Floats, Floats, Floats, Floats]
if TYPE_CHECKING:
    Sparse = csr_array[np.float64]
else:  # scipy 1.15 takes no subscript
    Sparse = csr_array
Matrix = Floats | Sparse
# numba tests every signed index for counting from the end, which keeps a loop from vectorising.
unsigned: Callable[[Any], int] = cast(Any, np.uintp)


def as_dense(matrix: Matrix) -> Floats:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


@inline_kernel
def dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@inline_kernel
def subtract_multiple(target: Floats, multiple: float, source: Floats) -> None:
    for i in range(len(target)):
        target[i] -= multiple * source[i]


@inline_kernel
def subtract_four(
    target: Floats,
    multiples: tuple[float, float, float, float],
    sources: Four,
) -> None:
    """Four `subtract_multiple` in one pass over the target, which takes half the time."""
    (a, b, c, d), (first, second, third, fourth) = multiples, sources
    for i in range(len(target)):
        target[i] -= a * first[i] + b * second[i] + c * third[i] + d * fourth[i]


@inline_kernel
def dot_four(vector: Floats, rows: Four) -> tuple[float, float, float, float]:
    """Four `dot` in one pass, so that none waits for another's sum."""
    first, second, third, fourth = rows
    a = b = c = d = 0.0
    for i in range(len(vector)):
        a += first[i] * vector[i]
        b += second[i] * vector[i]
        c += third[i] * vector[i]
        d += fourth[i] * vector[i]
    return a, b, c, d


@lean_kernel
def _cells_before_line(buffer: NDArray[Any]) -> int:
    return -np.int64(buffer.ctypes.data) % 64 // buffer.itemsize  # type: ignore[return-value]


def aligned_matrix(rows: int, columns: int, dtype: Any = np.float64) -> NDArray[Any]:
    """Room for a matrix that starts on a 64-byte cache line, widened to a multiple of 8."""
    line, width = 64 // np.dtype(dtype).itemsize, columns + -columns % 8
    buffer = np.empty(rows * width + line, dtype)
    start = _cells_before_line(buffer)
    return buffer[start : start + rows * width].reshape(rows, width)


def read_only(array: Floats) -> Floats:
    """A contiguous read-only view, so that kernels compile for one kind of input only."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


def row_blocks(matrix: Array) -> list[slice]:
    """A few rows at a time, which stay in the cache from one operation to the next."""
    step = max(1, 2**15 * len(matrix) // max(1, matrix.size))
    return [slice(start, start + step) for start in range(0, len(matrix), step)]


@lean_kernel
def add_to_columns(vector: Floats, multiple: float, matrix: Array, out: Array) -> None:
    """out = vector + multiple·matrix, in each of `LANES` columns or in one vector."""
    for i in range(len(vector)):
        store(out, i, vector[i] + multiple * load(matrix, i))


def in_lanes(matrix: Floats, rows: Indices | None = None) -> Iterator[Floats]:
    """Copies of `LANES` columns at a time. Each overwrites the one before; zeros fill the last."""
    group = aligned_matrix(len(matrix), LANES)
    for start in range(0, matrix.shape[1], LANES):
        some = matrix[slice(None) if rows is None else rows, start : start + LANES]
        group[:, : some.shape[1]], group[:, some.shape[1] :] = some, 0.0
        yield group
