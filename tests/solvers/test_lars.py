import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import lars_path

from shrinklab.datasets import build_design, load_builtin
from shrinklab.solvers import InputError, fit, standardized
from shrinklab.solvers.lars import lars


def worst_violation(X, y, factors, lam, coef):
    pull = X.T @ (y - X @ coef) / len(y)
    price = lam * factors
    return np.where(coef, np.abs(pull - price * np.sign(coef)), np.abs(pull) - price).max()


def test_diabetes_knots_are_the_published_ones():
    design = build_design(load_builtin("diabetes"), "Y")
    problem = standardized(design.X, design.y)
    events = lars(problem.X, problem.y).events
    names = ["BMI", "S5", "BP", "S3", "SEX", "S6", "S1", "S4", "S2", "AGE", "S3", "S3"]
    lams = [45.160, 42.300, 21.542, 15.034, 6.190, 4.223, 3.280, 0.950, 0.2605, 0.242, 0.1038]
    assert [design.names[event.feature] for event in events] == names
    assert [event.lam for event in events] == pytest.approx([*lams, 0.0623], rel=1e-3)
    assert [(event.enters, event.sign) for event in events[-2:]] == [(False, -1), (True, 1)]


@pytest.mark.parametrize("shape", [(60, 12), (25, 60)])
def test_agrees_with_scikit_learn(shape):
    rng = np.random.default_rng(3)
    X = rng.normal(size=shape) + rng.normal(size=(shape[0], 1))
    y = X[:, :3] @ [2, -2, 1] + rng.normal(size=shape[0])
    knots = lars(X, y)
    lams, _, coefs = lars_path(X, y, method="lasso")
    assert knots.complete
    np.testing.assert_allclose(knots.lams, lams, atol=1e-9)
    np.testing.assert_allclose(knots.coefs, coefs.T, atol=1e-8)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.integers(0, 10**6), st.integers(3, 25), st.integers(3, 25), st.booleans(), st.booleans())
def test_optimal_at_and_between_knots_even_with_ties_and_dependent_columns(seed, n, p, whole, free):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(n, p)), rng.normal(size=n)
    if whole:
        X, y = np.rint(X), np.rint(2 * y)
    X = np.c_[X, X[:, 0], X[:, 1] + X[:, 2], np.zeros(n)]
    factors = np.r_[0.0, rng.uniform(0.5, 2, p + 2)] if free else np.ones(p + 3)
    knots = lars(X, y, factors)
    assert knots.complete
    for lam in [*knots.lams, *(knots.lams[1:] + knots.lams[:-1]) / 2]:
        coef = knots.coef_at(lam)
        coef[np.abs(coef) < 1e-11] = 0
        assert worst_violation(X, y, factors, lam, coef) < 1e-8


def test_stops_where_it_is_told_to():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(40, 8)), rng.normal(size=40)
    short = lars(X, y, lam_min=0.05)
    expected = fit(X, y, 0.05, standardize=False, intercept=False).coef
    np.testing.assert_allclose(short.coefs[-1], expected, atol=1e-9)
    cut = lars(X, y, max_steps=3)
    assert (len(cut.events), cut.complete) == (3, False)
    with pytest.raises(InputError, match="ends at"):
        cut.coef_at(0)


def test_missing_cells_are_refused():
    with pytest.raises(InputError, match="finite"):
        lars([[1.0], [np.nan]], [1, 2])
