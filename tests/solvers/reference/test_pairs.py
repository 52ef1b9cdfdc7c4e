import numpy as np
import pytest

from shrinklab.datasets import Simulation
from shrinklab.solvers import fit, join_penalty
from shrinklab.solvers.reference.pairs import fit_pairs


@pytest.mark.parametrize(("n", "p"), [(40, 6), (15, 40)])
@pytest.mark.parametrize("l1", [0, 0.05])
def test_each_pair_equals_a_fit_from_scratch(n, p, l1):
    X, y = Simulation(n=n, p=p, correlation=0.9).draw(np.random.default_rng(0))
    l2s = [10, 1, 0.01, 0]
    coefs, converged = fit_pairs(X, y, l1, l2s)
    assert converged.all()
    for l2, coef in zip(l2s, coefs, strict=True):
        alone = fit(X, y, *join_penalty(l1, l2, 1), standardize=False, intercept=False)
        np.testing.assert_allclose(coef, alone.coef, atol=1e-6)
