import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shrinklab.datasets import Simulation
from shrinklab.solvers import InputError, fit_path
from shrinklab.solvers.group_lasso import group_lambda_max, group_lasso_path


def sample(n=40, p=10, correlation=0.6, seed=0):
    simulation = Simulation(n=n, p=p, pattern="blocks", correlation=correlation)
    return simulation.draw(np.random.default_rng(seed))


def admm(X, y, groups, lam):
    """An independent solver: it shares no step with block coordinate descent."""
    n, p = X.shape
    inverse = np.linalg.inv(X.T @ X / n + np.eye(p))
    coef, dual = np.zeros(p), np.zeros(p)
    for _ in range(3000):
        dual += inverse @ (X.T @ y / n + coef - dual)
        lengths = np.sqrt(np.bincount(groups, dual**2))
        coef = dual * np.maximum(1 - lam * np.sqrt(np.bincount(groups)) / lengths, 0)[groups]
        dual -= coef
    return coef


@pytest.mark.parametrize(("n", "p"), [(40, 10), (12, 20)])
def test_agrees_with_an_independent_solver(n, p):
    X, y = sample(n, p)
    groups = np.random.default_rng(1).permutation(np.arange(p) % 4)
    path = group_lasso_path(X, y, groups, group_lambda_max(X, y, groups) * np.array([0.7, 0.1]))
    assert path.converged.all()
    for lam, coef in zip(path.lams, path.coefs, strict=True):
        np.testing.assert_allclose(coef, admm(X, y, groups, lam), atol=1e-6)


def test_groups_of_one_give_the_lasso():
    X, y = sample()
    lasso = fit_path(X, y, lams=[1, 0.3, 0.01], standardize=False, intercept=False)
    coefs = group_lasso_path(X, y, np.arange(10), lasso.lams).coefs
    np.testing.assert_allclose(coefs, lasso.coefs, atol=1e-7)


def test_lambda_max_is_where_the_first_group_enters():
    X, y = sample()
    groups = np.arange(10) // 5
    top = group_lambda_max(X, y, groups)
    above, below = group_lasso_path(X, y, groups, [top * 1.0001, top * 0.9999]).coefs
    assert (np.count_nonzero(above), np.count_nonzero(below)) == (0, 5)


def test_copies_split_evenly_and_an_empty_column_gets_nothing():
    X, y = sample(p=3)
    X = np.column_stack([X, X[:, 0], np.zeros(40)])
    path = group_lasso_path(X, y, [0, 1, 1, 0, 2], [0.05])
    assert path.converged[0]
    assert path.coefs[0, 0] == pytest.approx(path.coefs[0, 3])
    assert path.coefs[0, 4] == 0


def test_a_run_cut_short_is_not_certified():
    X, y = sample(correlation=0.95)
    assert not group_lasso_path(X, y, np.arange(10) % 2, [0.01], max_sweeps=2).converged[0]


@pytest.mark.parametrize(
    ("groups", "lam", "cell"), [([0], 1, 0.0), ([0, 1], 0, 0.0), ([0, 1], 1, np.nan)]
)
def test_bad_input_is_refused(groups, lam, cell):
    with pytest.raises(InputError):
        group_lasso_path([[1, cell], [2, 3]], [1, 2], groups, [lam])


@settings(derandomize=True, max_examples=30, deadline=None)
@given(
    st.integers(0, 999), st.integers(3, 40), st.floats(0, 0.999), st.sampled_from([1e-6, 1, 1e6])
)
def test_certified_and_whole_groups_in_any_units(seed, n, correlation, unit):
    X, y = sample(n, 15, correlation, seed)
    groups = np.arange(15) // 5
    lams = group_lambda_max(X * unit, y, groups) * np.geomspace(0.9, 0.02, 5)
    path = group_lasso_path(X * unit, y, groups, lams)
    assert path.converged.all()
    assert set((path.coefs != 0).reshape(5, 3, 5).sum(axis=2).flat) <= {0, 5}
