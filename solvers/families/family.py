"""What a family gives to its callers (`Family`, `Metric`) and to the solver (`Loss`).

η, `eta`, is the linear predictor: one value a row. `etas` is one η, or a matrix with one a column.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.arrays import Array, Floats, Indices
from shrinklab.solvers.inputs import InputError, as_vector
from shrinklab.solvers.jit import kernel_method

LARGEST_EXPONENT = 600.0  # leaves room to weigh and sum what exp returns


def bounded_exp(values: ArrayLike) -> Floats:
    return np.exp(np.minimum(values, LARGEST_EXPONENT))


def _checked(y: ArrayLike, eta: ArrayLike, weights: ArrayLike | None) -> tuple[Floats, ...]:
    outcome = np.asarray(y, np.float64)
    n = len(outcome)
    row_weights = np.ones(n) if weights is None else as_vector(weights, "weights", n, "rows")
    return outcome, as_vector(eta, "eta", n, "rows"), row_weights


@dataclass(frozen=True)
class Metric:
    """A measure of how well a linear predictor matches an outcome."""

    name: str
    label: str
    higher_is_better: bool
    scores: Callable[[Floats, Floats, Floats], Floats]  # of y, etas and positive weights
    # Whether held-out rows are scored by what they add to the training rows' total, not alone.
    by_difference: bool = False

    def score(self, y: ArrayLike, eta: ArrayLike, weights: ArrayLike | None = None) -> float:
        """NaN where it is undefined, as AUC is on one class."""
        outcome, predictor, row_weights = _checked(y, eta, weights)
        used = row_weights > 0
        if not used.any():
            return math.nan
        return float(self.scores(outcome[used], predictor[used, None], row_weights[used])[0])


class Terms(Protocol):
    """A loss as a kernel can take it: a NamedTuple with this `kernel_method`."""

    def residuals(self, first: int, etas: Array) -> None:
        """As `Loss.residuals`. With a diagonal Hessian, it takes any rows from the `first` on."""


class Hessians(Protocol):
    """A loss's Hessians in η, one a lane: a NamedTuple with this field and `kernel_method`."""

    @property
    def diagonal(self) -> Array:
        """As `Loss.curvatures`."""

    def couple(self, vectors: Array) -> None:
        """Overwrite each vector v with diagonal·v − Hessian·v."""


class _Diagonal(NamedTuple):
    diagonal: Array

    @kernel_method
    def couple(self, vectors: Array) -> None:
        vectors[:] = 0


class Loss(ABC):
    """Half the mean deviance of some rows, as a function of their linear predictor."""

    has_diagonal_hessian: ClassVar[bool] = True

    def __init__(self, y: Floats, weights: Floats) -> None:
        """The rows come in the family's `order`, and their weights are positive."""
        self.y: Floats = y
        self.weights: Floats = weights / weights.sum()

    @abstractmethod
    def deviances(self, etas: Floats) -> Floats:
        """Twice the loss, for each linear predictor."""

    @abstractmethod
    def terms(self, *lanes: int) -> Terms:
        """For one η at a time or, given `LANES`, for so many."""

    def residuals(self, etas: Array) -> Array:
        """Overwrite one η, or `LANES` of them, with minus the gradient: weight·(y − μ)."""
        self.terms(*etas.shape[1:]).residuals(0, etas)
        return etas

    @abstractmethod
    def curvatures(self, etas: Array) -> Array:
        """The diagonal of the Hessian, or a close bound on it, at one η or `LANES` of them."""

    def hessians(self, etas: Array) -> Hessians:
        """At `LANES` of η."""
        return _Diagonal(self.curvatures(etas).astype(etas.dtype, copy=False))

    def hessian_root(self, X: Array, eta: Floats, out: Array) -> Array:
        """Fill `out` with an A for which AᵀA is the Hessian in the coefficients of X."""
        np.multiply(X, np.sqrt(self.curvatures(eta))[:, None], out=out)
        return out

    @property
    def has_minimum(self) -> bool:
        """False where the intercept alone would run to infinity, or no row can be compared."""
        return True

    def intercept_guess(self, offset: Floats) -> float:
        """A finite intercept at or near the best for a model with no features."""
        return 0.0


class Family(ABC):
    """A kind of outcome, and the loss with which it is fitted."""

    name: ClassVar[str]
    metrics: ClassVar[dict[str, Metric]]  # the first is the default
    loss: ClassVar[type[Loss]]
    has_intercept: ClassVar[bool] = True
    is_quadratic: ClassVar[bool] = False  # one least-squares problem is then the whole fit
    nothing_to_fit: ClassVar[str] = "y is constant, so there is nothing to predict."
    unbounded_when: ClassVar[str] = ""  # ends "No finite answer exists: the features …"

    def __repr__(self) -> str:
        return f"FAMILIES[{self.name!r}]"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self)

    def __hash__(self) -> int:
        return hash(self.name)

    @abstractmethod
    def mean(self, eta: ArrayLike) -> Floats:
        """The inverse link."""

    def outcome(self, y: ArrayLike, n: int) -> Floats:
        """y as an array for n rows; `InputError` if this family cannot take it."""
        values = as_vector(y, "y", n, "rows")
        if not np.isfinite(values).all():
            raise InputError("y has missing or infinite values; leave those rows out.")
        return values

    def response(self, y: Floats) -> Floats:
        """The one number a row from which its residual is measured."""
        return y

    def order(self, y: Floats) -> Indices:
        """The order in which the loss takes its rows."""
        return np.arange(len(y))

    def strata(self, y: ArrayLike) -> Indices | None:
        """The classes that folds should share evenly, if there are any."""
        return None

    def most_folds(self, y: ArrayLike) -> int:
        """The most stratified folds of which each holds enough to be scored."""
        return len(np.asarray(y))

    def is_constant(self, y: ArrayLike, weights: ArrayLike | None = None) -> bool:
        """Whether there is nothing to fit."""
        values = rows_with_weight(y, weights)
        return not len(values) or bool(values.min() == values.max())

    def metric(self, name: str | None = None) -> Metric:
        """The metric of this name, or the default."""
        if name is None:
            return next(iter(self.metrics.values()))
        if not isinstance(name, str) or name not in self.metrics:
            raise InputError(f"metric must be one of {', '.join(self.metrics)} for {self.name}.")
        return self.metrics[name]

    def deviance(self, y: ArrayLike, eta: ArrayLike, weights: ArrayLike | None = None) -> float:
        """The weighted mean a row."""
        loss, _, predictor = self.loss_on(y, eta, weights)
        return float(loss.deviances(predictor))

    def residuals(self, y: ArrayLike, eta: ArrayLike, weights: ArrayLike | None = None) -> Floats:
        """y − μ for each row, not multiplied by its weight; 0 where that weight is 0."""
        loss, rows, predictor = self.loss_on(y, eta, weights)
        residuals = np.zeros(len(np.asarray(y)))
        residuals[rows] = loss.residuals(predictor) / loss.weights
        return residuals

    def curvature(self, y: ArrayLike, eta: ArrayLike, weights: ArrayLike | None = None) -> Floats:
        """Each row's second derivative (for Cox, its expected events), scaled as `residuals`."""
        loss, rows, predictor = self.loss_on(y, eta, weights)
        curvatures = np.zeros(len(np.asarray(y)))
        curvatures[rows] = loss.curvatures(predictor) / loss.weights
        return curvatures

    def loss_on(
        self, y: ArrayLike, eta: ArrayLike, weights: ArrayLike | None
    ) -> tuple[Loss, Indices, Floats]:
        """The loss of the rows that have weight, those rows in its order, and their η."""
        outcome, predictor, row_weights = _checked(y, eta, weights)
        rows = self.order(outcome)
        rows = rows[row_weights[rows] > 0]
        return self.loss(outcome[rows], row_weights[rows]), rows, predictor[rows]


def rows_with_weight(y: ArrayLike, weights: ArrayLike | None) -> Floats:
    values = np.asarray(y, np.float64)
    return values if weights is None else values[np.asarray(weights) > 0]


def by_name(*metrics: Metric) -> dict[str, Metric]:
    return {metric.name: metric for metric in metrics}
