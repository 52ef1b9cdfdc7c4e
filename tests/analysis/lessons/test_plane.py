import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shrinklab.analysis.lessons.plane import Plane
from shrinklab.solvers import fit, objective, standardized

coordinates = st.floats(-4, 4).map(lambda value: round(value, 3))
strengths = st.sampled_from([0, 0.01, 0.5, 3, 50])


def minimum(centre, correlation, l1, l2):
    X = np.sqrt(2) * np.linalg.cholesky([[1, correlation], [correlation, 1]]).T
    ratio = l1 / (l1 + l2) if l1 else 0
    return fit(X, X @ centre, l1 + l2, ratio, standardize=False, intercept=False).coef


@settings(derandomize=True, max_examples=60, deadline=None)
@given(coordinates, st.sampled_from([-0.999, -0.5, 0, 0.8, 0.999]), strengths, strengths)
def test_contours_are_level_closed_and_have_their_corners(first, correlation, l1, l2):
    plane = Plane.about((first, 1), correlation).penalised(l1, l2)
    lowest, rises = minimum((first, 1), correlation, l1, l2), np.array([0.01, 1, 20])
    rings = plane.contours(lowest, rises)
    assert plane.height(rings) - plane.height(lowest) == pytest.approx(
        np.broadcast_to(rises, rings.shape[:2]), rel=1e-6
    )
    assert (rings[0] == rings[-1]).all()
    # No edge jumps over an axis: the crossing itself is a vertex.
    assert (rings[:-1] * rings[1:] > -1e-8).all()


def slice_of(problem, features, coef):
    columns = problem.X[:, features]
    correlations = (problem.y - problem.X @ coef) @ columns / len(columns)
    return Plane.through(columns, coef[features], correlations)


def test_a_slice_differs_from_the_whole_objective_by_a_constant():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(30, 5)) + random.normal(size=(30, 1)), random.normal(size=30)
    problem = standardized(X, y, penalty_factors=[1, 2, 1, 0.5, 1])
    coef, pair = random.normal(size=5), [3, 1]
    plane = slice_of(problem, pair, coef).penalised(0.3, 0.2, problem.factors[pair])
    gaps = []
    for point in random.normal(size=(6, 2)):
        coef[pair] = point
        whole = objective(problem.X, problem.y, coef, 0.3, 0.2, problem.factors)
        gaps.append(whole - plane.height(point))
    assert np.ptp(gaps) < 1e-12


@pytest.mark.parametrize("features", [[0], [0, 1]])
def test_one_feature_and_identical_features_have_straight_contours(features):
    x = np.linspace(-1, 1, 9)
    problem = standardized(np.c_[x, x][:, features], 2 * x)
    plane = slice_of(problem, features, np.zeros(len(features)))
    ring = plane.contours(plane.centre, 0.5)
    assert plane.is_flat
    assert np.isfinite(ring).all()
    near = ring[np.abs(ring).max(axis=1) < 100]
    assert np.abs(near[:, features].sum(axis=1) - 2 * x.std()) == pytest.approx(1)


def test_a_stack_of_planes_is_each_plane_in_turn():
    l1, rises = np.array([0.0, 0.4, 9.0]), np.array([[0.1] * 3, [2.0] * 3])
    lowest = np.array([minimum((2, 1), 0.6, one, 0.1) for one in l1])
    loss = Plane.about((2, 1), 0.6)
    stacked = loss.penalised(l1, 0.1).contours(lowest, rises)
    for frame, one in enumerate(l1):
        alone = loss.penalised(one, 0.1).contours(lowest[frame], rises[:, frame])
        assert stacked[:, :, frame] == pytest.approx(alone)
