from itertools import combinations

import numpy as np
import pytest
from scipy import stats
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import ElasticNet, Lasso, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from shrinklab.datasets import Simulation, sparse_example
from shrinklab.pages.lab.pitfalls import leakage, mistakes, p_values
from shrinklab.solvers import assign_folds, lambda_grid
from shrinklab.solvers.reference.absolute_loss import fit_absolute_loss

TIGHT = {"tol": 1e-13, "max_iter": 1_000_000}


def test_an_unscaled_column_agrees_with_scikit_learn():
    mistake, (X, y) = mistakes.unscaled_column(1.0, 3), mistakes.sample_of(mistakes.ORDINARY, 3)
    i = np.flatnonzero(np.isclose(mistake.sizes, 0.1))[0]
    lasso, scales = Lasso(mistake.lam, fit_intercept=False, **TIGHT), X.std(axis=0)
    assert mistake.right.coefs[i] == pytest.approx(
        lasso.fit(X / scales, y).coef_ / scales, abs=1e-8
    )
    scales[0] *= 10
    assert mistake.wrong.coefs[i] == pytest.approx(
        lasso.fit(X / scales, y).coef_ / scales, abs=1e-8
    )
    assert np.ptp(mistake.right.errors) < 1e-9
    assert mistake.wrong.errors[mistake.sizes == 1] == pytest.approx(mistake.right.errors[0])
    assert mistake.wrong.coefs[0, 0] == 0
    assert (mistake.retuned_errors <= mistake.wrong.errors + 1e-12).all()


def test_a_penalised_intercept_agrees_with_ridge_in_closed_form():
    mistake, (X, y) = mistakes.penalised_intercept(0.0, 0), mistakes.sample_of(mistakes.ORDINARY, 0)
    ones, offset, n = np.c_[X, np.ones(len(y))], mistake.sizes[-1], len(y)
    for models, price in ((mistake.wrong, 1), (mistake.right, 0)):
        penalty = n * mistake.lam * np.diag([*np.ones(X.shape[1]), price])
        *coef, intercept = np.linalg.solve(ones.T @ ones + penalty, (y + offset) @ ones)
        assert models.coefs[-1] == pytest.approx(coef)
        miss = np.sum((coef - mistakes.ORDINARY.truth) ** 2) + (intercept - offset) ** 2
        assert models.errors[-1] == pytest.approx(mistakes.ORDINARY.noise**2 + miss)
    assert mistake.wrong.errors[-1] > 2 * mistake.right.errors[-1]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_stopping_early_is_scikit_learn_with_too_few_sweeps():
    mistake, (X, y) = mistakes.early_stop(0.9, 0), mistakes.sample_of(mistakes.COLLINEAR, 0)
    lam = mistakes.COLLINEAR_LAM

    def after(sweeps):
        model = ElasticNet(lam, l1_ratio=0.9, fit_intercept=False, tol=0, max_iter=sweeps)
        coef = model.fit(X, y).coef_
        penalty = lam * (0.9 * np.abs(coef).sum() + 0.05 * coef @ coef)
        return coef, np.mean((y - X @ coef) ** 2) / 2 + penalty

    i = np.flatnonzero(mistake.sizes == mistake.stall)[0]
    (coef, value), (optimum, least) = after(mistake.stall), after(20_000)
    assert mistake.wrong.coefs[i] == pytest.approx(coef, abs=1e-9)
    assert mistake.right.coefs[i] == pytest.approx(optimum, abs=1e-7)
    assert mistake.excess[i] == pytest.approx(value / least - 1)
    before, earlier = after(mistake.stall - 1)[1], after(mistake.stall - 2)[1]
    assert 1 - value / before < mistakes.STALL <= 1 - before / earlier


def test_alpha_keeps_5_features_or_19():
    wrong, right, certified = mistakes.copied_alpha(1.0)
    i = np.flatnonzero(np.isclose(mistakes.ALPHAS, 0.1))[0]
    assert (np.count_nonzero(wrong[i]), np.count_nonzero(right[i]), certified) == (19, 5, True)
    X, y, _ = sparse_example()
    assert right[i] == pytest.approx(Lasso(0.1, fit_intercept=False, **TIGHT).fit(X, y).coef_)
    wrong, right, _ = mistakes.copied_alpha(0.0)
    assert wrong[i] == pytest.approx(Ridge(0.1, fit_intercept=False).fit(X, y).coef_)
    assert right[i] == pytest.approx(Ridge(50 * 0.1, fit_intercept=False).fit(X, y).coef_)


@pytest.mark.parametrize("l1", [0.0, 0.2, 5.0])
def test_the_absolute_loss_finds_the_best_corner(l1):
    X, y = mistakes.sample_of(mistakes.LINE, 4)
    x = X[:, 0]

    def loss(slope, intercept):
        return np.mean(np.abs(y - intercept - slope * x)) + l1 * abs(slope)

    slopes = [0, *((y[i] - y[j]) / (x[i] - x[j]) for i, j in combinations(range(len(y)), 2))]
    least = min(loss(slope, np.median(y - slope * x)) for slope in slopes)
    coef, intercept = fit_absolute_loss(X, y, l1)
    assert loss(coef[0], intercept) == pytest.approx(least)


def test_an_outlier_drags_the_lasso_but_not_the_absolute_loss():
    mistake = mistakes.outlier(0)
    y = mistake.y - mistake.sizes[-1] * (np.arange(len(mistake.y)) == mistake.row)
    lasso = Lasso(mistakes.LINE_LAM, **TIGHT).fit(mistake.x[:, None], y)
    assert mistake.wrong.predict(mistake.x[:, None])[-1] == pytest.approx(
        lasso.predict(mistake.x[:, None])
    )
    assert np.ptp(mistake.right.coefs[5:]) < 1e-9
    assert np.ptp(mistake.wrong.coefs[5:]) > 1


def best_of(X, y, lams, *steps):
    folds = PredefinedSplit(assign_folds(len(y), leakage.FOLDS, 0))
    models = [make_pipeline(*steps, Lasso(lam, tol=1e-10, max_iter=100_000)) for lam in lams]
    predictions = [cross_val_predict(model, X, y, cv=folds) for model in models]
    return min(predictions, key=lambda predicted: np.sum((predicted - y) ** 2))


def test_scaling_first_agrees_with_scikit_learn_and_costs_little():
    leak, i = leakage.scaling_first(1.0, 0), leakage.ROWS.index(50)
    rows = np.random.default_rng(0).permutation(442)[:50]
    X, y = (part[rows] for part in leakage.diabetes())
    lams = lambda_grid(X, y, count=40)
    assert leak.right[i].predicted == pytest.approx(best_of(X, y, lams, StandardScaler()), 1e-6)
    assert leak.wrong[i].predicted == pytest.approx(best_of(stats.zscore(X), y, lams), 1e-6)
    assert 0 < abs(leak.wrong[-1].r2 - leak.right[-1].r2) < 0.002


def test_selecting_first_agrees_with_scikit_learn_and_flatters():
    leak, i = leakage.selecting_first(1.0, 0), leakage.CANDIDATES.index(1000)
    X, y = mistakes.sample_of(Simulation(50, 5000, 0, "independent"), 0)
    X, select = X[:, :1000], SelectKBest(f_regression, k=leakage.KEPT)
    picked = select.fit_transform(X, y)
    lams = lambda_grid(picked, y, count=40)
    wrong, right = leak.wrong[i], leak.right[i]
    assert wrong.predicted == pytest.approx(best_of(picked, y, lams, StandardScaler()), abs=1e-6)
    assert right.predicted == pytest.approx(best_of(X, y, lams, select, StandardScaler()), abs=1e-6)
    assert wrong.r2 > 0.3 > 0 > right.r2


def test_t_tests_agree_with_f_tests_of_nested_models():
    X, y = (part[:40] for part in leakage.diabetes())
    picked = np.random.default_rng(0).random((6, 10)) < np.linspace(0, 1, 6)[:, None]

    def rss(columns):
        design = np.c_[np.ones(40), X[:, list(columns)]]
        return np.sum((y - design @ np.linalg.lstsq(design, y)[0]) ** 2)

    for row, values in zip(picked, p_values.t_tests(X, y, picked), strict=True):
        kept = set(np.flatnonzero(row))
        freedom = 39 - len(kept)
        assert (np.isnan(values) == ~row).all()
        for j in kept:
            f = (rss(kept - {j}) / rss(kept) - 1) * freedom
            assert values[j] == pytest.approx(stats.f.sf(f, 1, freedom))


def test_only_tests_on_other_rows_keep_their_level():
    tests = p_values.after_selection(0)
    wrong, right = map(p_values.histograms, (tests.same_rows, tests.other_rows))
    assert wrong[-1, 0] > 0.5
    assert right[:, 0] == pytest.approx(np.full(len(right), 0.05), abs=0.025)
    assert right[0] == pytest.approx(np.full(20, 0.05), abs=0.015)
