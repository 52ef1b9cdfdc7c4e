import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from shrinklab.solvers.products import (
    cross_products,
    holding,
    multiply,
    padded,
    product,
    single_precision_error,
    weighted_cross_products,
)

SHAPES = [(3, 1, 1), (1, 1, 1), (32, 8, 4), (2100, 13, 17), (9, 515, 40), (300, 128, 128)]


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize(("n", "p", "k"), SHAPES)
def test_a_product_is_within_its_bound_in_any_storage(dtype, n, p, k):
    random = np.random.default_rng(0)
    left, right = random.standard_normal((n, p)), random.standard_normal((p, k))
    left[:, 1::3] = 0
    lengths = np.outer(np.linalg.norm(left, axis=1), np.linalg.norm(right, axis=0))
    error = lengths * (single_precision_error(p) if dtype is np.float32 else 1e-14)
    stored = left.astype(dtype)
    for form in stored, np.asfortranarray(stored), sparse.csr_array(left), sparse.csc_array(left):
        found = multiply(form, holding(right, dtype), padded(n, k, dtype))
        assert (np.abs(found[:, :k] - left @ right) <= error).all()
        assert not found[:, k:].any()
    assert_allclose(product(left, right), left @ right, atol=1e-12)


@pytest.mark.parametrize(("n", "p", "_"), SHAPES)
def test_cross_products_are_numpys_and_symmetric(n, p, _):
    random = np.random.default_rng(0)
    X, roots = random.standard_normal((n, p)), random.random(n)
    gram = cross_products(holding(X))
    assert_allclose(gram[:p, :p], X.T @ X, atol=1e-11)
    assert_array_equal(gram, gram.T)
    assert_allclose(cross_products(holding(X), gram, keep=True)[:p, :p], 2 * X.T @ X, atol=1e-11)
    weighted_cross_products(holding(X), roots, gram)
    assert_allclose(gram[:p, :p], X.T * roots**2 @ X, atol=1e-11)
