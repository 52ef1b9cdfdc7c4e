import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from shrinklab.analysis.groups import correlated_groups
from shrinklab.datasets import Simulation


def as_lists(groups):
    return [group.tolist() for group in groups]


def test_blocks_are_found_across_the_edges_of_the_working_blocks():
    simulation = Simulation(n=300, p=600, pattern="blocks", correlation=0.95)
    X, _ = simulation.draw(np.random.default_rng(0))
    assert as_lists(correlated_groups(X, 0.8)) == np.arange(600).reshape(-1, 5).tolist()


def test_a_spectrum_does_not_chain_into_one_group():
    X, _ = Simulation(n=200, p=400, correlation=0.99).draw(np.random.default_rng(0))
    sizes = [len(group) for group in correlated_groups(X, 0.9)]
    assert max(sizes) < 30
    assert sum(sizes) > 380


def test_one_large_group_stays_whole():
    simulation = Simulation(n=100, p=700, pattern="equal", correlation=0.99)
    X, _ = simulation.draw(np.random.default_rng(0))
    assert as_lists(correlated_groups(X, 0.9)) == [list(range(700))]


def test_signs_units_constants_and_missing_cells():
    a, b = np.random.default_rng(0).standard_normal((2, 50))
    gappy = np.where(np.arange(50) == 3, np.nan, b)
    constant, empty = np.full(50, 0.1), np.full(50, np.nan)
    X = np.column_stack([a, constant, b, 1.7e9 - 1e3 * a, constant, gappy, empty])
    assert as_lists(correlated_groups(X, 0.9)) == [[0, 3], [2, 5]]
    assert as_lists(correlated_groups(X, 1.0)) == [[0, 3]]
    assert correlated_groups(X[:, :1], 0.5) == []


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(0, 999), st.integers(2, 40), st.floats(0.2, 0.95))
def test_every_pair_in_a_group_is_correlated_and_no_loose_pair_is(seed, p, threshold):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((30, 3)) @ rng.standard_normal((3, p)) + rng.normal(0, 0.3, (30, p))
    r = np.abs(np.corrcoef(X.T))
    groups = correlated_groups(X, threshold)
    grouped = [j for group in groups for j in group]
    assert len(grouped) == len(set(grouped))
    assert all(r[np.ix_(group, group)].min() > threshold - 1e-4 for group in groups)
    loose = np.setdiff1d(np.arange(p), grouped)
    assert (np.triu(r[np.ix_(loose, loose)], 1) < threshold).all()
