import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from shrinklab.solvers.columns import Columns


@pytest.mark.parametrize(("dtype", "error"), [(np.float64, 1e-11), (np.float32, 2e-3)])
@pytest.mark.parametrize(("p", "n", "k"), [(0, 3, 1), (1, 1, 1), (8, 32, 4), (13, 2100, 7)])
def test_products_are_numpys_at_any_size(dtype, error, p, n, k):
    random = np.random.default_rng(0)
    values, coefs = random.standard_normal((p, n)), random.standard_normal((k, p))
    coefs[:, 1::3] = 0
    columns = Columns.holding(values, dtype)
    combined = columns.combined(coefs)
    assert_allclose(combined.values, coefs @ values, atol=error)
    assert_allclose(columns.dots(combined), coefs @ values @ values.T, atol=10 * error)
    gram = columns.dots(columns)
    assert_allclose(gram, values @ values.T, atol=error)
    assert_array_equal(gram, gram.T)
