"""The three lessons whose points the reader places: any points at all must draw."""

import json

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from shrinklab.analysis.penalties import Penalty
from shrinklab.figures.live import Gesture
from shrinklab.pages.course.order import example_analysis
from shrinklab.pages.course.steps import Setup
from shrinklab.pages.learn.choosing_lambda import view as choosing
from shrinklab.pages.learn.classification import view as classification
from shrinklab.pages.learn.classification.classes import Classes, logistic
from shrinklab.pages.learn.overfitting import view as overfitting
from tests.app import App
from tests.shown import readouts

RIDGE = example_analysis(Setup(overfitting.View(), Penalty.RIDGE))


def points(fewest, low, high):
    """On a coarse grid, so that they often coincide or line up."""
    coordinate = st.integers(low, high).map(float)
    return st.lists(st.tuples(coordinate, coordinate), min_size=fewest, max_size=14).map(tuple)


def assert_drawn(module, view, penalty):
    scene = module.picture(view, example_analysis(Setup(view, penalty))).scene
    assert not [text for text in readouts(scene) if "undefined" in text or "∞" in text]
    for panel in json.loads(scene.json)["rows"][0]:
        for axis in "xaxis", "yaxis":
            low, high = panel["figure"]["layout"][axis]["range"]
            assert np.isfinite([low, high]).all() and low != high


few = settings(derandomize=True, max_examples=25, deadline=None)
penalties = st.sampled_from(Penalty)
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@few
@given(points(3, 0, 10), st.sampled_from(["degree", "lam"]), penalties)
def test_overfitting_draws(places, scrub, penalty):
    assert_drawn(overfitting, overfitting.View(points=places, scrub=scrub), penalty)


@few
@given(points(10, 0, 10), st.sampled_from(["folds", "lam"]), st.integers(2, 10), penalties)
def test_choosing_lambda_draws(places, scrub, k, penalty):
    assume(len({y for _, y in places}) > 1)
    assert_drawn(choosing, choosing.View(points=places, scrub=scrub, k=k), penalty)


@few
@given(points(1, -3, 3), points(1, -3, 3), penalties)
def test_classification_draws(yes, no, penalty):
    assert_drawn(classification, classification.View(yes=yes, no=no), penalty)


def test_points_are_moved_added_and_removed_within_bounds():
    live = overfitting.live(overfitting.View(), RIDGE)
    edited = live.after([Gesture("points", "add", (5, 1)), Gesture("points", "move", (1, 9), 0)])
    assert (len(edited.points), edited.points[0], edited.points[-1]) == (13, (1, 9), (5, 1))
    assert len(live.after([Gesture("points", "remove", (0, 0))] * 20).points) == 3
    both = classification.live(classification.View(), RIDGE).after([Gesture("no", "add", (1, 1))])
    assert np.bincount(both.classes.is_yes).tolist() == [13, 12]


def test_the_misses_drawn_are_the_errors_that_cross_validation_reports():
    result, _ = choosing.result_of(choosing.View(n=23, k=4), RIDGE)
    squares = (result.predictions() - result.scatter.y) ** 2
    np.testing.assert_allclose(squares.mean(axis=1), result.error, rtol=1e-6)
    for fold, errors in enumerate(result.fold_errors):
        np.testing.assert_allclose(squares[:, result.fold_of == fold].mean(axis=1), errors, 1e-6)


def test_a_new_point_moves_no_other_to_another_fold():
    view = choosing.View()
    more = view.edited(Gesture("points", "add", (5, 5)))
    before, after = (choosing.result_of(each, RIDGE)[0].fold_of for each in (view, more))
    np.testing.assert_array_equal(after[:-1], before)


@pytest.mark.parametrize("example", ["mixed", "apart"])
def test_the_boundary_is_scikit_learns(example):
    classes = classification.View(example=example).classes
    peer = LogisticRegression(C=1 / (24 * 0.01), tol=1e-10).fit(classes.X, classes.is_yes)
    ours = logistic(classes, 0.0, (0.01, 1.0)).probabilities(classes.X)[0]
    np.testing.assert_allclose(ours, peer.predict_proba(classes.X)[:, 1], atol=1e-6)


def test_separable_means_strictly():
    assert Classes.of([(0, 0)], [(0.01, 0)]).separable()
    assert not Classes.of([(0, 0), (1, 1)], [(0, 1), (1, 0)]).separable()
    assert not Classes.of([(0, 0), (1, 0)], [(0, 0)]).separable()


def test_on_the_users_data():
    assert "test error" in App("/overfitting?on=data&feature=BP").readout
    assert "validation error" in App("/choosing-lambda?on=data&data=hitters").readout
    app = App("/classification?on=data")
    assert "needs a yes/no outcome" in app.text and not app.alerts
    assert "of 442 points on the wrong side" in App("/classification?on=data&target=SEX").readout
