import numpy as np
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso

from shrinklab.datasets import (
    BUILTINS,
    PATTERNS,
    DataError,
    Simulation,
    build_design,
    load_builtin,
    simulate,
    sparse_example,
    twin_example,
)

SHAPES = {
    "diabetes": (442, 10),
    "hitters": (263, 19),
    "credit": (400, 12),
    "breast-cancer": (569, 30),
    "brain-cancer": (88, 10),
    "sparse": (50, 20),
    "twins": (80, 4),
}


def lasso(X, y, alpha):
    return Lasso(alpha, fit_intercept=False, tol=1e-13, max_iter=10**6).fit(X, y).coef_


@pytest.mark.parametrize("key", BUILTINS)
def test_built_in_data_load_with_their_credit(key):
    table = load_builtin(key)
    assert build_design(table, BUILTINS[key].outcome).X.shape == SHAPES[key]
    assert "licence" in table.credit or "CC BY" in table.credit


def test_diabetes_is_in_raw_units():
    design, original = build_design(load_builtin("diabetes"), "Y"), load_diabetes(scaled=False)
    np.testing.assert_array_equal(design.X, original.data)
    np.testing.assert_array_equal(design.y, original.target)


def test_the_sparse_example():
    X, y, truth = sparse_example()
    assert [np.count_nonzero(lasso(X, y, alpha)) for alpha in (0.002, 0.1)] == [19, 5]
    assert list(load_builtin("sparse").truth.values()) == truth.tolist()


def test_the_twin_example():
    X, y = twin_example()
    assert np.corrcoef(X.T)[0, 1] == pytest.approx(0.9974, abs=5e-5)
    assert lasso(X, y, 1 / 80)[:2] == pytest.approx([0.592344, 1.485956], abs=1e-6)
    assert twin_example(20, size=5)[0].shape == (20, 7)


@pytest.mark.parametrize("correlation", [-0.12, 0, 0.9])
@pytest.mark.parametrize("pattern", PATTERNS)
def test_samples_have_the_stated_covariance_and_truth(pattern, correlation):
    simulation = Simulation(40_000, 8, 3, pattern, correlation, noise=2)
    X, y = simulation.draw(np.random.default_rng(0))
    np.testing.assert_allclose(np.cov(X.T), simulation.covariance(), atol=0.03)
    assert np.std(y - X @ simulation.truth) == pytest.approx(2, rel=0.02)
    assert np.count_nonzero(simulation.truth) == 3


def test_the_seed_decides_the_table():
    first, again, other = (simulate(Simulation(seed=seed)).fingerprint for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    "settings",
    [
        {"n": 1},
        {"n": 10**7},
        {"pattern": "x"},
        {"correlation": 1},
        {"pattern": "equal", "correlation": -0.5},
        {"noise": np.nan},
    ],
)
def test_impossible_simulations_are_refused(settings):
    with pytest.raises(DataError):
        Simulation(**settings)
