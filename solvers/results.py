"""What the solvers hand back."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.arrays import Flags, Floats, Indices, Matrix
from shrinklab.solvers.families import Family, Metric
from shrinklab.solvers.inputs import (
    InputError,
    MatrixLike,
    Names,
    as_offset,
    as_stored,
    column_label,
    columns_in_order,
)
from shrinklab.solvers.scaling import Sample, Scaling
from shrinklab.solvers.sparse.cells import shifted


@dataclass(frozen=True)
class Solution:
    """An algorithm's answer on the working scale, one row a λ. Other features are 0."""

    features: Indices  # ascending
    coefs: Floats
    converged: Flags
    errors: Floats  # mean squared residual on the training rows
    minimum_norm: bool = False
    intercepts: Floats | None = None  # None where centring y has removed them

    def take(self, points: Indices) -> "Solution":
        coefs, converged, errors = self.coefs[points], self.converged[points], self.errors[points]
        intercepts = None if self.intercepts is None else self.intercepts[points]
        return Solution(self.features, coefs, converged, errors, self.minimum_norm, intercepts)

    def spread(self, features: Indices) -> Floats:
        """The coefficients over an ascending superset of the features."""
        if len(features) == len(self.features):
            return self.coefs
        coefs = np.zeros((len(self.coefs), len(features)))
        coefs[:, np.searchsorted(features, self.features)] = self.coefs
        return coefs


def join(parts: list[Solution]) -> Solution:
    """Consecutive stretches of a path as one."""
    if len(parts) == 1:
        return parts[0]
    features = np.unique(np.concatenate([part.features for part in parts]))
    intercepts = [part.intercepts for part in parts if part.intercepts is not None]
    return Solution(
        features,
        np.concatenate([part.spread(features) for part in parts]),
        np.concatenate([part.converged for part in parts]),
        np.concatenate([part.errors for part in parts]),
        any(part.minimum_norm for part in parts),
        np.concatenate(intercepts) if intercepts else None,
    )


def _imputed(X: MatrixLike, scaling: Scaling, names: Names) -> Matrix:
    matrix = as_stored(columns_in_order(X, names))
    if matrix.shape[1] != len(scaling.x_fill):
        raise InputError(f"X has {matrix.shape[1]} columns; the fit has {len(scaling.x_fill)}.")
    cells = matrix if isinstance(matrix, np.ndarray) else matrix.data
    if np.isfinite(cells).all():
        return matrix
    if np.isinf(cells).any():
        places = np.isinf(cells).nonzero()[-1]
        column = int((places if isinstance(matrix, np.ndarray) else matrix.indices[places]).min())
        raise InputError(f"{column_label(names, column)} has infinite values.")
    if isinstance(matrix, np.ndarray):
        return np.where(np.isnan(matrix), scaling.x_fill, matrix)
    return shifted(matrix, np.arange(matrix.shape[0]), scaling.x_fill, np.zeros(0))


@dataclass(frozen=True)
class Fit:
    """The model at one λ."""

    coef: Floats  # in the units of X and y
    intercept: float
    converged: bool  # the optimality conditions hold on every feature
    lam: float
    l1_ratio: float
    std_coef: Floats  # on the working scale
    scaling: Scaling
    minimum_norm: bool  # λ is 0 and many answers fit equally well; this is the shortest
    family: Family
    std_intercept: float  # the linear predictor where every working column is 0
    names: Names

    def linear_predictor(self, X: MatrixLike, offset: ArrayLike | None = None) -> Floats:
        """intercept + Xβ + offset, one a row. A missing cell takes the training mean."""
        eta: Floats = np.asarray(_imputed(X, self.scaling, self.names) @ self.coef) + self.intercept
        return eta if offset is None else eta + as_offset(offset, len(eta))

    def predict(self, X: MatrixLike, offset: ArrayLike | None = None) -> Floats:
        """The mean of each row: a number, a probability, a count or a relative hazard."""
        return self.family.mean(self.linear_predictor(X, offset))


@dataclass(frozen=True)
class Path:
    """The models at k values of λ, in descending order."""

    lams: Floats
    coefs: Floats
    intercepts: Floats
    converged: Flags
    l1_ratio: float
    std_coefs: Floats
    scaling: Scaling
    minimum_norm: Flags
    family: Family
    std_intercepts: Floats
    names: Names

    def linear_predictor(self, X: MatrixLike, offset: ArrayLike | None = None) -> Floats:
        """As `Fit.linear_predictor`, with shape (rows, k)."""
        slopes: Floats = np.asarray(_imputed(X, self.scaling, self.names) @ self.coefs.T)
        etas = slopes + self.intercepts
        return etas if offset is None else etas + as_offset(offset, len(etas))[:, None]

    def predict(self, X: MatrixLike, offset: ArrayLike | None = None) -> Floats:
        """As `Fit.predict`, with shape (rows, k)."""
        return self.family.mean(self.linear_predictor(X, offset))

    def at(self, index: int) -> Fit:
        return Fit(
            coef=self.coefs[index].copy(),
            intercept=float(self.intercepts[index]),
            converged=bool(self.converged[index]),
            lam=float(self.lams[index]),
            l1_ratio=self.l1_ratio,
            std_coef=self.std_coefs[index].copy(),
            scaling=self.scaling,
            minimum_norm=bool(self.minimum_norm[index]),
            family=self.family,
            std_intercept=float(self.std_intercepts[index]),
            names=self.names,
        )


def path_from(solution: Solution, lams: Floats, l1_ratio: float, sample: Sample) -> Path:
    """A solution in the caller's units."""
    scaling, family = sample.scaling, sample.data.family
    features, everything = solution.features, np.arange(len(scaling.x_scale))
    slopes = solution.coefs / scaling.x_scale[features]
    centres = solution.intercepts
    centres = np.full(len(lams), scaling.y_mean) if centres is None else centres
    shifts = slopes @ scaling.x_mean[features]
    return Path(
        lams=lams,
        coefs=Solution(features, slopes, solution.converged, solution.errors).spread(everything),
        intercepts=centres - shifts if family.has_intercept else np.zeros(len(lams)),
        converged=solution.converged,
        l1_ratio=l1_ratio,
        std_coefs=solution.spread(everything),
        scaling=scaling,
        minimum_norm=(lams == 0) & solution.minimum_norm,
        family=family,
        std_intercepts=centres,
        names=sample.data.names,
    )


@dataclass(frozen=True)
class CrossValidation:
    """The metric at each λ. Folds count by the weight of their validation rows."""

    lams: Floats
    train_error: Floats  # on each fold's own training rows
    val_error: Floats
    val_se: Floats
    fold_errors: Floats  # (folds, k); NaN in a fold that the metric cannot score
    converged: Flags  # in every fold and in `path`
    path: Path  # the fit on all rows
    metric: Metric

    def _first_within(self, margin: float) -> int:
        losses = -self.val_error if self.metric.higher_is_better else self.val_error
        return int(np.argmax(losses <= losses.min() + max(margin, 1e-12 * abs(losses.min()))))

    @property
    def index_min(self) -> int:
        """The largest λ that has the best validation score, up to rounding."""
        return self._first_within(0.0)

    @property
    def index_1se(self) -> int:
        """The largest λ whose score is within one standard error of the best."""
        return self._first_within(float(self.val_se[self.index_min]))

    @property
    def lam_min(self) -> float:
        return float(self.lams[self.index_min])

    @property
    def lam_1se(self) -> float:
        return float(self.lams[self.index_1se])

    @property
    def edge(self) -> Literal["smallest", "largest"] | None:
        """The end of the grid at which the best score lies, if it lies at one."""
        if len(self.lams) == 1 or 0 < self.index_min < len(self.lams) - 1:
            return None
        return "smallest" if self.index_min else "largest"
