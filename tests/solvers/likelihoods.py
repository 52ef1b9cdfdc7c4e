"""Outcomes for each family, and its gradient by the textbook formulas, sharing no solver code."""

import numpy as np
from scipy.special import expit, softmax

LIKELIHOODS = ["binomial", "poisson", "cox"]


def outcome(family, signal, random, ties=False):
    if family == "binomial":
        return (random.random(len(signal)) < expit(signal)).astype(float)
    if family == "poisson":
        return random.poisson(np.exp(0.5 + 0.5 * signal)).astype(float)
    times = random.exponential(np.exp(-signal))
    censored_at = random.exponential(3, len(signal))
    seen = np.minimum(times, censored_at)
    return np.column_stack((np.ceil(3 * seen) if ties else seen, times < censored_at))


def example(family, n=100, p=5, seed=0, ties=False):
    random = np.random.default_rng(seed)
    X = random.standard_normal((n, p))
    return X, outcome(family, X[:, 0] - 0.7 * X[:, 1], random, ties)


def minus_gradient(family, y, eta, weights):
    """Of the log-likelihood in η, for weights that sum to 1."""
    if family != "cox":
        return weights * (y - (expit(eta) if family == "binomial" else np.exp(eta)))
    times, events = y.T
    result = weights * events
    for time in np.unique(times[events == 1]):
        tied = (times == time) & (events == 1)
        for gone in np.arange(tied.sum()) / tied.sum():  # Efron's rule
            shares = (weights * (1 - gone * tied))[times >= time]
            risks = softmax(eta[times >= time] + np.log(shares))
            result[times >= time] -= weights[tied].mean() * risks
    return result


def assert_optimal(
    X,
    y,
    path,
    offset=None,
    weights=None,
    penalty_factors=None,
    standardize=True,
    intercept=True,
    every=1,
):
    """The optimality conditions, from the raw arguments and the coefficients in their units."""
    assert path.converged.all()
    family, (n, p) = path.family.name, X.shape
    weights = np.ones(n) / n if weights is None else weights / weights.sum()
    given = np.ones(p) if penalty_factors is None else np.asarray(penalty_factors, float)
    allowed = np.isfinite(given)
    factors = np.where(allowed, given, 1) / np.where(allowed, given, 1).mean()
    means = weights @ np.nan_to_num(X) / (weights @ ~np.isnan(X))
    X = np.where(np.isnan(X), means, X)
    spreads = np.sqrt(weights @ (X - means) ** 2)
    varies = spreads > 1e-14 * np.abs(means)
    allowed &= varies | (not standardize and not intercept and family != "cox")
    scales = np.where(varies, spreads, 1) if standardize else np.ones(p)
    centre = means if intercept or family == "cox" else np.zeros(p)
    A = (X - centre) / scales
    norms = np.sqrt(weights @ A**2)
    y_norm = np.sqrt(weights @ (y[:, 1] if family == "cox" else y) ** 2)
    assert not path.coefs[:, ~allowed].any()
    points = list(zip(path.lams, path.coefs, path.intercepts, strict=True))
    for lam, slopes, constant in points[::every]:
        coef, level = slopes * scales, 0 if family == "cox" else constant + slopes @ centre
        eta = A @ coef + level + (0 if offset is None else offset)
        residual = minus_gradient(family, y, eta, weights)
        l1, l2, correlations = lam * path.l1_ratio, lam * (1 - path.l1_ratio), residual @ A
        misses = np.where(
            coef != 0,
            np.abs(correlations - factors * (l2 * coef + l1 * np.sign(coef))),
            np.abs(correlations) - factors * l1,
        )
        rounding = 1e-12 * y_norm * (1 + abs(level) + np.abs(coef) @ norms)
        assert (misses <= np.maximum(1e-7 * l1, rounding * norms))[allowed].all()
        if intercept and family != "cox":
            assert abs(residual.sum()) <= max(1e-7 * l1, rounding)
        else:
            assert constant == 0
