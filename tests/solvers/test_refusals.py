import numpy as np
import pytest

from shrinklab.solvers import InputError, cross_validate, fit, trace_descent

X = np.random.default_rng(0).standard_normal((300, 3))
y = X[:, 0] + 1


def with_cell(array, value):
    array = array.copy()
    array[151] = value
    return array


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": X[:, 0]}, "rows and columns"),
        ({"X": X[:, :0]}, "at least one row and one column"),
        ({"X": [[1, 2], [3]]}, "real numbers"),
        ({"X": X.astype(str)}, "real numbers"),
        ({"X": X + 1j}, "real numbers"),
        ({"X": with_cell(X, np.inf)}, "infinite"),
        ({"X": with_cell(np.tile(X, 200), -np.inf)}, "infinite"),
        ({"X": X * 1e200}, "too large"),
        ({"y": y[1:]}, "each of the 300 rows"),
        ({"y": with_cell(y, np.nan)}, "missing or infinite"),
        ({"y": with_cell(y, np.inf)}, "missing or infinite"),
        ({"y": y * 1e200}, "too large"),
        ({"lams": [1, -1]}, "0 or more"),
        ({"lams": [1, np.nan]}, "finite"),
        ({"lams": []}, "at least one"),
        ({"l1_ratio": 1.5}, "from 0 to 1"),
        ({"l1_ratio": np.nan}, "from 0 to 1"),
        ({"weights": -np.ones(300)}, "0 or more"),
        ({"weights": np.zeros(300)}, "All weights are zero"),
        ({"penalty_factors": [1, 1]}, "each of the 3 columns"),
        ({"penalty_factors": [1, np.nan, 1]}, "0 or more"),
        ({"penalty_factors": [0, 0, 0]}, "All penalty factors are 0"),
        ({"folds": 1}, "from 2 to the 300 rows"),
        ({"folds": 301}, "from 2 to the 300 rows"),
        ({"folds": 2.5}, "must be a count"),
        ({"folds": None}, "must be a count"),
        ({"folds": np.zeros(300)}, "at least 2 folds"),
        ({"folds": with_cell(np.arange(300.0), np.nan)}, "none missing"),
        ({"folds": [([0, 1], [1, 2])]}, "same row"),
        ({"folds": [([0, 1], [300])]}, "from 0 to 299"),
        ({"folds": [([], [1])]}, "no rows to train on"),
        ({"folds": [([0, 1], [])]}, "validate on"),
        ({"seed": -1}, "seed"),
        ({"threads": 0}, "threads"),
    ],
)
def test_bad_input_gets_one_plain_line(change, message):
    with pytest.raises(InputError, match=message) as refusal:
        cross_validate(**{"X": X, "y": y, **change})
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize("lam", [-1, np.nan, np.inf, [1, 2], "1", None])
def test_a_bad_lambda_is_refused(lam):
    with pytest.raises(InputError, match="λ"):
        fit(X, y, lam)


@pytest.mark.parametrize("rows", [X[:, :2], X[0], with_cell(X, np.inf)])
def test_predictions_need_the_same_finite_columns(rows):
    with pytest.raises(InputError):
        fit(X, y, 0.1).predict(rows)


@pytest.mark.parametrize(
    "change",
    [
        {"X": with_cell(X, np.nan)},
        {"order": "sideways"},
        {"max_sweeps": 0},
        {"start": [0.0]},
        {"factors": [1, -1, 1]},
        {"X": np.tile(X, 700), "order": "greedy"},
    ],
)
def test_descent_refuses_what_it_cannot_trace(change):
    with pytest.raises(InputError):
        trace_descent(**{"X": X, "y": y, "l1": 0.1, "l2": 0.0, **change})
