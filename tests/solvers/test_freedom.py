import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from shrinklab.solvers import degrees_of_freedom, fit_path, standardized


@pytest.mark.parametrize("l1_ratio", [1, 0.3, 0])
@pytest.mark.parametrize("p", [6, 40])
@pytest.mark.parametrize("first_factors", [(1, 1), (0, 3)])
def test_it_is_the_divergence_of_the_fit(regression, l1_ratio, p, first_factors):
    X, y = regression(15, p)
    X[:, 5] = X[:, 1] - X[:, 2]
    options = {"standardize": False, "penalty_factors": np.append(first_factors, np.ones(p - 2))}

    def path(target):
        return fit_path(X, target, l1_ratio, lams=[1.1, 0.13, 0], **options)

    step = 1e-4 * np.eye(15)
    slopes = [(path(y + e).predict(X) - path(y - e).predict(X))[i] for i, e in enumerate(step)]
    freedom = degrees_of_freedom(standardized(X, y, **options), path(y))
    assert_allclose(freedom + 1, np.sum(slopes, axis=0) / 2e-4, atol=2e-3)


def test_the_lasso_counts_its_features(regression):
    X, y = regression(p=20)
    path = fit_path(X, y)
    freedom = degrees_of_freedom(standardized(X, y), path)
    assert_array_equal(freedom, np.count_nonzero(path.coefs, axis=1))
