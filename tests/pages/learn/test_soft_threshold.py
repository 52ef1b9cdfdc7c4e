import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shrinklab.analysis.lessons.fitted import stops
from shrinklab.analysis.penalties import Penalty
from shrinklab.pages.learn.soft_threshold.scenes import MOST_FRAMES, data_scene, example_scene
from shrinklab.pages.learn.soft_threshold.threshold import (
    EXAMPLE_INPUTS,
    EXAMPLE_LAMS,
    Features,
    example_coordinate,
    hard_threshold,
    rule,
)
from shrinklab.solvers import fit
from tests.shown import (
    AWKWARD,
    assert_sensible,
    awkward,
    diabetes,
    fits_of,
    readouts,
    solution_dots,
)

BETAS = np.linspace(-3, 3, 6001)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sampled_from(EXAMPLE_INPUTS), st.sampled_from(EXAMPLE_LAMS), st.sampled_from([0, 0.3, 1]))
def test_the_three_panels_and_the_solver_agree(z, lam, l1_ratio):
    one = example_coordinate(np.array([z]), np.array([lam]), l1_ratio)
    best, x = one.best[0], np.array([[1.0], [-1.0]])
    solved = fit(x, z * x[:, 0], lam, l1_ratio, standardize=False, intercept=False)
    assert best == pytest.approx(solved.coef[0], abs=1e-9)
    assert best == pytest.approx(BETAS[one.objective(BETAS).argmin()], abs=1e-3)
    knots, heights = rule(one.l1, one.l2, 3.3)
    assert best == pytest.approx(np.interp(z, knots[0], heights[0]))
    left, right = one.jump[0]
    assert (best == 0) == (left <= 0 <= right)
    assert best == 0 or one.slope(one.best) == pytest.approx(0)
    rises = one.objective([-1e-7, 1e-7]) - one.objective([0])
    assert rises[0] / (-1e-7, 1e-7) == pytest.approx((left, right), abs=1e-5)


@pytest.mark.parametrize("z", [-2.0, -1.1, 0.4, 1.3])
def test_the_hard_threshold_minimises_the_loss_plus_a_flat_fee(z):
    costs = (BETAS - z) ** 2 / 2 + 1.2**2 / 2 * (BETAS != 0)
    assert hard_threshold(z, 1.2) == pytest.approx(BETAS[costs.argmin()])


@pytest.mark.parametrize("l1_ratio", [1.0, 0.5, 0.0])
@pytest.mark.parametrize("options", [{}, {"standardize": False}, {"intercept": False}])
def test_every_feature_lies_on_the_curve(l1_ratio, options):
    study = diabetes(l1_ratio=l1_ratio, **options)
    fitted = fits_of(study, 3.0, most=12)
    features = Features.of(study, fitted, range(10))
    x, y = features.on_one_rule()
    knots, heights = rule(fitted.l1, fitted.l2, 1.1 * np.abs(x).max())
    for frame in range(len(x)):
        on_curve = np.interp(x[frame], knots[frame], heights[frame])
        assert y[frame] == pytest.approx(on_curve, abs=1e-6 * np.abs(x).max())
    assert features.share_a_rule == (not options)
    X, coef = study.problem.X, fitted.coefs[4]
    partial = study.problem.y - np.delete(X, 6, axis=1) @ np.delete(coef, 6)
    assert features.z[4, 6] == pytest.approx(np.mean(X[:, 6] * partial))


@pytest.mark.parametrize("penalty", Penalty)
def test_the_readout_follows_the_dot(penalty):
    for z, lam in (stops(EXAMPLE_INPUTS, 0.9), 1.5), (-0.3, stops(EXAMPLE_LAMS, 0.0)):
        scene = example_scene(z, lam, penalty, 0.1)
        assert_sensible(scene)
        for text, (_, estimate) in zip(readouts(scene), solution_dots(scene), strict=True):
            caught = estimate == 0 and penalty is not Penalty.RIDGE
            assert ("exactly 0" in text) == ("catches zero" in text) == caught


def test_the_readout_shows_the_working():
    scene = example_scene((-2.2, 2.2), 1.5, Penalty.ELASTIC_NET, 0.5)
    assert "β = (−2.2 + 0.75) / (1 + 0.75) = −0.829" in readouts(scene)[0]


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize(("l1_ratio", "lam"), [(1.0, 0.0), (0.0, 0.0), (0.5, 1e100)])
def test_awkward_data_draw_something_sensible(kind, l1_ratio, lam):
    study = awkward(kind, l1_ratio=l1_ratio)
    fitted = fits_of(study, lam, MOST_FRAMES)
    assert_sensible(data_scene(study, fitted, study.design.names[-1]))
