import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso, LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from shrinklab.estimators import ShrinkClassifier, ShrinkRegressor
from shrinklab.solvers import InputError, cross_validate
from tests.solvers.likelihoods import example

X, EVENTS = example("binomial", 150, 8)
NUMBERS = X[:, 0] + EVENTS
LABELS = np.where(EVENTS, "ill", "fine")
WEIGHTS = np.resize([1, 0.5, 3], 150)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")  # other array libraries
@pytest.mark.parametrize("lam", ["min", "1se", 0.01])
@pytest.mark.parametrize("kind", [ShrinkRegressor, ShrinkClassifier])
def test_it_passes_scikit_learns_checks(kind, lam):
    check_estimator(kind(lam, cv=3))


@pytest.mark.parametrize(
    ("kind", "y", "family"),
    [(ShrinkRegressor, NUMBERS, "gaussian"), (ShrinkClassifier, EVENTS, "binomial")],
)
def test_a_rule_picks_the_lambda_of_cross_validation(kind, y, family):
    splitter = KFold(4, shuffle=True, random_state=1)
    for cv, folds in ((10, 10), (splitter, splitter.split(X))):
        expected = cross_validate(X, y, 0.5, family=family, weights=WEIGHTS, folds=folds)
        for rule, index in (("min", expected.index_min), ("1se", expected.index_1se)):
            model = kind(rule, 0.5, cv=cv).fit(X, y, sample_weight=WEIGHTS)
            assert model.lam_ == expected.lams[index]
            assert_allclose(model.coef_.ravel(), expected.path.coefs[index])


def searched(model, setting, values, y, scoring):
    pipeline = Pipeline([("scale", StandardScaler()), ("model", model)])
    search = GridSearchCV(
        pipeline, {f"model__{setting}": values}, scoring=scoring, cv=3, error_score="raise"
    )
    return search.fit(X, y, model__sample_weight=WEIGHTS)


def test_a_weighted_search_over_a_pipeline_agrees_with_the_lasso():
    lams = [0.3, 0.03, 0.003]
    ours = searched(ShrinkRegressor(standardize=False), "lam", lams, NUMBERS, "r2")
    peer = searched(Lasso(tol=1e-12), "alpha", lams, NUMBERS, "r2")
    assert_allclose(ours.cv_results_["mean_test_score"], peer.cv_results_["mean_test_score"])
    assert_allclose(ours.predict(X), peer.predict(X), atol=1e-7)


def test_a_weighted_search_over_a_pipeline_agrees_with_logistic_regression():
    model = ShrinkClassifier(l1_ratio=0, standardize=False)
    ours = searched(model, "lam", [1e-6, 0.1], LABELS, "neg_log_loss")
    strength = 1 / (0.1 * WEIGHTS.sum())
    peer = searched(LogisticRegression(tol=1e-12), "C", [strength], LABELS, "neg_log_loss")
    assert_allclose(ours.predict_proba(X), peer.predict_proba(X), atol=1e-6)
    assert (ours.predict(X) == peer.predict(X)).all()


def test_reordered_columns_and_an_unknown_rule_are_refused():
    frame = pd.DataFrame(X, columns=list("abcdefgh"))
    with pytest.raises(ValueError, match="same order"):
        ShrinkRegressor(0.1).fit(frame, NUMBERS).predict(frame.iloc[:, ::-1])
    with pytest.raises(InputError, match='"min", "1se" or a number'):
        ShrinkRegressor("best").fit(X, NUMBERS)
