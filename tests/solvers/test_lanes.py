import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from shrinklab.solvers.jit import lean_kernel
from shrinklab.solvers.lanes import LANES, absolute, exp, in_any, load, maximum, store, where


@lean_kernel
def exponentiate(values):
    for i in range(len(values)):
        store(values, i, exp(load(values, i)))


@lean_kernel
def calculate(left, right, out):
    for i in range(len(out)):
        a, b = load(left, i), load(right, i)
        store(out, i, where(a < b, 2 * a - b / 4, maximum(absolute(a), b)) + in_any(a == 1))


@pytest.mark.parametrize("shape", [(-1,), (-1, LANES)])
@pytest.mark.parametrize(("dtype", "widest"), [(np.float32, 86), (np.float64, 707)])
def test_exp_is_within_two_roundings_and_keeps_its_limits(dtype, widest, shape):
    powers = np.random.default_rng(0).uniform(-widest, widest, 16_000).astype(dtype).reshape(shape)
    exponentiate(found := powers.copy())
    assert_allclose(found, np.exp(powers.astype(np.float64)), rtol=2 * np.finfo(dtype).eps)
    limits = np.repeat([-np.inf, -1e4, 0, 1e4, np.inf, np.nan], LANES).astype(dtype).reshape(shape)
    exponentiate(limits)
    assert_array_equal(limits.ravel()[::LANES], [0, 0, 1, np.inf, np.inf, np.nan])


def test_operators_are_numpys_across_precisions():
    a, b = np.random.default_rng(0).integers(-30, 30, (2, 50, LANES)).astype(np.float64)
    calculate(a.astype(np.float32), b, found := np.empty_like(a))
    expected = np.where(a < b, 2 * a - b / 4, np.maximum(abs(a), b)) + (a == 1).any(1)[:, None]
    assert_array_equal(found, expected)
