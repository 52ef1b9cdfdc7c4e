import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge
from sklearn.preprocessing import StandardScaler

from shrinklab.analysis.lessons.errors import Unsuited
from shrinklab.analysis.lessons.polynomial import (
    along_degree,
    along_lam,
    curve_columns,
    data_scatter,
    example_scatter,
)
from shrinklab.analysis.study import Study
from shrinklab.datasets import table_from_arrays
from tests.shown import diabetes
from tests.studies import spec_of

SCATTER = example_scatter(12, 0)
X = np.linspace(0.5, 9.5, 30)


def test_without_a_penalty_it_is_numpys_polynomial():
    fits = along_degree(SCATTER, list(range(1, 12)), 1.0, 0.0)
    for degree, heights in enumerate(fits.at(X), 1):
        expected = np.polynomial.Polynomial.fit(SCATTER.x, SCATTER.y, degree)(X)
        np.testing.assert_allclose(heights, expected, atol=1e-6)


@pytest.mark.parametrize("lam", [1e-3, 0.1])
def test_with_a_penalty_it_is_scikit_learns(lam):
    scaler = StandardScaler().fit(SCATTER.powers(SCATTER.x, 7))
    training, new = (scaler.transform(SCATTER.powers(x, 7)) for x in (SCATTER.x, X))
    ridge, lasso = Ridge(12 * lam / SCATTER.y.std()), Lasso(lam, tol=1e-12, max_iter=10**6)
    for l1_ratio, peer in (0.0, ridge), (1.0, lasso):
        expected = peer.fit(training, SCATTER.y).predict(new)
        heights = along_lam(SCATTER, 7, l1_ratio, [0, lam, 5]).at(X)[1]
        np.testing.assert_allclose(heights, expected, atol=1e-5)


def test_level_points_give_a_level_curve():
    level = SCATTER.with_points([(1, 4), (2, 4), (7, 4)])
    assert (along_lam(level, 5, 1.0, [0, 1]).at(X) == 4).all()


def test_a_column_is_tested_on_other_rows_within_its_range():
    study = diabetes()
    columns = curve_columns(study)
    assert columns[0] == "BMI" and "SEX" not in columns
    scatter = data_scatter(study, columns, "BMI", 12, 0)
    assert scatter.labels == ("BMI", "Y") and len(scatter.points) == 12
    assert (
        scatter.x.min() <= scatter.test[:, 0].min() <= scatter.test[:, 0].max() <= scatter.x.max()
    )
    bmi = study.design.X[:, study.design.names.index("BMI")]
    assert len(scatter.test) == np.sum((bmi >= scatter.x.min()) & (bmi <= scatter.x.max())) - 12


def test_a_yes_no_outcome_is_not_fitted_by_least_squares():
    features = np.random.default_rng(0).normal(size=(60, 2))
    study = Study(table_from_arrays("a", features, 1.0 * (features[:, 0] > 0)), spec_of("y"))
    assert data_scatter(study, ["x1", "x2"], "x1", 12, 0).labels == ("x1", "x2")
    with pytest.raises(Unsuited, match="two numeric columns"):
        data_scatter(study, ["x1"], "x1", 12, 0)
