"""Puts training rows on the working scale: imputed, centred, scaled and weighted."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shrinklab.solvers.arrays import Array, Flags, Floats, Indices, Matrix, read_only, unsigned
from shrinklab.solvers.column_sums import ColumnSums
from shrinklab.solvers.data import Data, check_data
from shrinklab.solvers.inputs import SMALLEST_SPREAD, InputError, MatrixLike, column_label
from shrinklab.solvers.jit import inner_kernel, lean_kernel
from shrinklab.solvers.products import padded
from shrinklab.solvers.sparse.cells import needed_shift, scaled, shifted, sparse_mean_and_variance
from shrinklab.solvers.working_columns import WorkingColumns

# A column whose spread is below this share of its mean varies by rounding alone.
_CONSTANT = 1e-15


@dataclass(frozen=True)
class Scaling:
    """Working x = (x − x_mean) / x_scale, and working y = y − y_mean.

    The means are 0 without an intercept, and the scales 1 without standardising. Only squared
    error centres y or has an s other than 1.
    """

    x_mean: Floats
    x_scale: Floats
    y_mean: float
    y_scale: float  # the s in λ₂ = λ(1 − ρ) / s
    x_fill: Floats  # the training mean, which a missing cell takes


@dataclass(frozen=True)
class Problem:
    """Arrays on which the objective is ‖y − Xβ‖²/2n + Σ factors[j]·(λ₁|β[j]| + λ₂β[j]²/2)."""

    columns: WorkingColumns
    y: Floats
    factors: Floats
    scaling: Scaling

    @cached_property
    def X(self) -> Floats:
        """Dense, even if the data are not."""
        return self.columns.dense()


@dataclass(frozen=True)
class Sample:
    """Some rows of the data with the scaling that they imply. Columns are built on request."""

    data: Data
    rows: Indices
    scaling: Scaling
    multipliers: Floats  # 1 / x_scale, or 0 for a column that can take no part
    x_norms: Floats  # root mean square of each working column
    y_norm: float
    # A sample of more rows, in ascending order, whose columns are these shifted and scaled.
    superset: "Sample | None" = None

    @cached_property
    def unit_columns(self) -> Array:
        """A row for each working column, in single precision and of root mean square 1."""
        rows, roots, p = self.rows, self.root_weights, len(self.x_norms)
        out, step = np.empty((p, len(rows)), np.float32), max(16, 2**16 // p)
        room = padded(step, p, np.float32)
        for start in range(0, len(rows), step):
            some = slice(start, start + step)
            self.transform(rows[some], roots[some], unit=True, out=room)
            out[:, some] = room[: len(rows) - start, :p].T
        return out

    @cached_property
    def root_weights(self) -> Floats:
        weights = self.data.weights[self.rows]
        return np.sqrt(weights / float(weights.mean()))

    @cached_property
    def target(self) -> Floats:
        centred = self.data.y[self.rows] - self.scaling.y_mean
        return self.root_weights * centred * (self.y_norm > 0)

    def columns(
        self, features: Indices | None = None, unit: bool = False, out: NDArray[Any] | None = None
    ) -> NDArray[Any]:
        """The working X, or some ascending columns of it; with `unit`, of root mean square 1."""
        return self.transform(self.rows, self.root_weights, features, unit, out)

    def problem(self) -> Problem:
        columns = self.working(self.rows, self.root_weights)
        return Problem(columns, self.target, self.data.factors, self.scaling)

    def working(
        self, rows: Indices, roots: Floats, features: Indices | None = None
    ) -> WorkingColumns:
        """As `transform`, but sparse if the data are."""
        X, scaling, multipliers = self.data.X, self.scaling, self.multipliers
        if isinstance(X, np.ndarray):
            dense = self.transform(rows, roots, features)
            return WorkingColumns(dense, roots, np.zeros(dense.shape[1]))
        shift = scaling.x_mean * (needed_shift(scaling.x_mean * multipliers, self.x_norms) != 0)
        stored = scaled(shifted(X, rows, scaling.x_fill, shift), roots, multipliers)
        columns = WorkingColumns(stored, roots, (scaling.x_mean - shift) * multipliers)
        return columns if features is None else columns.take(features)

    def transform(
        self,
        rows: Indices,
        root_weights: Floats,
        features: Indices | None = None,
        unit: bool = False,
        out: NDArray[Any] | None = None,
    ) -> NDArray[Any]:
        """Any rows of the data on this sample's scale."""
        X, fill, centre = self.data.X, self.scaling.x_fill, self.scaling.x_mean
        multipliers = self.multipliers
        if unit:
            multipliers = multipliers / np.where(self.x_norms > 0, self.x_norms, 1.0)
        width = len(fill if features is None else features)
        out = np.empty((len(rows), width)) if out is None else out
        if not isinstance(X, np.ndarray):
            some = np.arange(len(fill)) if features is None else features
            scaling = fill[some], centre[some], multipliers[some]
            X = read_only(X[rows][:, some].toarray())
            scale_rows(X, np.arange(len(rows)), root_weights, *scaling, out)
        elif features is None or width == len(fill):
            scale_rows(X, rows, root_weights, fill, centre, multipliers, out)
        else:
            scaling = fill[features], centre[features], multipliers[features]
            _scale_cells(X, rows, features, root_weights, *scaling, out)
        return out


@inner_kernel
def _scaled(value: float, fill: float, centre: float, multiplier: float) -> float:
    return ((fill if value != value else value) - centre) * multiplier


@lean_kernel
def _scale_cells(
    X: Floats,
    rows: Indices,
    features: Indices,
    root_weights: Floats,
    fill: Floats,
    centre: Floats,
    multipliers: Floats,
    out: NDArray[Any],
) -> None:
    """`scale_rows` for a few columns, without first copying them out of X."""
    for i in range(len(rows)):
        row, scaled, root = X[rows[i]], out[i], root_weights[i]
        for j in range(len(features)):
            value = row[unsigned(features[j])]
            scaled[j] = _scaled(value, fill[j], centre[j], multipliers[j]) * root


@lean_kernel
def scale_rows(
    X: Floats,
    rows: Indices,
    root_weights: Floats,
    fill: Floats,
    centre: Floats,
    multipliers: Floats,
    out: NDArray[Any],
) -> int:
    """Write the scaled rows into `out`. Counts the missing cells."""
    missing = 0
    for i in range(len(rows)):
        row, scaled, root = X[rows[i]], out[i], root_weights[i]
        for j in range(len(row)):
            missing += row[j] != row[j]
            scaled[j] = _scaled(row[j], fill[j], centre[j], multipliers[j]) * root
    return missing


def mean_and_variance(X: Matrix, rows: Indices, weights: Floats) -> tuple[Floats, Floats]:
    """Of each column once its missing cells hold the mean."""
    if not isinstance(X, np.ndarray):
        return sparse_mean_and_variance(X, rows, weights)
    mean, spread = ColumnSums.of(X, rows, weights).mean_and_spread()
    return mean, spread / weights[rows].sum()


def require_finite(data: Data, squares: Floats) -> None:
    """`squares` measures the spread of each column of X, and then of y."""
    if not np.isfinite(squares).all():
        index = int(np.isfinite(squares).argmin())
        label = column_label(data.names, index) if index < data.X.shape[1] else "y"
        raise InputError(f"{label} has infinite values, or values too large to square (1e150).")


def is_constant(mean: Floats, variance: Floats) -> Flags:
    return np.sqrt(variance) <= np.maximum(_CONSTANT * np.abs(mean), SMALLEST_SPREAD)


def joint_statistics(data: Data, rows: Indices) -> tuple[Floats, Floats]:
    """Mean and variance of the columns of X followed by y."""
    return _with_y(data, rows, *mean_and_variance(data.X, rows, data.weights))


def _with_y(data: Data, rows: Indices, x_mean: Floats, x_variance: Floats) -> tuple[Floats, Floats]:
    y_mean = y_variance = np.zeros(1)  # a likelihood neither centres nor scales it
    if data.family.is_quadratic:
        y_mean, y_variance = mean_and_variance(data.y.reshape(-1, 1), rows, data.weights)
    variance = np.concatenate((x_variance, y_variance))
    require_finite(data, variance)
    return np.concatenate((x_mean, y_mean)), variance


def sample_with(data: Data, rows: Indices, mean: Floats, variance: Floats) -> Sample:
    """The sample that has these joint statistics. The conventions are glmnet's."""
    constant = is_constant(mean, variance)
    spread = np.where(constant, 0.0, np.sqrt(variance))
    centre = mean if data.intercept else np.zeros(len(mean))
    size = spread if data.intercept else np.hypot(spread, mean)
    y_norm = float(size[-1])
    if data.standardize:
        x_scale = np.where(constant[:-1], 1.0, spread[:-1])
        multipliers = (data.allowed & ~constant[:-1]) / x_scale
    else:
        x_scale = np.ones(len(mean) - 1)
        multipliers = x_scale * (data.allowed & (size[:-1] > 0))
    y_scale = y_norm if data.standardize and y_norm > 0 else 1.0
    y_mean, y_scale = (float(centre[-1]), y_scale) if data.family.is_quadratic else (0.0, 1.0)
    scaling = Scaling(centre[:-1], x_scale, y_mean, y_scale, mean[:-1])
    return Sample(data, rows, scaling, multipliers, size[:-1] * multipliers, y_norm)


def sample_of(data: Data, rows: Indices) -> Sample:
    return sample_with(data, rows, *joint_statistics(data, rows))


class Subsamples:
    """The sample of all rows of dense data, and each fold's at the cost of its rows left out."""

    def __init__(self, data: Data, X: Floats) -> None:
        self._data, self._X, self._sums = data, X, ColumnSums.of(X, data.rows, data.weights)
        self._all = self._sample(data.rows, *self._sums.mean_and_spread())
        self.whole = replace(self._all, superset=self._all)

    def _sample(self, rows: Indices, mean: Floats, spread: Floats) -> Sample:
        data = self._data
        return sample_with(
            data, rows, *_with_y(data, rows, mean, spread / data.weights[rows].sum())
        )

    def without(self, left_out: Indices, rest: Indices) -> Sample:
        sums, whole = self._sums, self._all
        sample = self._sample(rest, *sums.without(self._X, left_out, rest, self._data.weights))
        if sums.has_missing or np.count_nonzero(sample.multipliers[whole.multipliers == 0]):
            return sample
        return replace(sample, superset=whole)


def standardized(
    X: MatrixLike,
    y: ArrayLike,
    *,
    standardize: bool = True,
    intercept: bool = True,
    weights: ArrayLike | None = None,
    penalty_factors: ArrayLike | None = None,
) -> Problem:
    """The problem that `fit` solves for the same arguments; its answer is `Fit.std_coef`.

    Every row and column keeps its place. Constant columns and rows of weight 0 hold zeros.
    """
    data = check_data(X, y, standardize, intercept, weights, penalty_factors)
    sample = sample_of(data, np.arange(len(data.y)))
    return sample.problem()
