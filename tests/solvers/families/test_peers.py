"""Fits against R's glmnet and survival packages, and metrics against scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn import metrics

from shrinklab.solvers import FAMILIES, cross_validate, fit, lambda_grid
from shrinklab.solvers.families.cox import baseline_hazard
from tests.solvers.likelihoods import LIKELIHOODS, example

GLMNET = """
tight <- if (packageVersion("glmnet") >= "5.0") list(control = list(thresh = 1e-18)) else
  list(thresh = 1e-18)
family <- c("binomial", "poisson", "cox")[family]
if (family == "cox") colnames(y) <- c("time", "status") else y <- drop(y)
for (alpha in c(1, 0.4, 0)) {
  shared <- c(tight, list(x = x, y = y, family = family, weights = drop(w), offset = drop(offset),
    penalty.factor = drop(factors), alpha = alpha))
  top <- do.call(glmnet, c(shared, list(nlambda = 5, lambda.min.ratio = 0.5)))$lambda[1]
  folds <- list(lambda = drop(lams), foldid = seq_along(w) %% 4 + 1)
  cv <- do.call(cv.glmnet, c(shared, folds))
  say(top, cv$cvm[2], cv$cvsd[2], as.matrix(coef(cv$glmnet.fit))[, 2])
}
"""

COXPH = """
library(survival)
model <- coxph(Surv(y[, 1], y[, 2]) ~ x + offset(drop(offset)), weights = drop(w), ties = "efron",
  eps = 1e-12, toler.chol = 1e-13)
say(coef(model))
say(2 * diff(model$loglik), concordance(model)$concordance)
say(residuals(model))
plain <- coxph(Surv(y[, 1], y[, 2]) ~ x, ties = "efron", eps = 1e-12, toler.chol = 1e-13)
say(unique(basehaz(plain, centered = FALSE)$hazard))
"""


@pytest.mark.parametrize("family", LIKELIHOODS)
@pytest.mark.parametrize("shape", [(120, 8), (50, 60)], ids=["tall", "wide"])
def test_fits_are_glmnets(run_r, family, shape):
    (n, p), random = shape, np.random.default_rng(1)
    X, y = example(family, n, p)  # without ties, where glmnet's versions differ
    X = X * random.uniform(0.5, 2, p) + 0.3
    w, offset = random.uniform(0.5, 2, n), random.uniform(-0.5, 0.5, n)
    factors = np.append([2, 0.5, 0, np.inf], random.uniform(1, 3, p - 4))
    lams, number = [0.3, 0.15], [LIKELIHOODS.index(family) + 1]
    lines = run_r(GLMNET, x=X, y=y, w=w, offset=offset, factors=factors, lams=lams, family=number)
    options = {"family": family, "weights": w, "offset": offset, "penalty_factors": factors}
    for alpha, (top, error, se, *coefs) in zip((1, 0.4, 0), lines, strict=True):
        result = cross_validate(X, y, alpha, lams=lams, folds=np.arange(n) % 4, **options)
        model = result.path.at(1)
        assert_allclose([model.intercept, *model.coef][family == "cox" :], coefs, atol=1e-5)
        if family != "cox":  # glmnet's versions weigh its folds differently
            assert_allclose([result.val_error[1], result.val_se[1]], [error, se], rtol=1e-5)
        if alpha == 1:
            assert lambda_grid(X, y, **options)[0] == pytest.approx(top, rel=1e-5)


def test_tied_times_are_treated_as_in_coxph(run_r):
    X, y = example("cox", 150, ties=True)
    random, cox = np.random.default_rng(1), FAMILIES["cox"]
    w, offset = random.uniform(0.5, 2, 150), random.uniform(-0.5, 0.5, 150)
    coef, (gain, concordance), martingale, hazard = run_r(COXPH, x=X, y=y, w=w, offset=offset)
    model = fit(X, y, 0, family="cox", weights=w, offset=offset)
    eta = model.linear_predictor(X, offset)
    assert_allclose(model.coef, coef, atol=1e-8)
    assert (cox.deviance(y, offset, w) - cox.deviance(y, eta, w)) * w.sum() == pytest.approx(gain)
    assert cox.metric("concordance").score(y, eta, w) == pytest.approx(concordance)
    assert_allclose(cox.residuals(y, eta, w), martingale, atol=1e-7)
    plain = fit(X, y, 0, family="cox").linear_predictor(X)
    assert_allclose(baseline_hazard(y, plain)[1], hazard, rtol=1e-7)


@pytest.mark.parametrize(
    ("family", "name", "peer"),
    [
        ("binomial", "deviance", lambda y, eta, **w: 2 * metrics.log_loss(y, expit(eta), **w)),
        ("binomial", "auc", metrics.roc_auc_score),
        ("binomial", "brier", lambda y, eta, **w: metrics.brier_score_loss(y, expit(eta), **w)),
        ("binomial", "error", lambda y, eta, **w: metrics.zero_one_loss(y, eta > 0, **w)),
        (
            "poisson",
            "deviance",
            lambda y, eta, **w: metrics.mean_poisson_deviance(y, np.exp(eta), **w),
        ),
    ],
)
def test_metrics_are_scikit_learns(family, name, peer):
    X, y = example(family, 200)
    eta, weights = X[:, 0].round(1), np.resize([1, 0, 2.5, 0.3], 200)  # with ties
    score = FAMILIES[family].metric(name).score
    assert score(y, eta) == pytest.approx(peer(y, eta))
    assert score(y, eta, weights) == pytest.approx(peer(y, eta, sample_weight=weights))
