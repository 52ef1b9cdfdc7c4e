from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Lasso

from shrinklab.analysis.lessons import refits
from shrinklab.datasets import Simulation
from shrinklab.pages.learn.bias_variance import regimes

SIMULATION = Simulation(n=30, p=8, nonzero=3, correlation=0.6, noise=2.0)


def test_ridge_bias_and_variance_match_their_closed_form():
    rng, lams = np.random.default_rng(1), np.array([3.0, 0.5, 0.05])
    X, _ = SIMULATION.draw(rng)
    truth, covariance, n = SIMULATION.truth, SIMULATION.covariance(), SIMULATION.n
    # Noise whose sample mean and covariance are exact, so that no Monte Carlo error remains.
    noise = np.r_[np.eye(n), -np.eye(n)] * SIMULATION.noise * np.sqrt(n)
    coefs, certified = refits.refit([(X, X @ truth + e) for e in noise], 0.0, lams, lambda _: None)
    squared_bias, variance = refits.split_error(SIMULATION, coefs)

    assert certified.all()
    gram, count = X.T @ X / n, len(noise)
    for i, lam in enumerate(lams):
        inverse = np.linalg.inv(gram + lam * np.eye(SIMULATION.p))
        bias = -lam * inverse @ truth
        spread = SIMULATION.noise**2 / n * np.trace(covariance @ inverse @ gram @ inverse)
        # The estimator moves variance / (count − 1) from the bias, as random samples need.
        assert variance[i] == pytest.approx(spread * count / (count - 1))
        assert squared_bias[i] == pytest.approx(bias @ covariance @ bias - spread / (count - 1))


def test_an_unbiased_estimate_shows_no_bias_on_average():
    coefs = SIMULATION.truth + np.random.default_rng(0).standard_normal((10, 4000, 8))
    squared_bias, variance = refits.split_error(SIMULATION, coefs)
    assert variance.mean() == pytest.approx(8, rel=0.04)
    assert squared_bias.mean() < 0.3  # uncorrected, it would be 8 / 10


def test_expected_error_is_the_error_on_a_large_test_set():
    X, y = replace(SIMULATION, n=200_000).draw(np.random.default_rng(2))
    coef = np.linspace(-1, 1, 8)
    measured = np.mean((y - X @ coef) ** 2)
    assert refits.expected_error(SIMULATION, coef) == pytest.approx(measured, rel=0.01)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.integers(2, 12))
def test_the_parts_are_positive_and_sum_to_the_error(seed, samples):
    coefs = np.random.default_rng(seed).normal(SIMULATION.truth, 1, (samples, 3, 8))
    parts = np.array(refits.split_error(SIMULATION, coefs))
    assert (parts >= 0).all()
    assert 4 + parts.sum(axis=0) == pytest.approx(refits.expected_error(SIMULATION, coefs).mean(0))


def test_selections_agree_with_scikit_learn():
    result = refits.tradeoff(SIMULATION, 1.0)
    counts, i = refits.count_selections(SIMULATION.truth, result.coefs), result.best + 5
    lasso = Lasso(result.lams[i], fit_intercept=False, tol=1e-12, max_iter=100_000)
    samples = refits.draw_samples(SIMULATION, refits.SAMPLES)
    sets = [set(np.flatnonzero(lasso.fit(X, y).coef_)) for X, y in samples]
    assert counts.true[i] == pytest.approx(np.mean([len(kept & {0, 1, 2}) for kept in sets]))
    assert counts.false[i] == pytest.approx(np.mean([len(kept - {0, 1, 2}) for kept in sets]))
    assert counts.exact[i] == pytest.approx(np.mean([kept == {0, 1, 2} for kept in sets]))
    assert counts.exact[i] > 0


def test_the_curve_runs_from_least_squares_to_the_empty_model():
    result = refits.tradeoff(SIMULATION, 1.0)
    theory = 4 * (1 + 8 / (30 - 8 - 1))
    assert result.least_squares_error == pytest.approx(theory, rel=0.05)
    assert result.error[0] == pytest.approx(result.least_squares_error, rel=0.02)
    assert not result.coefs[:, -1].any()
    assert 0 < result.best < len(result.lams) - 1


def test_lasso_and_ridge_trade_places_at_equal_signal():
    simulation = Simulation(n=30, p=20, correlation=0.3, noise=2.0)
    sweep = regimes.sweep_density(simulation, [0.0, 1.0])
    lasso, ridge = sweep.results[1.0], sweep.results[0.0]
    assert lasso.mean[0] < ridge.mean[0]
    assert lasso.mean[-1] > ridge.mean[-1]
    assert lasso.differs_from(ridge)[[0, -1]].all()
    covariance, truth = simulation.covariance(), simulation.truth
    for row, (coef, count) in enumerate(zip(sweep.truths, sweep.nonzero, strict=True)):
        assert np.count_nonzero(coef) == count
        assert coef @ covariance @ coef == pytest.approx(truth @ covariance @ truth)
        miss = ridge.coefs[row, 0] - coef
        assert ridge.errors[row, 0] == pytest.approx(4 + miss @ covariance @ miss)


def test_least_squares_follows_theory_and_peaks_at_p_equal_n():
    simulation = Simulation(n=40, noise=2.0)
    sweep = regimes.sweep_width(simulation, 0.0)
    plain, narrow = sweep.least_squares, sweep.features <= 26
    theory = regimes.least_squares_theory(40, sweep.features[narrow], 2.0)
    assert plain.mean[narrow] == pytest.approx(theory, rel=0.15)
    assert sweep.features[np.argmax(np.median(plain.errors, axis=1))] == 40
    assert sweep.penalised.mean.max() < 20
    X, y = refits.draw_samples(replace(simulation, p=80), 1)[0]
    for row, p in enumerate(sweep.features):
        assert plain.coefs[row, 0, :p] == pytest.approx(np.linalg.pinv(X[:, :p]) @ y, abs=1e-7)
