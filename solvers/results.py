"""What the solvers hand back."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.arrays import Flags, Floats, Indices
from shrinklab.solvers.inputs import InputError, as_matrix
from shrinklab.solvers.scaling import Scaling


@dataclass(frozen=True)
class Solution:
    """An algorithm's answer on the working scale, one row a λ. Other features are 0."""

    features: Indices  # ascending
    coefs: Floats
    converged: Flags
    errors: Floats  # mean squared residual on the training rows
    minimum_norm: bool = False

    def take(self, points: Indices) -> "Solution":
        coefs, converged, errors = self.coefs[points], self.converged[points], self.errors[points]
        return Solution(self.features, coefs, converged, errors, self.minimum_norm)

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
    return Solution(
        features,
        np.concatenate([part.spread(features) for part in parts]),
        np.concatenate([part.converged for part in parts]),
        np.concatenate([part.errors for part in parts]),
        any(part.minimum_norm for part in parts),
    )


def _imputed(X: ArrayLike, scaling: Scaling) -> Floats:
    matrix = as_matrix(X)
    if matrix.shape[1] != len(scaling.x_fill):
        raise InputError(f"X has {matrix.shape[1]} columns; the fit has {len(scaling.x_fill)}.")
    if np.isfinite(matrix).all():
        return matrix
    if np.isinf(matrix).any():
        raise InputError("X has infinite values.")
    return np.where(np.isnan(matrix), scaling.x_fill, matrix)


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

    def predict(self, X: ArrayLike) -> Floats:
        """One prediction a row. A missing cell takes the training mean."""
        return _imputed(X, self.scaling) @ self.coef + self.intercept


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

    def predict(self, X: ArrayLike) -> Floats:
        """Predictions of shape (rows, k). A missing cell takes the training mean."""
        return _imputed(X, self.scaling) @ self.coefs.T + self.intercepts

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
        )


def path_from(solution: Solution, lams: Floats, l1_ratio: float, scaling: Scaling) -> Path:
    """A solution in the caller's units."""
    features, everything = solution.features, np.arange(len(scaling.x_scale))
    slopes = solution.coefs / scaling.x_scale[features]
    return Path(
        lams=lams,
        coefs=Solution(features, slopes, solution.converged, solution.errors).spread(everything),
        intercepts=scaling.y_mean - slopes @ scaling.x_mean[features],
        converged=solution.converged,
        l1_ratio=l1_ratio,
        std_coefs=solution.spread(everything),
        scaling=scaling,
        minimum_norm=(lams == 0) & solution.minimum_norm,
    )


@dataclass(frozen=True)
class CrossValidation:
    """Mean squared errors at each λ. Folds count by the weight of their validation rows."""

    lams: Floats
    train_error: Floats  # on each fold's own training rows
    val_error: Floats
    val_se: Floats
    fold_errors: Floats  # (folds, k)
    converged: Flags  # in every fold and in `path`
    path: Path  # the fit on all rows

    @property
    def index_min(self) -> int:
        """The largest λ that has the least validation error, up to rounding."""
        return int(np.argmax(self.val_error <= self.val_error.min() * (1 + 1e-12)))

    @property
    def index_1se(self) -> int:
        """The largest λ whose error is within one standard error of the least."""
        best = self.index_min
        return int(np.argmax(self.val_error <= self.val_error[best] + self.val_se[best]))

    @property
    def lam_min(self) -> float:
        return float(self.lams[self.index_min])

    @property
    def lam_1se(self) -> float:
        return float(self.lams[self.index_1se])

    @property
    def edge(self) -> Literal["smallest", "largest"] | None:
        """The end of the grid at which the minimum lies, if it lies at one."""
        if len(self.lams) == 1 or 0 < self.index_min < len(self.lams) - 1:
            return None
        return "smallest" if self.index_min else "largest"
