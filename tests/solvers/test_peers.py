"""Agreement with scikit-learn and with R's glmnet, through the conversions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import linear_model

from shrinklab import solvers
from shrinklab.solvers import cross_validate, fit, join_penalty, lambda_grid, split_penalty

PENALTIES = [(0.2, 0.0), (0.2, 0.3), (0.0, 0.3), (0.0, 0.0)]


@pytest.mark.parametrize(("l1", "l2"), PENALTIES)
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("shape", [(80, 8), (30, 300)])
def test_without_scaling_it_is_scikit_learn(regression, l1, l2, intercept, shape):
    X, y = regression(*shape)
    X, weights = X * np.resize([1, 3, 0.5], shape[1]) + 0.5, np.resize([1.0, 2.5], shape[0])
    settings = solvers.to_sklearn(l1, l2, weights.sum())
    exact = {"tol": 1e-13, "max_iter": 100_000} if l1 else {}
    peer = getattr(linear_model, settings.estimator)(
        **settings.arguments, **exact, fit_intercept=intercept
    ).fit(X, y, sample_weight=weights)
    options = {"standardize": False, "intercept": intercept, "weights": weights}
    model = fit(X, y, *join_penalty(l1, l2, 1.0), **options)
    assert_allclose(model.coef, peer.coef_, atol=1e-7)
    assert model.intercept == pytest.approx(peer.intercept_, abs=1e-7)


@pytest.mark.parametrize("penalty", PENALTIES)
def test_conversions_come_back(penalty):
    assert_allclose(split_penalty(*join_penalty(*penalty, 7.0), 7.0), penalty)
    assert_allclose(solvers.from_glmnet(*solvers.to_glmnet(*penalty, 7.0), 7.0), penalty)
    assert_allclose(solvers.from_sklearn(solvers.to_sklearn(*penalty, 50), 50), penalty)
    assert_allclose(solvers.from_textbook(*solvers.to_textbook(*penalty, 50), 50), penalty)


def test_textbook_ridge_is_the_textbook_formula(regression):
    X, y = regression()
    l1, l2 = solvers.from_textbook(0, 5, len(y))
    model = fit(X, y, *join_penalty(l1, l2, 1.0), standardize=False, intercept=False)
    assert_allclose(model.coef, np.linalg.solve(X.T @ X + 5 * np.eye(5), X.T @ y))


GLMNET = """
y <- drop(y); w <- drop(w); factors <- drop(factors)
tight <- if (packageVersion("glmnet") >= "5.0") list(control = list(thresh = 1e-22)) else
  list(thresh = 1e-22)
for (i in seq_len(nrow(cases))) {
  shared <- c(tight, list(x = x, y = y, weights = w, penalty.factor = factors, alpha = cases[i, 2],
    standardize = cases[i, 3] == 1, intercept = cases[i, 4] == 1))
  top <- do.call(glmnet, shared)$lambda[1]
  folds <- list(lambda = cases[i, 1] * 2:1, foldid = seq_along(y) %% 4 + 1)
  cv <- do.call(cv.glmnet, c(shared, folds))
  say(top, cv$cvm[2], cv$cvsd[2], as.matrix(coef(cv$glmnet.fit))[, 2])
}
"""


@pytest.mark.parametrize("shape", [(70, 8), (40, 830)], ids=["tall", "wide"])
def test_weights_and_penalty_factors_mean_what_they_mean_in_glmnet(regression, run_r, shape):
    X, y = regression(*shape)
    random = np.random.default_rng(1)
    X, y = X * random.uniform(0.5, 2, shape[1]) + 0.3, y + 2
    weights = random.uniform(0.2, 3, shape[0])
    factors = np.append([2, 0.5, 0, np.inf], random.uniform(1, 5, shape[1] - 4))
    cases = [(r, s, i) for r in (1, 0.4, 0) for s in (True, False) for i in (True, False)]
    table = [(0.3 if case[0] else 10, *case) for case in cases]
    lines = run_r(GLMNET, x=X, y=y, w=weights, factors=factors, cases=table)

    for (alpha, standardize, intercept), (top, error, se, *coefs) in zip(cases, lines, strict=True):
        lam = 0.3 if alpha else 10
        options = {"weights": weights, "penalty_factors": factors, "intercept": intercept}
        y_sd = solvers.standardized(X, y, **options).scaling.y_scale
        penalty = join_penalty(*solvers.from_glmnet(lam, alpha, y_sd), y_sd if standardize else 1)
        model = fit(X, y, *penalty, standardize=standardize, **options)
        assert_allclose([model.intercept, *model.coef], coefs, atol=1e-6)
        if standardize or alpha == 1:  # λ is then glmnet's own, in every fold
            options["standardize"] = standardize
            result = cross_validate(X, y, alpha, lams=[lam], folds=np.arange(len(y)) % 4, **options)
            assert_allclose([result.val_error[0], result.val_se[0]], [error, se], rtol=1e-5)
        if alpha == 1:
            assert lambda_grid(X, y, **options)[0] == pytest.approx(top, rel=1e-6)
