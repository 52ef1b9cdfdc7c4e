import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Lasso
from sklearn.model_selection import LeaveOneGroupOut, TimeSeriesSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from shrinklab.analysis.validation.folds import FoldPlan, Scheme, column_choices, make_folds
from shrinklab.analysis.validation.holdout import HoldOut
from shrinklab.datasets import DataError
from tests.studies import changed, sparse_data, study_of, study_of_columns


def labelled(labels, scheme, **plan):
    X, y = sparse_data(len(labels), 2)
    columns = {"a": X[:, 0], "b": X[:, 1], "label": labels, "y": y}
    return study_of_columns(columns, folds=FoldPlan(scheme=scheme, column="label", **plan))


def folds_of(study):
    return make_folds(study.spec.fold_plan, study.table, study.design)


def sklearn_errors(X, y, lam, **splitting):
    model = make_pipeline(StandardScaler(), Lasso(lam, tol=1e-12))
    return -cross_val_score(model, X, y, scoring="neg_mean_squared_error", **splitting)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.integers(1, 30), min_size=3, max_size=25), st.integers(2, 10), st.integers(0, 9))
def test_groups_stay_whole_and_no_fold_is_empty(sizes, count, seed):
    groups = np.repeat(np.arange(len(sizes)), sizes)
    study = labelled([f"g{group}" for group in groups], Scheme.GROUP, count=count, seed=seed)
    folds = folds_of(study)
    assert all(len(set(folds[groups == group])) == 1 for group in range(len(sizes)))
    assert set(folds) == set(range(min(count, len(sizes))))
    assert study.design.names == ("a", "b")


def test_equal_groups_give_equal_folds_that_depend_on_the_seed():
    groups = np.repeat(np.arange(20), 3) * 7
    first, second = (folds_of(labelled(groups, Scheme.GROUP, count=5, seed=s)) for s in (0, 1))
    assert np.bincount(first).tolist() == [12] * 5
    assert (first != second).any()


def test_rows_without_a_group_stay_together():
    folds = folds_of(labelled(["u", "v", None, "w"] * 6, Scheme.GROUP))
    assert len(set(folds[2::4])) == 1


def test_a_fold_column_agrees_with_scikit_learn():
    ids = np.arange(60) % 4 * 10
    study = labelled(ids, Scheme.COLUMN)
    X, y = study.design.X, study.design.y
    expected = sklearn_errors(X, y, 0.3, cv=LeaveOneGroupOut(), groups=ids)
    np.testing.assert_allclose(study.cross_validate_at([0.3]).fold_errors[:, 0], expected)


def test_labels_follow_their_rows_past_a_hold_out():
    groups = np.arange(90) % 9
    study = changed(labelled(groups, Scheme.COLUMN), hold_out=HoldOut(0.3))
    assert len(study.design.rows) < 90
    np.testing.assert_array_equal(folds_of(study), groups[study.design.rows])


def test_time_order_agrees_with_scikit_learn():
    X, y = sparse_data(66)
    study = study_of(X, y, folds=FoldPlan(5, scheme=Scheme.TIME))
    expected = sklearn_errors(X, y, 0.3, cv=TimeSeriesSplit(5))
    np.testing.assert_allclose(study.cross_validate_at([0.3]).fold_errors[:, 0], expected)


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d %b %Y", "%Y-%m-%d %H:%M", "%Y%m%d"]
)
def test_never_trains_on_the_future_or_the_same_day(form):
    days = np.random.default_rng(0).integers(0, 40, 120) * 13
    dates = (pd.Timestamp("2019-11-02") + pd.to_timedelta(days, "D")).strftime(form)
    pairs = folds_of(labelled(dates, Scheme.TIME, count=6))
    assert len(pairs) == 6
    for training, validation in pairs:
        assert set(training) == set(np.flatnonzero(days < days[validation].min()))


def test_dates_with_two_readings_need_a_sorted_file():
    dates = [f"{day:02}/{month:02}/2020" for month in (1, 2, 3) for day in range(1, 9)]
    assert folds_of(labelled(dates, Scheme.TIME, count=2))[0][0].tolist() == list(range(8))
    with pytest.raises(DataError, match="day or the month first"):
        folds_of(labelled(np.random.default_rng(0).permutation(dates), Scheme.TIME))


def test_leave_one_out_matches_the_closed_form_of_least_squares():
    X, y = sparse_data(30, 4)
    ones = np.c_[np.ones(30), X]
    hat = ones @ np.linalg.pinv(ones)
    cv = study_of(X, y, folds=FoldPlan(scheme=Scheme.LEAVE_ONE_OUT)).cross_validate_at([0.0])
    np.testing.assert_allclose(cv.fold_errors[:, 0], ((y - hat @ y) / (1 - np.diag(hat))) ** 2)


def test_repeats_average_their_rounds_without_narrowing_the_band():
    study = study_of(*sparse_data(), folds=FoldPlan(5, seed=3, repeats=3))
    rounds = [
        changed(study, folds=FoldPlan(5, seed)).cross_validate_at(study.cv.lams)
        for seed in (3, 4, 5)
    ]
    np.testing.assert_allclose(study.cv.val_error, sum(cv.val_error for cv in rounds) / 3)
    assert (study.cv.val_se >= np.min([cv.val_se for cv in rounds], axis=0)).all()
    assert len(study.cv.fold_errors) == 15


@pytest.mark.parametrize(
    ("labels", "scheme", "cause"),
    [
        ([1, 2, None] * 5, Scheme.COLUMN, "empty in 5 rows"),
        ([1, 2, None] * 5, Scheme.TIME, "empty in 5 rows"),
        (np.arange(120) // 2, Scheme.COLUMN, "at most 50 folds"),
        (["a"] * 9, Scheme.GROUP, "one value only"),
        (["soon", "later"] * 5, Scheme.TIME, "read as a date"),
        (np.zeros(3001), Scheme.LEAVE_ONE_OUT, "at most 3,000 rows"),
    ],
)
def test_unusable_folds_name_their_cause(labels, scheme, cause):
    with pytest.raises(DataError, match=cause):
        folds_of(labelled(labels, scheme))


def test_only_suitable_columns_are_offered():
    table = labelled(["u", "v"] * 30, Scheme.GROUP).table
    assert column_choices(table, "y", Scheme.GROUP) == ["label"]
    assert column_choices(table, "y", Scheme.TIME) == ["a", "b"]


def test_leave_one_out_is_refused_where_it_would_take_too_long():
    study = study_of(*sparse_data(700, 700), folds=FoldPlan(scheme=Scheme.LEAVE_ONE_OUT))
    with pytest.raises(DataError, match="too long on 700 rows and 700 features"):
        folds_of(study)
