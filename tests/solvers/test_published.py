"""Figures from textbooks, papers, NIST and glmnet."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_diabetes

from shrinklab.solvers import (
    cross_validate,
    fit,
    fit_path,
    join_penalty,
    lambda_grid,
    trace_descent,
)
from tests.tables import public_file

AS_GIVEN = {"standardize": False, "intercept": False}
DIABETES = load_diabetes(return_X_y=True, scaled=False)
AGE, SEX, BMI, BP, S1, S2, S3, S4, S5, S6 = range(10)


@pytest.mark.parametrize(("l1", "kept"), [(0.1 / 50, 19), (0.1, 5)])
def test_the_sparse_example_depends_on_what_alpha_means(l1, kept):
    random = np.random.RandomState(42)
    X = random.randn(50, 20)
    y = X[:, :5] @ [3, -2, 1.5, -1, 0.8] + 0.1 * random.randn(50)
    assert np.count_nonzero(fit(X, y, l1, **AS_GIVEN).coef) == kept


@pytest.mark.parametrize(
    ("n_l2", "cyclic", "backwards", "converged"),
    [
        (0, (0.649, 1.429), (0.570, 1.509), (0.592344, 1.485956)),
        (5, (0.991, 1.014), (0.991, 1.014), (0.991325, 1.014137)),
        (20, (0.915, 0.912), (0.915, 0.912), (0.914747, 0.912449)),
    ],
)
def test_twins_depend_on_the_order_only_before_convergence(n_l2, cyclic, backwards, converged):
    z, e1, e2, x3, x4, noise = np.random.default_rng(9).standard_normal((6, 80))
    X, y = np.column_stack((z + 0.05 * e1, z + 0.05 * e2, x3, x4)), 2 * z + 0.3 * noise
    l1, l2 = 1 / 80, n_l2 / 80
    assert_allclose(
        fit(X, y, *join_penalty(l1, l2, 1.0), **AS_GIVEN).coef[:2], converged, atol=1e-6
    )
    for order, early in (("cyclic", cyclic), ("reversed", backwards)):
        stopped = trace_descent(X, y, l1, l2, order=order, max_sweeps=600)
        # The three-place figures give 0.569499 as 0.570, as rounding by way of four would.
        assert_allclose(stopped.coef[:2], early, atol=5.5e-4)
        assert stopped.converged == (n_l2 > 0)
        assert_allclose(trace_descent(X, y, l1, l2, order=order).coef[:2], converged, atol=2e-6)


@pytest.mark.parametrize(
    ("feature", "lam"),
    [
        *[(BMI, 45.160), (S5, 42.300), (BP, 21.542), (S3, 15.034), (SEX, 6.190)],
        *[(S6, 4.223), (S1, 3.280), (S4, 0.950), (S2, 0.2605), (AGE, 0.2420)],
    ],
)
def test_diabetes_features_enter_where_efron_found_them(feature, lam):
    before, after = fit_path(*DIABETES, lams=[lam + 6e-4, lam - 6e-4]).coefs[:, feature]
    assert before == 0 and after != 0


def test_diabetes_s3_leaves_and_returns_with_the_other_sign():
    path = fit_path(*DIABETES, lams=[0.1039, 0.1037, 0.0624, 0.0622])
    assert np.sign(path.coefs[:, S3]).tolist() == [-1, 0, 0, 1]
    assert lambda_grid(*DIABETES)[0] == pytest.approx(45.160, abs=5e-4)


@pytest.mark.parametrize(
    ("l1_ratio", "errors", "se", "choices", "at_3"),
    [
        (
            1,
            (4503.303, 3258.060, 3026.240, 2977.338, 2980.952, 2979.512),
            210.715,
            (1, 3),
            (-221.9810, 5.532176, 41.92208),
        ),
        (
            0.5,
            (3612.207, 3119.668, 2986.583, 2977.381, 2983.852, 2980.294),
            212.261,
            (1, 10),
            (-227.8999, 5.513088, 44.37542),
        ),
        (
            0,
            (3061.879, 2985.649, 2978.796, 2978.852, 2979.650, 2981.886),
            216.752,
            (3, 30),
            (-244.0197, 5.513879, 45.37789),
        ),
    ],
)
def test_diabetes_cross_validation_is_glmnets(l1_ratio, errors, se, choices, at_3):
    lams, folds = [30, 10, 3, 1, 0.3, 0.1], np.arange(442) % 10
    result = cross_validate(*DIABETES, l1_ratio, lams=lams, folds=folds)
    assert_allclose(result.val_error, errors, atol=6e-4, rtol=0)
    assert result.val_se[3] == pytest.approx(se, abs=5e-4)
    assert (result.lam_min, result.lam_1se) == choices
    model = result.path.at(2)
    assert_allclose([model.intercept, *model.coef[[BMI, S5]]], at_3, rtol=3e-7)


def test_hitters_as_in_islr():
    table = pd.read_csv(public_file("Hitters.csv"), index_col=0).dropna()
    X = pd.get_dummies(table.drop(columns="Salary"), drop_first=True)
    shown = [X.columns.get_loc(name) for name in ("Hits", "Division_W")]
    ridge, lasso = fit(X, table.Salary, 11497.57, 0), fit(X, table.Salary, 9.286955)
    assert ridge.intercept == pytest.approx(407.356, abs=5e-4)
    assert_allclose(ridge.coef[shown], [0.1382, -6.2154], atol=5e-5)
    assert np.count_nonzero(lasso.coef) == 9
    assert lasso.intercept == pytest.approx(-3.2813, abs=5e-5)
    assert_allclose(lasso.coef[shown], [2.02839, -116.49127], atol=1e-5)


def test_prostate_as_in_esl():
    table = pd.read_csv(public_file("prostate.data"), sep="\t", index_col=0)
    X, y, train = table.iloc[:, :8], table.lpsa, table.train == "T"
    X = (X - X.mean()) / X.std()
    plain, lasso = (fit(X[train], y[train], lam) for lam in (0, 0.2092))
    assert_allclose([plain.intercept, *plain.coef[:2]], [2.465, 0.680, 0.263], atol=5e-4)
    assert lasso.intercept == pytest.approx(2.468, abs=5e-4)
    assert_allclose(lasso.coef, [0.533, 0.169, 0, 0.002, 0.094, 0, 0, 0], atol=6e-4)
    assert np.count_nonzero(lasso.coef) == 4
    errors = [np.mean((model.predict(X[~train]) - y[~train]) ** 2) for model in (plain, lasso)]
    assert_allclose(errors, [0.521, 0.479], atol=5e-4)


@pytest.mark.parametrize("standardize", [True, False])
def test_longley_has_nists_digits(standardize):
    table = pd.read_csv(public_file("longley.csv"), index_col=0)
    model = fit(table.drop(columns="TOTEMP"), table.TOTEMP, 0, standardize=standardize)
    certified = [
        -3482258.63459582,
        15.0618722713733,
        -0.0358191792925910,
        -2.02022980381683,
        -1.03322686717359,
        -0.0511041056535807,
        1829.15146461355,
    ]
    assert_allclose([model.intercept, *model.coef], certified, rtol=1e-10)
    assert model.converged and not model.minimum_norm
