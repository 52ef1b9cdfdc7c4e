from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from shrinklab.analysis.lessons.fitted import stops
from shrinklab.pages.learn.geometry.geometry import example_pair
from shrinklab.pages.learn.norms.ball_scene import ball_scene
from shrinklab.pages.learn.norms.distance_scene import distance_scene, straight_distance
from shrinklab.pages.learn.norms.norms import EXPONENTS, nearest_in_ball, norm, unit_balls
from shrinklab.pages.learn.norms.prior_scene import prior_scene
from shrinklab.pages.learn.norms.priors import ESTIMATES, WIDTHS, Belief
from shrinklab.solvers import fit
from tests.shown import assert_sensible, readouts, solution_dots

coordinates = st.floats(-3, 3).map(lambda value: round(value, 2))


def test_unit_balls_have_norm_one():
    for q, ball in zip(EXPONENTS, unit_balls(EXPONENTS).swapaxes(0, 1), strict=True):
        assert np.linalg.norm(ball, q, axis=1) == pytest.approx(1)
    assert {0.5, 1, 2, np.inf} <= set(EXPONENTS)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.tuples(coordinates, coordinates))
def test_no_point_of_the_ball_is_nearer(point):
    nearest = nearest_in_ball(point, EXPONENTS)
    assert (norm(nearest, EXPONENTS) <= 1 + 1e-3).all()
    rivals = np.linalg.norm(unit_balls(EXPONENTS) - point, axis=-1).min(axis=0)
    assert (np.linalg.norm(nearest - point, axis=1) <= rivals + 1e-5).all()


@pytest.mark.parametrize(
    ("point", "q", "l1_ratio", "lam"),
    [((1.6, 0.4), 1, 1, 0.6), ((1.2, -0.8), 1, 1, 0.5), ((-1.2, 1.6), 2, 0, 1.0)],
)
def test_the_budgets_at_one_and_two_are_lasso_and_ridge(point, q, l1_ratio, lam):
    solved = example_pair(point, 0, l1_ratio, (lam,)).solutions
    assert nearest_in_ball(point, np.array([q])) == pytest.approx(solved, abs=1e-6)


def test_only_a_pointed_ball_is_said_to_give_zero():
    texts = readouts(ball_scene((1.6, 0.4), 0.5))
    assert ["exactly" in text for text in texts] == list(EXPONENTS <= 1)
    assert all("within the budget, so" in text for text in readouts(ball_scene((0.1, 0), 0.01)))


def test_the_crow_arrives_first():
    scene = distance_scene((-1, 2), (3, -1))
    arrival = scene.frame_of(straight_distance((-1, 2), (3, -1)))
    texts = readouts(scene)
    assert "B is 7 from A by the streets and 5 in a straight line" in texts[0]
    assert "neither" in texts[arrival - 1]
    assert "the crow is at B, and the walker has 2 to go" in texts[arrival]
    assert "both have reached B" in texts[-1]
    assert solution_dots(scene)[arrival] == pytest.approx((3, -1))


@pytest.mark.parametrize("b", [(0, 0), (0.1, 0.2), (10, -10), (5, 0), (1.23456, 1e-9)])
def test_any_two_points_draw_something_sensible(b):
    scene = distance_scene((0, 0), b)
    assert_sensible(scene)
    assert b == (0, 0) or "both have reached B" in readouts(scene)[-1]


@pytest.mark.parametrize("laplace", [True, False])
def test_the_posterior_is_prior_times_likelihood(laplace):
    beta = np.linspace(-30, 30, 120_001)
    for z, width, variance in product([-3, 0, 0.8], [0.2, 5], [0.25 / 200, 0.625, 12.5]):
        belief = Belief(np.array([z]), variance, np.array([width]), laplace)
        prior = stats.laplace(scale=width / np.sqrt(2)) if laplace else stats.norm(scale=width)
        assert prior.std() == pytest.approx(width)
        logs = prior.logpdf(beta) + stats.norm.logpdf(z, beta, np.sqrt(variance))
        density = np.exp(logs - logs.max())
        density /= density.sum() * (beta[1] - beta[0])
        assert np.allclose(belief.prior(beta)[0], prior.pdf(beta))
        assert np.allclose(belief.posterior(beta)[0], density, rtol=1e-4)
        assert belief.mode[0] == pytest.approx(beta[logs.argmax()], abs=5e-4)
        assert belief.mean[0] == pytest.approx(np.average(beta, weights=density), abs=1e-5)


@pytest.mark.parametrize("laplace", [True, False])
def test_the_implied_lambda_makes_the_solver_find_the_mode(laplace):
    x, noise = np.resize([1.0, -1.0], 10), 2.5
    y = 1.8 * x + noise * np.random.default_rng(0).normal(size=10)
    belief = Belief(np.array([x @ y / 10]), noise**2 / 10, np.array([1.5]), laplace)
    solved = fit(x[:, None], y, belief.lam[0], float(laplace), standardize=False, intercept=False)
    assert solved.coef == pytest.approx(belief.mode)
    assert belief.mode[0] > 0


@pytest.mark.parametrize(("noise", "rows"), [(0.5, 200), (2.5, 10), (5.0, 2)])
def test_a_zero_mode_never_means_a_zero_mean(noise, rows):
    inputs = stops(ESTIMATES, 0.01)
    scene = prior_scene(inputs, 0.2, noise, rows)
    assert_sensible(scene)
    assert_sensible(prior_scene(-3.0, stops(WIDTHS, 1.0), noise, rows))
    for z, text, (mode, _) in zip(inputs, readouts(scene), solution_dots(scene), strict=True):
        assert ("exactly 0, but" in text) == (mode == 0 and z != 0)
        assert ("the mean is 0. " in text) == (z == 0)
