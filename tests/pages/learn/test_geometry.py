import json
from itertools import product

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sklearn.linear_model import ElasticNet

from shrinklab.analysis.lessons.fitted import stops, strong_and_weak
from shrinklab.analysis.lessons.plane import Plane
from shrinklab.pages.learn.geometry.geometry import (
    EXAMPLE_LAMS,
    data_pair,
    example_pair,
    zero_region,
)
from shrinklab.pages.learn.geometry.scenes import MOST_FRAMES, Look, data_scene, example_scene
from shrinklab.pages.learn.geometry.surface_panel import Camera
from shrinklab.solvers import fit
from tests.shown import (
    AWKWARD,
    assert_sensible,
    awkward,
    diabetes,
    fits_of,
    places_of,
    readouts,
    solution_dots,
)

LAMS = (0.0, 0.05, 0.58, 2.0, 30.0)
VIEWS = ["constraint", "objective", "surface"]
coordinates = st.floats(-6, 6).map(lambda value: round(value, 3))


def is_inside(polygon, point):
    """By the number of edges that a ray to the right crosses."""
    (x0, y0), (x1, y1) = (polygon[:-1] - point).T, (polygon[1:] - point).T
    spanning = (y0 > 0) != (y1 > 0)
    return bool(np.count_nonzero(spanning & ((x0 * y1 - x1 * y0) * (y1 - y0) > 0)) % 2)


def area(polygon):
    x, y = polygon.T
    return abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def assert_touching(pair):
    """Ellipse and ball share the solution, and neither enters the other."""
    loss, balls, ellipses = pair.plane.loss, pair.balls(256), pair.touching_ellipses(256)
    least = loss.height(pair.solutions)
    rounding = 1e-8 * (1 + np.abs(least).max())
    assert np.abs(loss.height(ellipses) - least).max() < rounding
    assert np.abs(pair.unit.height(balls) - pair.budgets).max() < rounding
    assert (loss.height(balls) >= least - rounding).all()
    assert (pair.unit.height(ellipses) >= pair.budgets - 100 * rounding)[:, pair.lams > 0].all()


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.tuples(coordinates, coordinates),
    st.sampled_from([-0.999, -0.5, 0, 0.7, 0.999]),
    st.sampled_from([0, 0.01, 0.5, 1]),
)
@example((0, 0), 0, 1)
def test_the_ellipse_touches_the_ball_at_the_solution(centre, correlation, l1_ratio):
    pair = example_pair(centre, correlation, l1_ratio, LAMS)
    assert pair.converged.all()
    assert pair.solutions[0] == pytest.approx(centre, abs=1e-9)
    assert (np.diff(pair.budgets) <= 1e-12).all()
    assert_touching(pair)


def test_the_example_is_scikit_learns_fit_on_any_data_with_those_moments():
    basis, _ = np.linalg.qr(np.random.default_rng(0).normal(size=(50, 2)))
    X = np.sqrt(50) * basis @ np.array([[1, 0.6], [0, 0.8]])
    model = ElasticNet(0.58, l1_ratio=0.3, fit_intercept=False, tol=1e-12).fit(X, X @ (2.5, -1))
    assert example_pair((2.5, -1), 0.6, 0.3, LAMS).solutions[2] == pytest.approx(model.coef_)


@pytest.mark.parametrize("correlation", [-0.999, -0.5, 0, 0.9, 0.999])
@pytest.mark.parametrize("l1_ratio", [1, 0.4])
def test_the_shaded_region_is_where_the_solver_gives_zero(correlation, l1_ratio):
    plane = example_pair((1, 1), correlation, l1_ratio, LAMS).plane
    regions = [zero_region(plane, zero, extent=6) for zero in range(2)]
    seen = set()
    for centre in np.random.default_rng(1).uniform(-6, 6, (25, 2)):
        solutions = example_pair(tuple(centre), correlation, l1_ratio, LAMS).solutions
        for frame, zero in product(range(len(LAMS)), range(2)):
            shaded = is_inside(regions[zero][:, frame], centre)
            assert shaded == (solutions[frame, zero] == 0)
            seen.add(shaded)
    assert seen == {True, False}


def test_ridge_gives_zero_only_on_a_line():
    region = zero_region(example_pair((1, 1), 0.6, 0, LAMS).plane, 1, extent=6)[:, 2]
    assert area(region) == pytest.approx(0, abs=1e-9)
    assert example_pair(tuple(region[0] / 4), 0.6, 0, LAMS).solutions[2, 1] == 0


@pytest.mark.parametrize("options", [{}, {"l1_ratio": 0.5}, {"standardize": False}])
def test_on_real_data_the_dot_is_the_fit_and_the_slice_agrees(options):
    study, names = diabetes(**options), ("BMI", "S3")
    fitted = fits_of(study, 3.0, most=20)
    pair, scene = data_pair(study, fitted, names), data_scene(study, (fitted,), names, Look())
    whole = fit(study.design.X, study.design.y, 3.0, study.spec.l1_ratio, **study.options)
    assert solution_dots(scene)[scene.frame_of(3.0)] == pytest.approx(whole.std_coef[[2, 6]])
    assert_touching(pair)
    # At the first λ, that of the null model, the point is on the region's very edge.
    for frame, zero in product(range(len(pair.lams) - 1), range(2)):
        region = zero_region(pair.plane, zero, extent=100)[:, frame]
        assert is_inside(region, pair.centres[frame]) == (pair.solutions[frame, zero] == 0)


def test_another_penalty_on_the_same_data_is_its_own_fit():
    study = diabetes()
    fitted = fits_of(study, 3.0, most=10, l1_ratio=0.0)
    ridge = fit(study.design.X, study.design.y, 3.0, 0.0)
    assert fitted.coefs[list(fitted.lams).index(3.0)] == pytest.approx(ridge.std_coef)


@pytest.mark.parametrize("l1_ratio", [1, 0.5, 0])
def test_the_readout_claims_corners_and_zeros_only_where_they_are(l1_ratio):
    lams = stops(EXAMPLE_LAMS, 0.58)
    scene = example_scene((2.5, 1), -0.5, (l1_ratio,), lams, Look())
    for lam, text, dot in zip(lams, readouts(scene), solution_dots(scene), strict=True):
        zeros = np.count_nonzero(dot == 0)
        assert text.count("exactly") == zeros
        assert ("at a corner" in text) == (zeros == 1)
        assert ("shrunk to the origin" in text) == (zeros == 2)
        assert ("is least squares" in text) == (lam == 0)


def test_the_camera_keeps_heights_upright_and_turns_the_floor():
    camera = Camera(np.zeros(2), 2.0, np.pi / 2)
    assert camera.project((0, 2)) == pytest.approx((1, 0))
    assert camera.project((1, 1), 0.5) - camera.project((1, 1)) == pytest.approx((0, 0.5))


def test_the_budget_of_the_lasso_is_the_l1_norm():
    pair = example_pair((2.5, 1), 0, 1, LAMS)
    assert pair.budgets == pytest.approx([3.5, 3.4, 2.34, 0.5, 0])
    assert not Plane.about((0, 0), 0.999).is_flat


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    ("centre", "correlation"), [((6, -6), 0.999), ((6, 0.1), -0.999), ((0, 0), 0)]
)
def test_extreme_examples_draw_something_sensible(view, centre, correlation):
    for ratios in (1,), (1, 0, 0.01):
        lams = stops(EXAMPLE_LAMS, 1e4, MOST_FRAMES[len(ratios) > 1])
        assert_sensible(example_scene(centre, correlation, ratios, lams, Look(view)))


@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_data_draw_something_sensible(kind):
    study = awkward(kind)
    names = tuple(study.design.names[:2])
    assert set(strong_and_weak(study)) <= set(study.design.names)
    for view, lam in zip(VIEWS, (0.0, 1e100, 0.0), strict=True):
        assert_sensible(data_scene(study, (fits_of(study, lam),), names, Look(view)))
        three = tuple(fits_of(study, lam, MOST_FRAMES[True], ratio) for ratio in (1.0, 0.0, 0.5))
        assert_sensible(data_scene(study, three, names, Look(view)))


@pytest.mark.parametrize("correlation", [-0.5, 0.99])
@pytest.mark.parametrize("l1_ratio", [0.0, 0.5, 1.0])
def test_names_of_zero_regions_keep_off_the_shape_and_each_other(correlation, l1_ratio):
    centre, lams = (1.9, 0.7), (0.05, 0.58, 1.5)
    scene = example_scene(centre, correlation, (l1_ratio,) * 3, lams, Look())
    marks = json.loads(scene.json)["rows"][0][0]["marks"]
    names = [mark for mark in marks if mark["kind"] == "text"]
    first, second = (places_of(mark) for mark in names if mark["labels"]["rows"][0].endswith("= 0"))
    assert np.isfinite(first).any()
    assert not (np.linalg.norm(first - second, axis=1) < 0.5).any()
    pair = example_pair(centre, correlation, l1_ratio, lams)
    assert not (pair.unit.height([first, second]) < pair.budgets).any()
