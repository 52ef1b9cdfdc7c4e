"""A sparse matrix gives the answers of the same matrix written out."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from shrinklab.solvers import (
    InputError,
    NoFiniteAnswer,
    cross_validate,
    duplicate_columns,
    fit,
    fit_path,
    lambda_grid,
    working_problem,
)
from shrinklab.solvers.inputs import as_stored
from tests.solvers import likelihoods

FAMILIES = ["gaussian", "binomial", "poisson", "cox"]
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=10)


def categories(family, rows, levels, random):
    """Two categories, a year, two near copies of a number with gaps, and two empty columns."""
    codes = random.integers(levels, size=(rows, 2))
    number = random.normal(size=rows)
    copy = np.where(random.random(rows) < 0.002, np.nan, number + 0.01 * random.normal(size=rows))
    year, rest = random.integers(1990, 2020, rows), np.zeros((rows, 2))
    X = np.c_[number, copy, year, rest, np.eye(levels)[codes[:, 0]], np.eye(levels)[codes[:, 1]]]
    signal = number + random.normal(size=levels)[codes].sum(axis=1)
    signal /= signal.std()
    if family == "gaussian":
        return X, 1e4 + signal + random.normal(size=rows)
    return X, likelihoods.outcome(family, signal, random, True)


@st.composite
def problems(draw, family):
    """The shapes reach the Gram matrix and conjugate gradients."""
    random = np.random.default_rng(draw(st.integers(0, 2**16)))
    rows, levels = draw(st.sampled_from([(1500, 40), (200, 350)]))
    X, y = categories(family, rows, levels, random)
    options = {"standardize": draw(st.booleans()), "intercept": draw(st.booleans())}
    if draw(st.booleans()):
        options["weights"] = random.uniform(0.2, 3, rows) * (
            (random.random(rows) < 0.95) | (family == "cox")
        )
    if draw(st.booleans()):
        options["offset"] = random.uniform(-1, 1, rows)
    if draw(st.booleans()):
        options["penalty_factors"] = np.r_[1, np.inf, 0, random.uniform(0.2, 3, X.shape[1] - 3)]
    assert sparse.issparse(as_stored(sparse.coo_array(X)))
    return X, y, options | {"family": family}


@pytest.mark.parametrize("family", FAMILIES)
@seeded
@given(st.data(), st.sampled_from([1, 0.5, 0]))
def test_a_path_is_optimal(family, assert_optimal, data, l1_ratio):
    X, y, options = data.draw(problems(family))
    lams = lambda_grid(sparse.csc_matrix(X), y, l1_ratio, count=12, **options)
    assert_allclose(lams, lambda_grid(X, y, l1_ratio, count=12, **options), rtol=1e-6)
    path = fit_path(sparse.csc_matrix(X), y, l1_ratio, lams=lams, **options)
    assert path.converged.all()
    assert_allclose(path.predict(sparse.csr_array(X)), path.predict(X), rtol=1e-9)
    del options["family"]
    if family == "gaussian":
        assert_optimal(X, y - options.pop("offset", 0), path, **options)
    else:
        likelihoods.assert_optimal(X, y, path, every=3, **options)


@pytest.mark.parametrize("family", FAMILIES)
@settings(seeded, max_examples=5)
@given(st.data())
def test_cross_validation_agrees_with_the_dense_routes(family, data):
    X, y, options = data.draw(problems(family))
    lams = lambda_grid(X, y, 0.5, **options)[: 50 if family != "gaussian" else None : 2]
    ours, dense = (
        cross_validate(matrix, y, 0.5, lams=lams, folds=3, **options)
        for matrix in (sparse.csr_array(X), X)
    )
    assert ours.converged.all()
    assert_allclose(ours.fold_errors, dense.fold_errors, rtol=1e-4)
    assert_allclose(ours.train_error, dense.train_error, rtol=1e-4)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_working_problem_is_the_same(family):
    X, y = categories(family, 1500, 40, np.random.default_rng(0))
    weights = np.linspace(0.5, 2, len(X))
    fitted = fit(X, y, 0.01, family=family, weights=weights)
    ours, dense = (working_problem(m, y, fitted, weights=weights) for m in (sparse.csr_array(X), X))
    assert_allclose(ours.X, dense.X, atol=1e-9)
    assert_allclose(ours.y, dense.y, atol=1e-9)
    assert_allclose(ours.columns.gram(), dense.X.T @ dense.X, atol=1e-8)
    assert_allclose(ours.columns.squares(), (dense.X**2).sum(axis=0), atol=1e-8)
    assert_allclose(ours.columns.products(ours.y), dense.y @ dense.X, atol=1e-8)


def test_least_squares_duplicates_and_refusals():
    X, y = categories("gaussian", 1500, 40, np.random.default_rng(1))
    X[:, 9], X[:, 3] = X[:, 7], 0.1
    matrix = sparse.csr_array(X)
    assert fit(matrix, y, 0.01, intercept=False).coef[3] == 0
    assert_allclose(fit(matrix, y, 0).coef, fit(X, y, 0).coef, atol=1e-7)
    assert duplicate_columns(matrix) == duplicate_columns(X) == [[7, 9]]
    assert_array_equal(matrix.toarray(), X)
    fitted, X[3, 8] = fit(matrix, y, 0.1), np.inf
    with pytest.raises(InputError, match="Column 8 of X has infinite"):
        fit(sparse.csr_array(X), y, 0.1)
    with pytest.raises(InputError, match="Column 8 of X has infinite"):
        fitted.predict(sparse.csr_array(X))


def test_a_matrix_that_could_not_be_written_out():
    rows, levels, random = 200_000, 100_000, np.random.default_rng(0)
    codes = random.integers(levels, size=rows)
    X = sparse.coo_array((np.ones(rows, bool), (np.arange(rows), codes)), shape=(rows, levels))
    y = random.normal(size=levels)[codes] + random.normal(size=rows)
    # With no scaling and no intercept, each level is a soft-thresholded mean of its own.
    found = fit(X, y, 2 / rows, standardize=False, intercept=False)
    sums = pd.Series(y).groupby(codes).agg(["sum", "size"])
    expected = np.sign(sums["sum"]) * np.maximum(sums["sum"].abs() - 2, 0) / sums["size"]
    assert found.converged
    assert_allclose(found.coef[sums.index], expected, atol=1e-6)


@pytest.mark.parametrize("family", likelihoods.LIKELIHOODS)
def test_without_a_penalty_the_shortest_answer_or_none(family):
    X, y = categories(family, 4000, 25, np.random.default_rng(2))
    ours, dense = (fit(matrix, y, 0, family=family) for matrix in (sparse.csr_array(X), X))
    assert ours.converged and ours.minimum_norm
    assert_allclose(ours.coef, dense.coef, atol=1e-6)
    assert ours.intercept == pytest.approx(dense.intercept, abs=1e-6)
    y[X[:, 7] == 1] = [y.max(), 0] if family == "cox" else 0
    with pytest.raises(NoFiniteAnswer):
        fit(sparse.csr_array(X), y, 0, family=family)


def test_levels_that_add_up_to_the_intercept_are_certified():
    rows, levels, random = 20_000, 600, np.random.default_rng(0)
    codes = random.integers(levels, size=rows)
    X = sparse.coo_array((np.ones(rows), (np.arange(rows), codes)))
    y = 1.0 * (2 * random.normal(size=levels)[codes] > random.logistic(size=rows))
    path = fit_path(X, y, family="binomial")
    assert path.converged.all()
    assert path.predict(X)[:, -1].mean() == pytest.approx(y.mean(), abs=1e-9)
