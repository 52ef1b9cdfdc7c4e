import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from shrinklab.solvers import (
    coordinate_update,
    fit,
    objective,
    soft_threshold,
    split_penalty,
    standardized,
    trace_descent,
)

each_order = pytest.mark.parametrize("order", ["cyclic", "reversed", "random", "greedy"])


def test_threshold_and_update():
    assert [soft_threshold(z, 1.0) for z in (-3.0, -1.0, 0.5, 3.0)] == [-2, 0, 0, 2]
    assert coordinate_update(3.0, 1.5, 1.0, 0.5) == 1
    assert coordinate_update(0.0, 0.0, 0.0, 0.0) == 0


@each_order
@pytest.mark.parametrize("l1_ratio", [1, 0.5, 0])
@pytest.mark.parametrize("shape", [(100, 6), (20, 30)])
def test_a_converged_run_ends_at_the_fit(regression, order, l1_ratio, shape):
    X, y = regression(*shape)
    X[:, 4] = 1.0
    factors = np.resize([1, 2, 0.5], shape[1])
    problem = standardized(X, y, penalty_factors=factors)
    l1, l2 = split_penalty(0.3, l1_ratio, problem.scaling.y_scale)
    trace = trace_descent(problem.X, problem.y, l1, l2, factors=problem.factors, order=order)
    assert trace.converged and len(trace.new) == trace.sweeps * shape[1]
    assert_allclose(
        trace.coef, fit(X, y, 0.3, l1_ratio, penalty_factors=factors).std_coef, atol=1e-6
    )


@each_order
def test_the_record_is_what_the_rows_give(regression, order):
    X, y = regression()
    X[:, 2] += X[:, 0]
    start = [-1.0, 2.0, 0.0, 0.5, 0.0]
    trace = trace_descent(X, y, 0.2, 0.1, order=order, start=start, max_sweeps=3)
    assert trace.sweeps == 3 and not trace.converged
    coefs = trace.coefs_at(range(-1, 15))
    assert_array_equal(coefs[[0, -1]], [start, trace.coef])
    assert_array_equal(trace.coefs_at([7, 2, 7]), coefs[[8, 3, 8]])
    for update, j in enumerate(trace.coordinate):
        before, after = coefs[update], coefs[update + 1]
        partial_residual = y - X @ before + X[:, j] * before[j]
        assert trace.correlation[update] == pytest.approx(X[:, j] @ partial_residual / 100)
        assert (trace.old[update], trace.new[update]) == (before[j], after[j])
        assert trace.objective[update] == pytest.approx(objective(X, y, after, 0.2, 0.1))


def test_the_orders(regression):
    X, y = regression()

    def first_sweeps(order, seed=0):
        return trace_descent(X, y, 0.1, 0, order=order, seed=seed).coordinate[:10].tolist()

    assert first_sweeps("cyclic") == 2 * [0, 1, 2, 3, 4]
    assert first_sweeps("reversed") == 2 * [4, 3, 2, 1, 0]
    assert first_sweeps("random") == first_sweeps("random") != first_sweeps("random", seed=1)
    assert sorted(first_sweeps("random")[5:]) == [0, 1, 2, 3, 4]
    first_steps = [trace_descent(X[:, [j]], y, 0.1, 0, max_sweeps=1).objective[0] for j in range(5)]
    assert first_sweeps("greedy")[0] == np.argmin(first_steps)
