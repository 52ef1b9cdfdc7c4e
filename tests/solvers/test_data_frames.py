"""A data frame's columns are matched by name, and errors name them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from shrinklab.solvers import InputError, cross_validate, fit, fit_path
from tests.solvers.likelihoods import example

X, y = example("poisson", 300, 3)
FRAME = pd.DataFrame(X, columns=["age", "dose", "mass"])


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
def test_predictions_find_their_columns_among_others(family):
    shuffled = FRAME[["mass", "age", "dose"]].assign(note="text")
    path = cross_validate(FRAME, y, family=family, lams=[0.1, 0.01]).path
    for model in (fit(FRAME, y, 0.01, family=family), path, path.at(1)):
        assert_allclose(model.predict(shuffled), model.predict(X))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (FRAME.rename(columns={"dose": "Dose"}), "no column 'dose'"),
        (pd.DataFrame(X), "no column 'age'"),
        (pd.concat([FRAME, FRAME["dose"]], axis=1), "Two columns are named 'dose'"),
        (FRAME.assign(dose="high"), "Column 'dose' of X must hold real numbers"),
        (FRAME.assign(dose=np.inf), "Column 'dose' of X has infinite"),
    ],
)
def test_new_rows_that_do_not_match_are_refused_by_name(rows, message):
    with pytest.raises(InputError, match=message):
        fit(FRAME, y, 0.01).predict(rows)


def test_numbered_columns_are_matched_too():
    model = fit(pd.DataFrame(X), y, 0.01)
    assert_allclose(model.predict(pd.DataFrame(X)[[2, 0, 1]]), model.predict(X))


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
@pytest.mark.parametrize("cell", ["high", np.inf, 1e200])
def test_a_column_that_cannot_be_fitted_is_named(family, cell):
    with pytest.raises(InputError, match="Column 'dose' of X"):
        fit_path(FRAME.assign(dose=[1, cell, *X[2:, 1]]), y, family=family)


def test_penalty_factors_in_a_series_are_matched_by_name():
    factors = pd.Series({"mass": 1, "age": 0, "dose": np.inf})
    expected = fit(X, y, 0.1, penalty_factors=[0, np.inf, 1]).coef
    assert_allclose(fit(FRAME, y, 0.1, penalty_factors=factors).coef, expected)
    assert_allclose(fit(FRAME, y, 0.1, penalty_factors=pd.Series([0, np.inf, 1])).coef, expected)
    with pytest.raises(InputError, match="penalty_factors has no entry 'age'"):
        fit(FRAME, y, 0.1, penalty_factors=factors.rename({"age": "years"}))


def test_pandas_own_missing_value_is_a_missing_cell():
    whole = FRAME.round().astype("Int64").mask(X > 1.5)
    expected = fit(np.where(X > 1.5, np.nan, X.round()), y, 0.01).coef
    assert_array_equal(fit(whole, y, 0.01).coef, expected)
