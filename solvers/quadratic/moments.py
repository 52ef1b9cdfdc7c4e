"""Cross-products of the columns: one pass over the rows, after which folds cost a subtraction."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, hstack

from shrinklab.solvers.arrays import Floats, Indices, Sparse, read_only, subtract_multiple
from shrinklab.solvers.data import Data
from shrinklab.solvers.jit import lean_kernel
from shrinklab.solvers.jobs import Meter
from shrinklab.solvers.products import cross_products, padded
from shrinklab.solvers.scaling import (
    Sample,
    is_constant,
    joint_statistics,
    require_finite,
    sample_with,
    scale_rows,
)
from shrinklab.solvers.sparse.cells import needed_shift, scaled, shifted

# A variance this far below the sum it was subtracted from has lost too many digits.
_CANCELLED = 1e-3


@dataclass(frozen=True)
class Gram:
    """XᵀX/n, Xᵀy/n and yᵀy/n on the working scale."""

    xx: Floats
    xy: Floats
    yy: float

    @staticmethod
    def of(X: Floats, p: int, y: Floats) -> "Gram":
        """Of a `padded` X with p columns. `xx` is padded too, as the active-set solver allows."""
        xx = cross_products(X)
        xx *= 1 / len(y)
        return Gram(xx[:p], y @ X[:, :p] / len(y), float(y @ y) / len(y))

    @property
    def x_norms(self) -> Floats:
        return np.sqrt(np.maximum(self.xx.diagonal(), 0.0))

    @property
    def y_norm(self) -> float:
        return math.sqrt(max(self.yy, 0.0))

    def errors(self, coefs: Floats) -> Floats:
        """The mean squared residual of each row of coefficients."""
        explained = np.einsum("kj,kj->k", 2 * self.xy - coefs @ self.xx, coefs)
        return np.maximum(self.yy - explained, 0.0)  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Moments:
    """Weighted cross-products of Z = [X − shift, y − shift, 1], with 0 in missing cells.

    With M the indicator of missing cells, `missing` holds MᵀZ and MᵀM. They give the products
    for any fill value, so each fold imputes its own means without another pass. `products` may
    have columns of zeros added, as a `padded` matrix does.
    """

    shift: Floats
    products: Floats
    missing: Floats | None

    def plus(self, other: "Moments", sign: int = 1) -> "Moments":
        combine = np.add if sign > 0 else np.subtract
        missing = self.missing
        if other.missing is not None:
            missing = combine(0.0 if missing is None else missing, other.missing)
        return Moments(self.shift, combine(self.products, other.products), missing)

    @property
    def weight(self) -> float:
        return float(self.products[-1, len(self.shift)])

    @property
    def squares(self) -> Floats:
        return self.products.diagonal()[:-1]

    def offset_and_variance(self) -> tuple[Floats, Floats]:
        """Each column's mean less its shift, and its variance."""
        sums = self.products[-1, : len(self.shift)]
        absent = 0.0 if self.missing is None else self.missing[0, :-1, -1]
        present = self.weight - absent
        offset = sums / np.where(present > 1e-12 * self.weight, present, np.inf)
        return offset, np.maximum(self.squares - sums * offset, 0.0) / self.weight

    def gram(self, sample: Sample, offset: Floats) -> Gram:
        """These rows on the scale of a sample whose means lie `offset` from the shift."""
        products = self.products
        if self.missing is not None:
            fill = np.append(offset, 0.0)
            cross = fill[:, None] * (self.missing[0] + 0.5 * self.missing[1] * fill)
            products = products[:, : len(fill)] + cross + cross.T
        centre = offset if sample.data.intercept else -self.shift
        p = len(centre) - 1
        xx, last = np.empty((p, p)), np.empty(p + 1)
        multipliers = np.concatenate((sample.multipliers, [1.0]))
        _centre_and_scale(products, centre, multipliers, xx, last)
        return Gram(xx, last[:p], float(last[p]))


@lean_kernel
def _centre_and_scale(
    products: Floats, centre: Floats, multipliers: Floats, xx: Floats, last: Floats
) -> None:
    """Mean products of (z − centre)·multiplier: those within X to `xx`, with y to `last`."""
    p = len(xx)
    sums = products[p + 1]
    weight = sums[p + 1]
    for j in range(p + 1):
        source, out = products[j], xx[j] if j < p else last
        own, excess, scale = centre[j], sums[j] - weight * centre[j], multipliers[j] / weight
        for k in range(len(out)):
            out[k] = (source[k] - own * sums[k] - excess * centre[k]) * scale * multipliers[k]


@lean_kernel
def _add_missing(X: Floats, rows: Indices, block: Floats, missing: Floats, absent: Indices) -> None:
    """Add a block's share of MᵀZ and MᵀM, at a cost that follows the count of missing cells."""
    for i in range(len(rows)):
        row, root, count = X[rows[i]], block[i, X.shape[1] + 1], 0
        for j in range(len(row)):
            absent[count] = j
            count += row[j] != row[j]
        for a in range(count):
            subtract_multiple(missing[0, absent[a]], -root, block[i])
            for b in range(count):
                missing[1, absent[a], absent[b]] += root * root


def rough_centre(data: Data) -> Floats:
    """Means of a few rows: near enough to centre on, and no pass over all of them."""
    return _shift(data, *joint_statistics(data, data.rows[:: 1 + len(data.rows) // 128].copy()))


def _shift(data: Data, mean: Floats, variance: Floats) -> Floats:
    return needed_shift(mean, np.sqrt(variance)) if data.is_sparse else mean


def _sparse_moments(data: Data, X: Sparse, rows: Indices, shift: Floats) -> Moments:
    p, roots = X.shape[1], np.sqrt(data.weights[rows])
    last = csr_array(np.c_[data.y[rows] - shift[p], np.ones(len(rows))])
    Z = scaled(hstack((shifted(X, rows, shift, shift[:p]), last), "csr"), roots, np.ones(p + 2))
    products, missing = (Z.T @ Z).toarray(), None
    require_finite(data, products.diagonal())
    block = X[rows]
    if (absent := np.isnan(block.data)).any():
        M = csr_array((1.0 * absent, block.indices, block.indptr), shape=Z.shape)
        M = scaled(M, roots, np.ones(p + 2))
        missing = np.array([(M.T @ Z).toarray(), (M.T @ M).toarray()])
    return Moments(shift, products, missing)


def moments_of(data: Data, rows: Indices, shift: Floats, meter: Meter) -> Moments:
    if not isinstance(data.X, np.ndarray):
        return _sparse_moments(data, data.X, rows, shift)
    p = data.X.shape[1]
    step = 384 if p < 200 else 768
    buffer, ones = padded(min(step, len(rows)), p + 2), np.ones(p)
    products = missing = None
    for start in range(0, len(rows), step):
        meter.check()
        chunk = rows[start : start + step]
        block, roots = buffer[: len(chunk)], np.sqrt(data.weights[chunk])
        missing_cells = scale_rows(data.X, chunk, roots, shift[:p], shift[:p], ones, block)
        block[:, p] = roots * (data.y[chunk] - shift[p])
        block[:, p + 1] = roots
        products = cross_products(block, products, keep=start > 0)
        if missing_cells:
            missing = np.zeros((2, p + 2, p + 2)) if missing is None else missing
            _add_missing(data.X, chunk, block, missing, np.empty(p, np.intp))
    assert products is not None
    products = products[: p + 2]
    require_finite(data, products.diagonal())
    return Moments(shift, products, missing)


def training_gram(
    data: Data, rows: Indices, moments: Moments, total: Moments, meter: Meter
) -> tuple[Sample, Gram, Floats]:
    """The sample and Gram matrix of `rows`, and the offset of their means from the shift.

    `moments` came from `total` by subtraction, or are the same. A column that cancels against
    it is either constant here, or sends us back to the rows.
    """
    shift = moments.shift
    offset, variance = moments.offset_and_variance()
    mean = shift + offset
    doubtful = np.flatnonzero(variance * moments.weight <= _CANCELLED * total.squares)
    sound = moments.weight > _CANCELLED * total.weight
    if sound and len(doubtful):
        X = data.X[:, doubtful[doubtful < data.X.shape[1]]]
        narrow = replace(data, X=read_only(X) if isinstance(X, np.ndarray) else X)
        exact = [part[: len(doubtful)] for part in joint_statistics(narrow, rows)]  # y is last
        sound = data.intercept and bool(is_constant(*exact).all())
        mean[doubtful], variance[doubtful] = exact
    if not sound:
        mean, variance = joint_statistics(data, rows)
        moments = moments_of(data, rows, _shift(data, mean, variance), meter)
    sample = sample_with(data, rows, mean, variance)
    # From the mean as it was rounded, which is what fills and centres a row.
    return sample, moments.gram(sample, mean - moments.shift), mean - shift
