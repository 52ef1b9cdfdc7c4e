"""Every answer is optimal in every family, by a gradient that is computed apart."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from shrinklab.solvers import (
    FAMILIES,
    cross_validate,
    fit,
    fit_path,
    lambda_grid,
    working_problem,
)
from shrinklab.solvers.lanes import LANES
from shrinklab.solvers.newton import batches
from tests.solvers.likelihoods import LIKELIHOODS, assert_optimal, example, minus_gradient, outcome
from tests.solvers.test_certificate import DESIGNS

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=40)
pytestmark = pytest.mark.parametrize("family", LIKELIHOODS)


@st.composite
def problems(draw, family, designs=tuple(DESIGNS)):
    """X, y, l1_ratio and options; the shapes reach every algorithm."""
    random = np.random.default_rng(draw(st.integers(0, 2**16)))
    n, p = draw(st.sampled_from([(80, 6), (40, 39), (36, 120), (36, 400), (700, 8)]))
    X = DESIGNS[draw(st.sampled_from(designs))](random.standard_normal((n, p)), random)
    signal = X[:, :4] @ random.standard_normal(4)
    y = outcome(family, (signal - signal.mean()) / signal.std(), random, draw(st.booleans()))
    options = {"standardize": draw(st.booleans()), "intercept": draw(st.booleans())}
    if draw(st.booleans()):
        X = np.where(random.random(X.shape) < 0.1, np.nan, X)
    if draw(st.booleans()):
        options["weights"] = random.uniform(0.2, 3, n)
    if draw(st.booleans()):
        options["offset"] = random.uniform(-1, 1, n)
    if draw(st.booleans()):
        X[:, 0] = random.standard_normal(n)  # an unpenalised dummy could separate the rows
        options["penalty_factors"] = np.append([0, np.inf], random.uniform(0.2, 3, p - 2))
    return X, y, draw(st.sampled_from([1, 0.9, 0.5, 0.02, 0])), options


@seeded
@given(st.data())
def test_a_default_path_is_optimal(family, data):
    X, y, l1_ratio, options = data.draw(problems(family))
    path = fit_path(X, y, l1_ratio, family=family, **options)
    assert path.converged.all()
    assert_optimal(X, y, path, every=1 if family != "cox" else 11, **options)


@seeded
@given(st.data(), st.integers(2, 7))
def test_a_cold_start_at_a_small_lambda_is_optimal(family, data, digits):
    X, y, l1_ratio, options = data.draw(problems(family))
    path = fit_path(X, y, l1_ratio, lams=[10.0**-digits], family=family, **options)
    assert_optimal(X, y, path, **options)


@settings(seeded, max_examples=25)
@given(st.data(), st.sampled_from([3, 5]))
def test_each_fold_equals_a_fit_from_scratch(family, data, count):
    X, y, l1_ratio, options = data.draw(problems(family, ("independent", "correlated", "smooth")))
    kind, ids = FAMILIES[family], np.arange(len(y)) % count
    lams = np.geomspace(0.3, 0.02, 12)
    result = cross_validate(X, y, l1_ratio, family=family, lams=lams, folds=ids, **options)
    assert result.converged.all()
    weights = options.pop("weights", np.ones(len(y)))
    offset = options.pop("offset", np.zeros(len(y)))
    for fold, errors in enumerate(result.fold_errors):
        on, out = ids != fold, ids == fold
        rows = {"weights": weights[on], "offset": offset[on]}
        path = fit_path(X[on], y[on], l1_ratio, lams=lams, family=family, **rows, **options)
        for eta, error in zip(path.linear_predictor(X, offset).T, errors, strict=True):
            if family == "cox":
                whole = kind.deviance(y, eta, weights) * weights.sum()
                trained = kind.deviance(y[on], eta[on], weights[on]) * weights[on].sum()
                expected = (whole - trained) / weights[out].sum()
            else:
                expected = kind.metric().score(y[out], eta[out], weights[out])
            assert error == pytest.approx(expected, rel=1e-5)


def test_a_support_far_beyond_n_is_optimal(family):
    X, y = example(family, 30, 2500)
    path = fit_path(X, y, 0.005, lams=[3, 1, 0.3], family=family)
    assert_optimal(X, y, path)
    assert np.count_nonzero(path.coefs[-1]) > 1000


@pytest.mark.parametrize("shape", [(6_000, 40), (600, 300)])
def test_a_large_problem_is_optimal(family, shape):
    X, y = example(family, *shape, ties=True)
    y = y if family != "cox" else np.column_stack((np.arange(len(y)) // 3 % 400, y[:, 1]))
    path = fit_path(X, y, family=family)
    assert_optimal(X, y, path, every=33 if family != "cox" else 99)


def test_single_precision_leaves_one_copy_of_a_duplicate_at_zero(family):
    X, y = example(family, 800, 60)
    X[:, -1] = X[:, 0]
    path = fit_path(X, y, family=family)
    assert_optimal(X, y, path, every=33)
    assert not (path.coefs[:, 0] * path.coefs[:, -1]).any()


@pytest.mark.parametrize(("shape", "gradients"), [((2_000, 50), 7), ((100, 2_000), 16)])
def test_a_path_takes_a_few_gradients_a_point(family, shape, gradients, monkeypatch):
    loss, counts = FAMILIES[family].loss, [100]  # each point's last, and then one a step
    iterate, residuals = batches.iterate, loss.residuals
    monkeypatch.setattr(batches, "iterate", lambda *given: counts.append(iterate(*given)))
    monkeypatch.setattr(loss, "residuals", lambda *given: counts.append(1) or residuals(*given))
    assert fit_path(*example(family, *shape), family=family).converged.all()
    assert 200 < sum(counts) < 100 * gradients


def test_the_grid_starts_where_the_first_feature_enters(family):
    X, y = example(family)
    top = lambda_grid(X, y, 0.5, family=family)[0]
    path = fit_path(X, y, 0.5, lams=[top, 0.999 * top], family=family)
    assert np.count_nonzero(path.coefs, axis=1).tolist() == [0, 1]


@pytest.mark.parametrize("spread", [1, 150])
def test_the_hessian_is_the_gradients_derivative(family, spread):
    X, y = example(family, 40, 3, ties=True)
    weights, eta = np.resize([1.0, 2.0, 0.5], 40), spread * X[:, 0]
    loss, rows, ordered = FAMILIES[family].loss_on(y, eta, weights)
    root = loss.hessian_root(X[rows], ordered, np.empty((40, 3)))

    def gradient(step):
        return -minus_gradient(family, y, eta + step, weights / weights.sum()) @ X

    expected = [(gradient(1e-5 * x) - gradient(-1e-5 * x)) / 2e-5 for x in X.T]
    assert_allclose(root.T @ root, expected, rtol=1e-5, atol=1e-9)
    hessians, vectors = loss.hessians(np.tile(ordered[:, None], LANES)), np.zeros((40, LANES))
    vectors[:, :3] = X[rows]
    products = hessians.diagonal * vectors
    hessians.couple(vectors)
    assert_allclose(X[rows].T @ (products - vectors)[:, :3], expected, rtol=1e-5, atol=1e-9)


def test_the_working_problem_has_the_fit_as_its_minimum(family):
    X, y = example(family, ties=True)
    model = fit(X, y, 0.04, 0.5, family=family)
    problem = working_problem(X, y, model)
    again = fit(problem.X, problem.y, 0.04, 0.5, standardize=False, intercept=False)
    assert_allclose(again.coef, model.std_coef, atol=1e-6)


@pytest.mark.parametrize("shape", [(300, 80), (60, 400)])
def test_threads_change_nothing(family, shape):
    X, y = example(family, *shape)
    one, two = (cross_validate(X, y, family=family, folds=4, threads=count) for count in (1, 2))
    assert_array_equal(one.fold_errors, two.fold_errors)
