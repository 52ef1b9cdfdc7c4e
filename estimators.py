"""Estimators for scikit-learn's pipelines and searches. They need `shrinklab[sklearn]`."""

import warnings
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import check_cv
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from shrinklab.solvers import FAMILIES, InputError, cross_validate, fit
from shrinklab.solvers.arrays import Floats

__all__ = ["ShrinkClassifier", "ShrinkRegressor"]


class _ShrinkEstimator(BaseEstimator):  # type: ignore[misc]
    def __init__(
        self,
        lam: float | Literal["min", "1se"] = "min",
        l1_ratio: float = 1.0,
        *,
        cv: Any = 10,
        metric: str | None = None,
        seed: int = 0,
        standardize: bool = True,
        fit_intercept: bool = True,
        penalty_factors: ArrayLike | None = None,
    ) -> None:
        self.lam = lam
        self.l1_ratio = l1_ratio
        self.cv = cv
        self.metric = metric
        self.seed = seed
        self.standardize = standardize
        self.fit_intercept = fit_intercept
        self.penalty_factors = penalty_factors

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _checked(self, X: ArrayLike, y: ArrayLike) -> Any:
        return validate_data(
            self, X, y, dtype=np.float64, ensure_all_finite="allow-nan", ensure_min_samples=2
        )

    def _folds(self, X: Floats, y: Floats) -> Any:
        if isinstance(self.cv, int | np.integer):
            return min(self.cv, len(X))
        return check_cv(self.cv, y, classifier=is_classifier(self)).split(X, y)

    def _solve(self, X: Floats, y: Floats, weights: ArrayLike | None, family: str) -> None:
        options: dict[str, Any] = {
            "l1_ratio": self.l1_ratio,
            "family": family,
            "standardize": self.standardize,
            "intercept": self.fit_intercept,
            "weights": weights,
            "penalty_factors": self.penalty_factors,
        }
        if not isinstance(self.lam, str):
            self.cv_, self.fit_ = None, fit(X, y, self.lam, **options)
        elif self.lam in ("min", "1se"):
            folds = self._folds(X, y)
            cv = cross_validate(X, y, folds=folds, seed=self.seed, metric=self.metric, **options)
            index = cv.index_min if self.lam == "min" else cv.index_1se
            self.cv_, self.fit_ = cv, cv.path.at(index)
        else:
            raise InputError(f'lam must be "min", "1se" or a number, not {self.lam!r}.')
        if not self.fit_.converged:
            warnings.warn("The fit is not certified as optimal.", ConvergenceWarning, stacklevel=3)
        self.lam_ = self.fit_.lam

    def _linear_predictor(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False)
        return self.fit_.linear_predictor(X)


class ShrinkRegressor(RegressorMixin, _ShrinkEstimator):  # type: ignore[misc]
    """Lasso (`l1_ratio` 1), ridge (0) or elastic net, for a number.

    `lam` is λ itself, or the rule by which cross-validation chooses it: "min" or "1se". `cv` is a
    count of folds, shuffled by `seed`, or a scikit-learn splitter or list of splits.

    After `fit`: `coef_`, `intercept_`, `lam_`, and the solver's own results `fit_` and `cv_`
    (None where `lam` is a number).
    """

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        matrix, target = self._checked(X, y)
        self._solve(matrix, target, sample_weight, "gaussian")
        self.coef_, self.intercept_ = self.fit_.coef, self.fit_.intercept
        return self

    def predict(self, X: ArrayLike) -> Floats:
        return self._linear_predictor(X)


class ShrinkClassifier(ClassifierMixin, _ShrinkEstimator):  # type: ignore[misc]
    """Penalised logistic regression for two classes, with the settings of `ShrinkRegressor`.

    The event is `classes_[1]`. As in `LogisticRegression`, `coef_` is a matrix of one row.
    """

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        matrix, labels = self._checked(X, y)
        check_classification_targets(labels)
        self.classes_, events = np.unique(labels, return_inverse=True)
        if len(self.classes_) > 2:
            raise InputError(
                f"Only binary classification is supported. y has {len(self.classes_)} classes."
            )
        self._solve(matrix, events.astype(np.float64), sample_weight, "binomial")
        self.coef_, self.intercept_ = self.fit_.coef[None], np.array([self.fit_.intercept])
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """The log odds of `classes_[1]`."""
        return self._linear_predictor(X)

    def predict_proba(self, X: ArrayLike) -> Floats:
        return FAMILIES["binomial"].mean(np.outer(self.decision_function(X), [-1, 1]))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        chosen = (self.decision_function(X) > 0).astype(np.intp)
        return np.asarray(self.classes_[chosen])
