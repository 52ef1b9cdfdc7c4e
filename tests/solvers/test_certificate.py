"""Every answer is optimal, on designs that are hard for one algorithm or another."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from shrinklab.datasets import build_design
from shrinklab.solvers import cross_validate, fit, fit_path, kkt_violations, lambda_grid, objective
from shrinklab.solvers.optimality import worst_violation
from shrinklab.solvers.quadratic import active_set, working_set
from tests.tables import public_table

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)

DESIGNS = {
    "independent": lambda X, random: X,
    "correlated": lambda X, random: 0.03 * X + X[:, :1],
    "smooth": lambda X, random: X.cumsum(axis=1),
    "low rank": lambda X, random: X[:, :3] @ random.standard_normal((3, X.shape[1])),
    "duplicates": lambda X, random: X[:, random.integers(0, X.shape[1] // 2, X.shape[1])],
    "near duplicates": lambda X, random: X[:, np.arange(X.shape[1]) // 2] + 1e-7 * X,
    "repeated rows": lambda X, random: X[np.arange(len(X)) // 2],
    "dummies": lambda X, random: np.eye(4)[random.integers(0, 4, X.shape)].reshape(len(X), -1)[
        :, : X.shape[1]
    ],
}


@st.composite
def problems(draw, designs=tuple(DESIGNS), ratios=(1, 0.9, 0.5, 0.02, 0)):
    """X, y, l1_ratio and options; the shapes reach every algorithm."""
    random = np.random.default_rng(draw(st.integers(0, 2**16)))
    n, p = draw(st.sampled_from([(60, 6), (30, 29), (30, 30), (24, 160), (24, 830)]))
    X = DESIGNS[draw(st.sampled_from(designs))](random.standard_normal((n, p)), random)
    y = X[:, :4] @ random.standard_normal(4) + 0.3 * random.standard_normal(n)
    options = {"standardize": draw(st.booleans()), "intercept": draw(st.booleans())}
    if draw(st.booleans()):
        X = np.where(random.random(X.shape) < 0.1, np.nan, X)
    if draw(st.booleans()):
        options["weights"] = random.uniform(0.2, 3, n)
    if draw(st.booleans()):
        options["penalty_factors"] = np.append([0, np.inf, 0], random.uniform(0.2, 3, p - 3))
    return X, y, draw(st.sampled_from(ratios)), options


@settings(seeded, max_examples=150)
@given(problems())
def test_a_default_path_is_optimal(assert_optimal, problem):
    X, y, l1_ratio, options = problem
    assert_optimal(X, y, fit_path(X, y, l1_ratio, **options), **options)


@seeded
@given(problems(), st.integers(4, 14))
def test_a_cold_start_at_a_tiny_lambda_is_optimal(assert_optimal, problem, digits):
    X, y, l1_ratio, options = problem
    assert_optimal(X, y, fit_path(X, y, l1_ratio, lams=[10.0**-digits, 0], **options), **options)


@seeded
@given(problems(ratios=(0.5, 0.02, 0), designs=("independent", "correlated", "smooth")))
def test_the_order_of_columns_does_not_matter(problem):
    X, y, l1_ratio, options = problem
    model = fit(X, y, 0.05, l1_ratio, **options)
    if "penalty_factors" in options:
        options["penalty_factors"] = options["penalty_factors"][::-1]
    assert_allclose(fit(X[:, ::-1], y, 0.05, l1_ratio, **options).coef[::-1], model.coef, atol=1e-6)


@seeded
@given(problems(designs=("independent", "correlated")), st.integers(-9, 9))
def test_units_do_not_matter(problem, exponent):
    X, y, l1_ratio, options = problem
    options["standardize"] = True
    units, y_unit = 10.0 ** np.resize([exponent, -exponent, 0], X.shape[1]), 3.0**exponent
    scaled = fit(X * units, y * y_unit, 0.05 * y_unit, l1_ratio, **options)
    expected = fit(X, y, 0.05, l1_ratio, **options).coef
    assert_allclose(scaled.coef * units / y_unit, expected, atol=1e-6)


@seeded
@given(problems(designs=("independent", "correlated", "smooth")), st.sampled_from([2, 3, 12]))
def test_each_fold_equals_a_fit_from_scratch(problem, count):
    X, y, l1_ratio, options = problem
    lams, ids = [0.5, 0.05], np.arange(len(y)) % count
    result = cross_validate(X, y, l1_ratio, lams=lams, folds=ids, **options)
    weights = options.pop("weights", np.ones(len(y)))
    training, validation, shares = [], [], []
    for fold in range(count):
        out = ids == fold
        path = fit_path(X[~out], y[~out], l1_ratio, lams=lams, weights=weights[~out], **options)
        squares = (path.predict(X) - y[:, None]) ** 2
        training.append(np.average(squares[~out], axis=0, weights=weights[~out]))
        validation.append(np.average(squares[out], axis=0, weights=weights[out]))
        shares.append(weights[out].sum())
    assert_allclose(result.fold_errors, validation, rtol=1e-5, atol=1e-8)
    assert_allclose(result.train_error, np.average(training, axis=0, weights=shares), rtol=1e-5)


def test_a_support_far_beyond_n_needs_no_large_gram_matrix(regression, assert_optimal, monkeypatch):
    sizes = []

    def recording(gram, *arguments):
        sizes.append(len(gram.xx))
        return active_set.solve_active_set(gram, *arguments)

    monkeypatch.setattr(working_set, "solve_active_set", recording)
    X, y = regression(30, 6000)
    path = fit_path(X, y, 0.001)
    assert_optimal(X, y, path)
    assert np.count_nonzero(path.coefs[-1]) > 1500 > max(sizes)


@pytest.mark.parametrize("l1_ratio", [1, 0.5, 0])
@pytest.mark.parametrize(
    ("name", "target"),
    [("AmesHousing.txt", "SalePrice"), ("gasoline.csv", "octane"), ("longley.csv", "TOTEMP")],
)
def test_hard_public_files_are_certified(assert_optimal, name, target, l1_ratio):
    design = build_design(public_table(name), target)
    lams = lambda_grid(design.X, design.y, l1_ratio)
    lams = [*lams, lams[-1] / 1000, 0]
    result = cross_validate(design.X, design.y, l1_ratio, lams=lams, folds=4)
    assert result.converged.all()
    assert_optimal(design.X, design.y, result.path)


def test_the_certificate_rejects_a_near_miss_and_nan():
    def worst(correlation, coef):
        one = np.ones(1)
        return worst_violation(np.array([correlation]), np.array([coef]), 2.0, 0.5, one, one, 1.0)

    assert worst(2.5 + 1e-7, 1.0) <= 1 < worst(2.5 + 3e-7, 1.0)
    assert worst(-2 - 1e-7, 0.0) <= 1 < worst(-2 - 3e-7, 0.0)
    assert worst(2.5, -1.0) > 1 and worst(np.nan, 0.0) > 1 and worst(0.0, np.nan) > 1


def test_objective_and_violations_by_hand():
    X, y, coef = np.sqrt(2) * np.eye(2), np.sqrt(2) * np.array([3.0, -2.0]), [1.0, 0.0]
    assert objective(X, y, coef, 0.5, 0.2, [2, 1]) == pytest.approx(4 + 2 * (0.5 + 0.1))
    assert_allclose(kkt_violations(X, y, coef, 0.5, 0.2, [2, 1]), [2 - 1.4, 2 - 0.5])
