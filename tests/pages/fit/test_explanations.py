"""Entries and exits, the account of a zero, AIC and BIC, and the map of mixes."""

import numpy as np
import pytest
from sklearn.linear_model import ElasticNet, LassoLarsIC

from shrinklab.analysis.off_grid import cv_through, path_through
from shrinklab.analysis.validation.folds import FoldPlan
from shrinklab.datasets import DataError, Role
from shrinklab.pages.fit.cross_validation.criteria import information_criteria
from shrinklab.pages.fit.cross_validation.mixes import MIXES, best_curve, mix_curves
from shrinklab.pages.fit.path import entries
from shrinklab.pages.fit.path.entries import find_entries, path_with_knots
from shrinklab.pages.fit.path.zeros import account_for, puzzling_feature
from tests.studies import builtin_study, changed, sparse_data, study_of, study_of_columns

ALL = np.arange(10)


def test_bisection_finds_the_knots_of_lars(monkeypatch):
    exact = find_entries(builtin_study(), ALL)
    monkeypatch.setattr(entries, "MOST_KNOTS", 5)
    bisected = find_entries(builtin_study(), ALL)
    assert (exact.exact, bisected.exact, len(exact.events)) == (True, False, 12)
    for one, other in zip(exact.events, bisected.events, strict=True):
        assert (one.feature, one.enters, one.sign) == (other.feature, other.enters, other.sign)
        assert one.lam == pytest.approx(other.lam, rel=1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_events_match_the_drawn_path_even_where_the_lasso_has_many_answers(seed):
    X, y = sparse_data(p=7, seed=seed)
    study = study_of(np.c_[X, X[:, 0], -X[:, 1], X[:, 2] + X[:, 3]][:, ::-1], y)
    events = find_entries(study, ALL)
    for feature in ALL:
        passed = sum(event.lam > study.path.lams * (1 + 1e-9) for event in events.of(feature))
        inside = np.abs(study.path.std_coefs[:, feature]) > 1e-9
        np.testing.assert_array_equal(passed % 2 == 1, inside)


def test_scikit_learn_changes_its_selection_at_the_knots_of_the_elastic_net():
    study = study_of(*sparse_data(p=10), l1_ratio=0.4, standardize=False)
    events = find_entries(study, ALL).events
    assert len(events) >= 10
    for event in events:
        above, below = (
            ElasticNet(event.lam * shift, l1_ratio=0.4, tol=1e-14)
            .fit(study.design.X, study.design.y)
            .coef_[event.feature]
            for shift in (1.0001, 0.9999)
        )
        assert (above != 0, below != 0) == (not event.enters, event.enters)


def test_a_knot_joins_the_path_once_even_as_a_link_rounds_it():
    study = builtin_study()
    before = study.path.std_coefs.copy()
    events = list(find_entries(study, ALL).events)
    path, points = path_with_knots(study, events, float(f"{events[-1].lam:.7g}"))
    assert len(path.lams) == len(study.path.lams) + 11  # the first knot is λ max
    assert not path.std_coefs[points, [event.feature for event in events]].any()
    np.testing.assert_array_equal(study.path.std_coefs, before)


@pytest.mark.parametrize("lam", [0.0, 3.0, 1e6])
def test_a_lam_off_the_grid_takes_its_place_in_order(lam):
    study = builtin_study()
    cv, path = cv_through(study, lam), path_through(study, lam)
    place = cv.lams.tolist().index(lam)
    assert (np.diff(cv.lams) < 0).all()
    assert cv.val_error[place] == study.cross_validate_at([lam]).val_error[0]
    np.testing.assert_allclose(path.coefs[place], study.fit_at(lam).coef)


@pytest.mark.parametrize(
    "settings",
    [{}, {"l1_ratio": 0.3}, {"standardize": False}, {"roles": (("BP", Role.UNPENALISED),)}],
)
def test_a_coefficient_is_zero_exactly_where_its_correlation_is_under_the_threshold(settings):
    study = builtin_study(**settings)
    X, y, path = study.problem.X, study.problem.y, study.path
    for feature in ALL:
        account = account_for(study, path, feature)
        residuals = y - np.delete(path.std_coefs, feature, 1) @ np.delete(X, feature, 1).T
        direct = np.abs(residuals @ X[:, feature]) / len(y)
        np.testing.assert_allclose(np.abs(account.left), direct, atol=1e-8)
        over = direct > account.threshold * (1 + 1e-7)
        np.testing.assert_array_equal(over, path.std_coefs[:, feature] != 0)


def test_the_twin_that_is_selected_accounts_for_the_other():
    X, y = sparse_data(200, 5)
    X[:, 4] = X[:, 0] + 0.3 * X[:, 4]
    study = study_of(X, y)
    path = path_through(study, 1.0)
    account, row = account_for(study, path, 4), path.lams.tolist().index(1.0)
    assert account.signal > account.threshold[row] > abs(account.left[row])
    assert account.others[account.taken[row].argmax()] == 0


def test_the_first_feature_explained_is_the_strongest_that_was_dropped():
    study = builtin_study()
    assert study.design.names[puzzling_feature(study)] == "S4"


@pytest.mark.parametrize("name", ["AIC", "BIC"])
def test_criteria_equal_scikit_learns_at_its_knots(name):
    study = builtin_study()
    oracle = LassoLarsIC(name.lower()).fit(study.problem.X, study.problem.y)
    constant = 442 * np.log(2 * np.pi * oracle.noise_variance_)
    for lam, expected in zip(oracle.alphas_[1:9], oracle.criterion_[1:9], strict=True):
        criteria = information_criteria(study, lam * (1 + 1e-7))
        score = criteria.scores[name][np.abs(criteria.path.lams - lam).argmin()]
        assert score + constant == pytest.approx(expected, abs=1e-3)


def test_criteria_for_ridge_use_the_trace_of_the_hat_matrix():
    study = study_of(*sparse_data(), l1_ratio=0.0)
    X, y = study.problem.X, study.problem.y
    hat = X @ np.linalg.solve(
        X.T @ X + 80 * study.penalties(study.path.lams[50])[1] * np.eye(12), X.T
    )
    variance = np.linalg.lstsq(X, y)[1][0] / (80 - 13)
    expected = np.sum((y - hat @ y) ** 2) / variance + 2 * np.trace(hat)
    assert information_criteria(study).scores["AIC"][50] == pytest.approx(expected)


def test_whole_weights_count_as_repeated_rows_in_the_criteria():
    X, y = sparse_data(40, 2)
    weights = 1 + np.arange(40) % 3
    columns = {"a": X[:, 0], "b": X[:, 1], "w": weights, "y": y}
    weighted = study_of_columns(columns, roles=(("w", Role.WEIGHT),))
    repeated = study_of(X.repeat(weights, 0), y.repeat(weights))
    scores = [information_criteria(study).scores["BIC"][:100] for study in (weighted, repeated)]
    np.testing.assert_allclose(*scores)


@pytest.mark.parametrize(
    ("data", "cause"), [(sparse_data(13, 12), "13 rows"), (sparse_data(noise=0), "exactly")]
)
def test_criteria_are_refused_without_a_noise_variance(data, cause):
    with pytest.raises(DataError, match=cause):
        information_criteria(study_of(*data))


def test_each_row_of_the_map_is_the_curve_that_a_click_leads_to():
    study = builtin_study(l1_ratio=0.33, folds=FoldPlan(5, seed=4))
    curves = mix_curves(study)
    assert [curve.l1_ratio for curve in curves] == sorted([*MIXES, 0.33])
    for curve in curves:
        taken = changed(study, l1_ratio=curve.l1_ratio)
        np.testing.assert_array_equal(curve.errors, taken.cv.val_error)
        assert taken.grid_index(curve.nearest(1.0)) is not None
    assert best_curve(curves).least == min(curve.errors.min() for curve in curves)
