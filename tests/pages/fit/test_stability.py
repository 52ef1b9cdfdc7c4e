import numpy as np
import pytest
from sklearn.linear_model import ElasticNet
from sklearn.preprocessing import scale

from shrinklab.analysis.groups import correlated_groups
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.validation.folds import FoldPlan, Scheme
from shrinklab.datasets import DataError, Role
from shrinklab.datasets.outcome import OutcomeKind
from shrinklab.pages.fit.stability.frequencies import tally
from shrinklab.pages.fit.stability.selection import (
    Resampling,
    false_selection_bound,
    half_sample,
    select,
)
from tests.studies import builtin_study, sparse_data, study_of, study_of_columns

LASSO, NET = Penalty.LASSO, Penalty.ELASTIC_NET


def half_samples(study, resampling):
    return [half_sample(study, resampling.seed, index) for index in range(resampling.count)]


def test_frequencies_of_features_and_groups_equal_scikit_learns():
    X, y = sparse_data(61)
    study, resampling = study_of(X, y, l1_ratio=0.5), Resampling(20, seed=2, mix=0.2)
    group = np.array([3, 7, 9])
    found = tally(study, [select(study, resampling), select(study, resampling, 0.7)], [group])
    unit = next(i for i, members in enumerate(found.members) if len(members) > 1)
    for row in (40, found.lams.tolist().index(0.7)):
        l1 = found.lams[row] * 0.5
        for penalty, mix in ((LASSO, 1.0), (NET, 0.2)):
            selected = []
            for rows in half_samples(study, resampling):
                l2 = l1 / mix * (1 - mix) / y[rows].std()
                model = ElasticNet(l1 + l2, l1_ratio=l1 / (l1 + l2), tol=1e-12)
                selected.append(model.fit(scale(X[rows]), y[rows]).coef_ != 0)
            np.testing.assert_allclose(found.of_features[penalty][row], np.mean(selected, axis=0))
            together = np.array(selected)[:, group].any(axis=1).mean()
            assert found.of_units[penalty][row, unit] == pytest.approx(together)


def test_halves_are_seeded_and_complementary():
    study = study_of(*sparse_data(41))
    first, again, other = (half_samples(study, Resampling(6, seed)) for seed in (0, 0, 1))
    assert [len(rows) for rows in first] == [20] * 6
    assert not set(first[2]) & set(first[3])
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_groups_of_rows_are_never_split():
    X, y = sparse_data(60, 2)
    columns = {"a": X[:, 0], "site": np.arange(60) // 5, "y": y}
    study = study_of_columns(columns, folds=FoldPlan(scheme=Scheme.GROUP, column="site"))
    for rows in half_samples(study, Resampling(8)):
        assert len(rows) == 30
        assert set(np.bincount(rows // 5)) <= {0, 5}


def test_the_bound_is_that_of_the_paper():
    # Meinshausen and Bühlmann's own setting: q = √(0.8 p) at a threshold of 0.9 allows one.
    frequencies = np.full(500, np.sqrt(0.8 * 500) / 500)
    assert false_selection_bound(frequencies, 500, 0.9) == pytest.approx(1)


def test_the_bound_holds_on_independent_features_while_the_true_ones_are_found():
    false, true = [], []
    for seed in range(6):
        study = study_of(*sparse_data(100, 60, seed=seed))
        found = tally(study, [select(study, Resampling(30))], [])
        row = found.lams.tolist().index(found.controlled_lam(LASSO, 0.6))
        assert found.bound(LASSO, 0.6)[row] <= 1 < found.bound(LASSO, 0.6)[row - 1]
        stable = found.of_features[LASSO][row] >= 0.6
        true.append(stable[:2].sum())
        false.append(stable[2:].sum())
    assert np.mean(false) <= 1
    assert true == [2] * 6


def test_triplets_are_stable_as_a_group_and_under_the_elastic_net_but_not_alone():
    X, y = sparse_data(200, 8)
    X[:, 2:4] = X[:, :1] + 0.002 * X[:, 2:4]
    X[:, 0] += 0.002 * np.random.default_rng(5).normal(size=200)
    study = study_of(X, y)
    found = tally(study, [select(study, Resampling(60), 0.8)], correlated_groups(X, 0.9))
    assert found.members[0].tolist() == [0, 2, 3]
    assert found.of_units[LASSO][0, 0] == 1
    assert found.best_member(LASSO, 0, 0) < 0.8
    assert found.of_features[NET][0, [0, 2, 3]].min() == 1


def test_unpenalised_features_are_not_counted_as_selected():
    study = builtin_study(roles=(("BMI", Role.UNPENALISED),))
    found = tally(study, [select(study, Resampling(4))], [])
    assert found.candidates == 9
    assert not found.of_features[LASSO][:, study.design.names.index("BMI")].any()


def test_a_half_with_a_constant_target_selects_nothing():
    X, _ = sparse_data(20, 3)
    study = study_of(X, 1.0 * (np.arange(20) == 0), family=OutcomeKind.NUMBER)
    assert tally(study, [select(study, Resampling(10))], []).of_features[LASSO].max() == 0.5


def test_too_few_rows_are_refused():
    with pytest.raises(DataError, match="at least 6 rows"):
        select(study_of(*sparse_data(5, 2)), Resampling())
