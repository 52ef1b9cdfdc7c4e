"""Inputs that have broken other tools, each on the tall and the wide route where both apply."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from shrinklab.solvers import (
    InputError,
    cross_validate,
    duplicate_columns,
    fit,
    fit_path,
    lambda_grid,
    standardized,
)

each_penalty = pytest.mark.parametrize("l1_ratio", [1, 0.5, 0])
LAMS = [1.0, 0.1, 0.03]


@pytest.fixture(params=[(100, 5), (40, 850)], ids=["tall", "wide"])
def base(request, regression):
    return regression(*request.param)


def errors_from_scratch(X, y, held_out, l1_ratio, **options):
    path = fit_path(X[~held_out], y[~held_out], l1_ratio, lams=LAMS, **options)
    return np.mean((path.predict(X[held_out]) - y[held_out, None]) ** 2, axis=0)


def assert_first_fold_is_as_from_scratch(X, y, l1_ratio):
    ids = np.arange(len(y)) % 5
    result = cross_validate(X, y, l1_ratio, lams=LAMS, folds=ids)
    assert result.converged.all()
    assert_allclose(result.fold_errors[0], errors_from_scratch(X, y, ids == 0, l1_ratio), rtol=1e-6)


@each_penalty
@pytest.mark.parametrize("column", [[0.1], [0.0], [np.nan], [0.3, 0.1 + 0.2], [7.0, np.nan]])
def test_a_constant_column_gets_exactly_zero(base, l1_ratio, column):
    X, y = base
    X[:, 3] = np.resize(column, len(y))
    path = fit_path(X, y, l1_ratio, lams=[*LAMS, 0])
    without = fit_path(np.delete(X, 3, axis=1), y, l1_ratio, lams=[*LAMS, 0])
    assert path.converged.all() and not path.coefs[:, 3].any()
    assert_allclose(np.delete(path.coefs, 3, axis=1), without.coefs, atol=1e-7)


@each_penalty
def test_a_column_constant_in_one_training_fold(base, l1_ratio):
    X, y = base
    X[:, 3] = 0.1
    X[0, 3] = 1e6
    assert_first_fold_is_as_from_scratch(X, y, l1_ratio)


@each_penalty
def test_tiny_and_huge_units_only_rescale_the_fit(base, l1_ratio):
    X, y = base
    units = np.ones(X.shape[1])
    units[:2] = 1e-12, 1e9
    plain, scaled = (fit_path(A, y, l1_ratio, lams=[*LAMS, 0]) for A in (X, X * units))
    assert scaled.converged.all() and scaled.coefs[-2, :2].all()
    assert_allclose(scaled.coefs * units, plain.coefs, atol=1e-7)


@each_penalty
def test_tiny_and_huge_units_are_certified_without_scaling(base, l1_ratio, assert_optimal):
    X, y = base
    X[:, :2] *= 1e-12, 1e9
    path = fit_path(X, y, l1_ratio, lams=[*LAMS, 0], standardize=False)
    assert_optimal(X, y, path, standardize=False)


@each_penalty
def test_large_offsets_leave_the_slopes(base, l1_ratio):
    X, y = base
    plain = cross_validate(X, y, l1_ratio, lams=LAMS)
    X[:, 0] += 1.7e9
    moved = cross_validate(X, y + 1e9, l1_ratio, lams=LAMS)
    assert_allclose(moved.path.coefs, plain.path.coefs, atol=1e-6)
    assert_allclose(moved.val_error, plain.val_error, rtol=1e-5)


@each_penalty
@pytest.mark.parametrize("where", ["X", "y"])
def test_a_held_out_outlier_does_not_reach_its_fold(base, l1_ratio, where):
    X, y = base
    (X[0] if where == "X" else y)[0] = 1e9
    assert_first_fold_is_as_from_scratch(X, y, l1_ratio)


def test_a_held_out_heavy_row_does_not_reach_its_fold(regression):
    X, y = regression()
    weights, ids = np.full(100, 0.1), np.arange(100)
    weights[0] = 1e13
    result = cross_validate(X, y, lams=LAMS, folds=ids, weights=weights)
    assert_allclose(result.fold_errors[0], errors_from_scratch(X, y, ids == 0, 1), rtol=1e-8)


@pytest.mark.parametrize("call", [lambda X, y: fit(X, y, 0.1), fit_path, cross_validate])
def test_constant_y_is_refused(base, call):
    with pytest.raises(InputError, match="y is constant"):
        call(base[0], np.full(len(base[1]), 0.1))


@each_penalty
def test_y_constant_in_one_fold_gives_an_intercept_only_fold(base, l1_ratio):
    X, ids = base[0], np.arange(len(base[1])) % 5
    result = cross_validate(X, np.where(ids == 0, 2.1, 0.1), l1_ratio, lams=[*LAMS, 0], folds=ids)
    assert result.converged.all()
    assert_allclose(result.fold_errors[0], 4.0)


@pytest.mark.parametrize("l1_ratio", [0, 1e-6])
@pytest.mark.parametrize("standardize", [True, False])
def test_the_ridge_grid_runs_from_nearly_null_to_nearly_least_squares(base, l1_ratio, standardize):
    X, y = base
    path = fit_path(100 * X, y, l1_ratio, standardize=standardize)
    plain = fit(100 * X, y, 0, standardize=standardize).coef
    assert np.isfinite(path.lams).all() and path.converged.all()
    assert np.linalg.norm(path.coefs[0]) < 0.01 * np.linalg.norm(plain)
    assert np.linalg.norm(path.coefs[-1] - plain) < 0.01 * np.linalg.norm(plain)


def test_no_penalty_is_least_squares(regression):
    X, y = regression()
    model = fit(X, y, 0)
    expected = np.linalg.lstsq(np.column_stack((np.ones(100), X)), y)[0]
    assert_allclose([model.intercept, *model.coef], expected, atol=1e-12)
    assert model.converged and not model.minimum_norm


@pytest.mark.parametrize("standardize", [True, False])
def test_no_penalty_without_a_unique_answer_gives_the_shortest(base, standardize):
    X, y = base
    X[:, 4] = 5 * X[:, 0] + X[:, 1]
    model = fit(X + 1000, y, 0, standardize=standardize)
    problem = standardized(X, y, standardize=standardize)
    assert model.converged and model.minimum_norm
    assert_allclose(model.std_coef, np.linalg.pinv(problem.X, rtol=1e-10) @ problem.y, atol=1e-9)


def test_least_squares_keeps_its_digits_on_a_polynomial():
    X = np.arange(21.0)[:, None] ** np.arange(1, 6)  # NIST's Wampler1
    model = fit(X, 1 + X.sum(axis=1), 0)
    assert_allclose([model.intercept, *model.coef], 1, rtol=1e-8)


def test_the_lasso_predicts_the_same_with_a_duplicate_and_keeps_one_copy(base):
    X, y = base
    doubled = np.column_stack((X, X[:, 0]))
    lams = lambda_grid(X, y)
    path = fit_path(doubled, y, lams=lams)
    assert_allclose(path.predict(doubled), fit_path(X, y, lams=lams).predict(X), atol=1e-7)
    assert not (path.coefs[:, 0] * path.coefs[:, -1]).any()
    assert duplicate_columns(doubled) == [[0, X.shape[1]]]


@pytest.mark.parametrize("l1_ratio", [0.5, 0])
def test_l2_splits_a_duplicate_evenly(base, l1_ratio):
    X, y = base
    coefs = fit_path(np.column_stack((X, X[:, 0])), y, l1_ratio).coefs
    assert coefs[-1, 0] > 0
    assert_allclose(coefs[:, 0], coefs[:, -1], atol=1e-7)


def test_duplicates_are_equal_in_every_cell():
    X = np.zeros((100, 6))
    X[1, [1, 4]], X[1, 2], X[1, 5], X[:, 3] = np.nan, 1.0, 2.0, -0.0
    assert duplicate_columns(X) == [[0, 3], [1, 4]]
    assert duplicate_columns(np.eye(4)) == []


def test_a_cold_start_at_a_tiny_lambda_stays_sparse():
    X = np.random.default_rng(0).standard_normal((50, 200))
    y = X[:, :5] @ [3, -2, 1.5, -1, 0.8]
    model = fit(X, y, 1e-5 * lambda_grid(X, y)[0])
    assert model.converged
    assert_array_equal(np.flatnonzero(np.abs(model.coef) > 1e-3), range(5))
    assert np.count_nonzero(model.coef) < 25


def frozen(array):
    array = array.copy()
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    "convert",
    [
        lambda a: a.astype(np.float32),
        lambda a: (10 * a).astype(np.int32),
        lambda a: a > 0,
        lambda a: a.astype(">f8"),
        lambda a: np.repeat(a, 2, axis=-1)[..., ::2],
        np.asfortranarray,
        np.ndarray.tolist,
        frozen,
    ],
)
def test_any_kind_of_array_is_computed_in_float64_and_left_alone(base, convert):
    X, y = map(convert, base)
    X64, y64 = np.array(X, np.float64, order="C"), np.array(y, np.float64)
    result = cross_validate(X, y, lams=LAMS, folds=3)
    assert_array_equal(X, X64)
    assert_array_equal(y, y64)
    assert_array_equal(result.val_error, cross_validate(X64, y64, lams=LAMS, folds=3).val_error)
    assert result.path.coefs.dtype == np.float64


def test_noise_free_y_extends_the_grid_and_ends_at_its_small_edge(regression):
    result = cross_validate(*regression(noise=0))
    assert result.edge == "smallest" and len(result.lams) == 200 and result.converged.all()
    assert_allclose(np.diff(np.log(result.lams)), np.log(1e-3) / 99)
    assert (np.diff(result.val_error[5:]) < 0).all()


def test_pure_noise_mostly_ends_at_the_large_edge(regression):
    # Some samples of noise correlate with a column by chance, and then a fit does score better.
    targets = np.random.default_rng(1).standard_normal((40, 100))
    results = [cross_validate(regression()[0], y) for y in targets]
    assert sum(result.edge == "largest" for result in results) > 20
    assert all((result.edge == "largest") == (result.index_min == 0) for result in results)
    assert all(len(result.lams) == 100 for result in results)


@each_penalty
def test_the_units_of_y_change_nothing(base, l1_ratio):
    X, y = base
    dollars, thousands = (cross_validate(X, unit * y, l1_ratio, folds=3) for unit in (1000, 1))
    assert (dollars.index_min, dollars.index_1se) == (thousands.index_min, thousands.index_1se)
    assert_array_equal(dollars.path.coefs != 0, thousands.path.coefs != 0)
    assert_allclose(dollars.path.coefs / 1000, thousands.path.coefs, atol=1e-7)


@each_penalty
def test_integer_weights_are_repeated_rows(base, l1_ratio):
    X, y = base
    X[::7, 1] = np.nan
    weights, ids = np.random.default_rng(1).integers(0, 4, len(y)), np.arange(len(y)) % 4
    rows = np.repeat(np.arange(len(y)), weights)
    weighted = cross_validate(X, y, l1_ratio, folds=ids, weights=weights)
    repeated = cross_validate(X[rows], y[rows], l1_ratio, folds=ids[rows])
    for field in ("lams", "val_error", "val_se", "train_error"):
        assert_allclose(getattr(weighted, field), getattr(repeated, field), rtol=1e-6, atol=1e-12)
    assert_allclose(weighted.path.coefs, repeated.path.coefs, atol=1e-6)


@pytest.mark.parametrize("p", [5, 850], ids=["cross-products", "rows"])
@pytest.mark.parametrize("seed", range(3))
def test_a_missing_cell_takes_the_number_that_predictions_use(regression, assert_optimal, p, seed):
    """In a nearly constant column, the mean's last bit is a visible share of the spread."""
    X, y = regression(p=p, seed=seed)
    X[:, 0] = 1e9 + 1e-4 * X[:, 0]
    X[::3, 0] = np.nan
    path = fit_path(X, y, lams=[0.5, 0.1, 0.01])
    assert path.scaling.x_fill[0] == standardized(X, y).scaling.x_fill[0]
    assert_optimal(X, y, path)
