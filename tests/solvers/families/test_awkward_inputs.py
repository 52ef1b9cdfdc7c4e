"""Outcomes and columns that have broken other tools, and folds that must share out the events."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from shrinklab.solvers import (
    FAMILIES,
    InputError,
    NoFiniteAnswer,
    assign_folds,
    cross_validate,
    fit,
    fit_path,
)
from tests.solvers.likelihoods import LIKELIHOODS, assert_optimal, example

each_family = pytest.mark.parametrize("family", LIKELIHOODS)
X = example("binomial", 120)[0]
TIMES = np.arange(1.0, 121)


@each_family
@pytest.mark.parametrize("lam", [0.02, 0])
def test_units_shifts_and_constant_columns_change_nothing(family, lam):
    X, y = example(family)
    units = np.array([1e-12, 1e9, 1, 1, 1])
    changed = np.column_stack((X * units + [0, 0, 1.7e9, 0, 0], np.full(100, 0.1)))
    model = fit(changed, y, lam, family=family)
    assert model.converged and model.coef[5] == 0
    assert_allclose(model.coef[:5] * units, fit(X, y, lam, family=family).coef, atol=1e-6)


@each_family
@pytest.mark.parametrize("outlier", [False, True])
def test_a_fold_does_not_see_the_one_row_in_which_a_column_varies(family, outlier):
    X, y = example(family)
    X[:, 2] *= outlier
    X[0, 2], ids = 1e9, np.arange(100) % 4
    result = cross_validate(X, y, family=family, lams=[0.05, 0.01], folds=ids)
    alone = cross_validate(
        X, y, family=family, lams=[0.05, 0.01], folds=[(np.flatnonzero(ids), np.arange(0, 100, 4))]
    )
    assert result.converged.all() and np.isfinite(result.fold_errors).all()
    assert_allclose(result.fold_errors[0], alone.fold_errors[0], rtol=1e-5)


@each_family
def test_duplicates_split_evenly_or_take_the_shortest_answer(family):
    X, y = example(family)
    doubled = np.column_stack((X, X[:, 0]))
    for lam, l1_ratio in ((0.05, 0.5), (0.05, 0), (0, 1)):
        model = fit(doubled, y, lam, l1_ratio, family=family)
        assert model.coef[0] == pytest.approx(model.coef[5], abs=1e-6)
        assert model.converged and model.minimum_norm == (lam == 0)
    lasso = fit(doubled, y, 0.02, family=family).predict(doubled)
    assert_allclose(lasso, fit(X, y, 0.02, family=family).predict(X), rtol=1e-6)


@pytest.mark.parametrize("family", ["binomial", "poisson"])  # copies of an event would be ties
def test_whole_weights_are_repeated_rows(family):
    X, y = example(family)
    weights, ids = np.arange(100) % 4, np.arange(100) % 5
    rows = np.repeat(np.arange(100), weights)
    weighted = cross_validate(X, y, family=family, weights=weights, folds=ids)
    repeated = cross_validate(X[rows], y[rows], family=family, folds=ids[rows])
    assert_allclose(weighted.lams, repeated.lams)
    assert_allclose(weighted.fold_errors, repeated.fold_errors, rtol=1e-6)
    assert_allclose(weighted.path.coefs, repeated.path.coefs, atol=1e-6)


@each_family
def test_any_real_array_is_computed_in_double_and_left_alone(family):
    X, y = example(family)
    given = np.asfortranarray(X.astype(np.float32))
    given.flags.writeable = y.flags.writeable = False
    expected = fit(given.astype(np.float64), y, 0.02, family=family).coef
    assert (fit(given, y, 0.02, family=family).coef == expected).all()


SEPARATED = {
    "binomial": (X[:, 0] > 0).astype(float),
    "poisson": np.where(X[:, 0] == X[:, 0].max(), 3.0, 0.0),
    "cox": np.column_stack((np.exp(-X[:, 0]), np.ones(120))),
}


@each_family
def test_separation_is_certified_above_zero_and_refused_at_zero(family):
    y = SEPARATED[family]
    assert_optimal(X, y, fit_path(X, y, lams=np.geomspace(0.1, 1e-8, 8), family=family))
    with pytest.raises(NoFiniteAnswer, match="at λ = 0"):
        fit(X, y, 0, family=family)
    with pytest.raises(NoFiniteAnswer, match="unpenalised"):
        fit(X, y, 0.1, family=family, penalty_factors=[0, 1, 1, 1, 1])


def test_separation_in_a_few_rows_is_found_too():
    X, y = example("binomial")
    X[:, 4] = (np.arange(100) < 20) & (y == 1)
    with pytest.raises(NoFiniteAnswer):
        fit(X, y, 0, family="binomial")


@each_family
@pytest.mark.filterwarnings("error")
def test_a_huge_linear_predictor_does_not_overflow(family):
    X, y = example(family)
    kind, model = FAMILIES[family], fit(X, y, 0.01, family=family)
    assert np.isfinite(model.predict(1e4 * X)).all()
    for metric in kind.metrics.values():
        assert np.isfinite(metric.score(y, model.linear_predictor(1e4 * X)))
    shifted = fit(X, y, 0.01, family=family, offset=np.full(100, 900.0))
    assert shifted.converged
    assert_allclose(shifted.coef, model.coef, atol=1e-6)


def test_counts_of_a_billion():
    X, y = example("poisson")
    path, small = fit_path(X, 1e9 * y, family="poisson"), fit_path(X, y, family="poisson")
    assert_optimal(X, 1e9 * y, path)
    assert_allclose(path.coefs, small.coefs, atol=1e-6)


@pytest.mark.parametrize("times", [TIMES // 30, np.zeros(120)], ids=["some 0", "all tied"])
def test_times_of_zero_and_ties(times):
    y = np.column_stack((times, np.arange(120) % 3 > 0))
    assert_optimal(X, y, fit_path(X, y, lams=[0.02, 0.001, 0], family="cox"))


@pytest.mark.parametrize(
    ("family", "y", "options", "message"),
    [
        ("logistic", TIMES, {}, "family must be one of"),
        ("binomial", TIMES % 2 + 1, {}, "0 or 1"),
        ("binomial", np.ones(120), {}, "only one class"),
        ("binomial", TIMES == 1, {}, "too few events"),
        ("binomial", TIMES % 2, {"metric": "concordance"}, "metric must be one of"),
        ("binomial", TIMES % 2, {"metric": "auc", "folds": 120}, "Too few folds"),
        ("poisson", TIMES - 2, {}, "0 or more"),
        ("poisson", np.zeros(120), {}, "constant"),
        ("poisson", TIMES, {"offset": np.where(TIMES == 8, -np.inf, 0)}, r"\[7\].*exposure of 0"),
        ("cox", TIMES, {}, "a time and an event"),
        ("cox", np.column_stack((-TIMES, TIMES % 2)), {}, "Every time"),
        ("cox", np.column_stack((TIMES, TIMES % 2 + 1)), {}, "1 for an event"),
        ("cox", np.column_stack((TIMES, TIMES % 3)), {}, "1 for an event"),
        ("cox", [[1, "dead"]] * 120, {}, "real numbers"),
        ("cox", np.column_stack((TIMES, 0 * TIMES)), {}, "no event"),
        ("cox", np.ones((120, 2)), {}, "no event that another row outlived"),
    ],
)
def test_an_outcome_that_cannot_be_fitted_is_refused_with_the_cause(family, y, options, message):
    with pytest.raises(InputError, match=message):
        cross_validate(X, y, family=family, **options)


def test_stratified_folds_share_out_each_label_and_the_rows():
    labels = np.repeat(["a", "b", "c"], [7, 31, 65])
    ids = assign_folds(103, 5, seed=3, strata=labels)
    for rows in (labels == "a", labels == "b", labels == "c", slice(None)):
        assert np.ptp(np.bincount(ids[rows], minlength=5)) <= 1
    assert (ids != assign_folds(103, 5, seed=4, strata=labels)).any()


@pytest.mark.parametrize(
    ("family", "metric", "events"), [("binomial", "auc", 3), ("cox", "concordance", 7)]
)
def test_few_events_give_fewer_folds_with_one_in_each(family, metric, events):
    happened = np.arange(120) < events
    y = happened if family == "binomial" else np.column_stack((TIMES, happened))
    result = cross_validate(X, y, family=family, metric=metric)
    assert len(result.fold_errors) == events
    assert result.converged.all() and np.isfinite(result.fold_errors).all()


@each_family
def test_folds_without_an_event_to_train_or_validate_on_are_scored(family):
    happened = np.arange(120) < 10
    y = np.column_stack((TIMES, happened)) if family == "cox" else happened
    result = cross_validate(X, y, family=family, lams=[0.05, 0.01], folds=np.arange(120) // 40)
    assert np.isfinite(result.fold_errors).all() and result.converged.all()


def test_the_one_standard_error_rule_follows_the_metrics_direction():
    result = cross_validate(*example("binomial", 200, 30), family="binomial", metric="auc")
    best = result.val_error.max()
    assert result.val_error[result.index_min] == pytest.approx(best)
    near = result.val_error >= best - result.val_se[result.index_min]
    assert result.index_1se == near.argmax() < result.index_min
