"""The settings of /choosing-lambda, and the picture that they give."""

from functools import partial

import numpy as np

from shrinklab.analysis.keys import Choice, Flag, Number, Position
from shrinklab.analysis.lessons.fitted import stops
from shrinklab.analysis.study import Analysis
from shrinklab.figures.lessons.overfitting import DEGREES
from shrinklab.figures.live import Live, Slider
from shrinklab.figures.view import Picture
from shrinklab.pages.course.curve_view import CurveView, sample_keys
from shrinklab.pages.course.steps import Parts
from shrinklab.pages.learn.choosing_lambda.fold_scene import fold_scene
from shrinklab.pages.learn.choosing_lambda.folds import (
    FEWEST_POINTS,
    MOST_FOLDS,
    POINTS,
    SEED,
    Folded,
    folded,
    lam_grid,
)
from shrinklab.pages.learn.choosing_lambda.lam_scene import lam_scene

SCRUBS = {"lam": "λ", "folds": "The folds"}


class View(CurveView):
    points, n, seed = sample_keys(FEWEST_POINTS, POINTS, SEED)
    scrub = Choice("What the scrubber moves", SCRUBS)
    strength = Position("λ. Unset, the one that `rule` chooses", 1e-100, 1e100)
    rule = Choice("The minimum, or the 1-SE rule", ("min", "1se"))
    k = Number("Folds", 5, 2, MOST_FOLDS)
    at = Number("The frame, when the folds are played", 3, 0, 3 * MOST_FOLDS + 1)
    refit = Flag("Draw the fit to all points in place of the folds' fits", False)
    hide = Parts("errors", "ahead", "folds", "training", "minimum", "one-se")


def result_of(view: View, analysis: Analysis) -> tuple[Folded, int]:
    """The cross-validation, and the place of the view's λ in it."""
    scatter = view.scatter(analysis)
    lams = lam_grid(scatter)
    if view.strength is not None:
        lams = np.array(stops(lams, view.strength))
    result = folded(scatter, view.degree, analysis.spec.l1_ratio, view.k, lams)
    if view.strength is not None:
        return result, int(np.searchsorted(lams, view.strength))
    return result, result.lowest if view.rule == "min" else result.one_se


def picture(view: View, analysis: Analysis) -> Picture:
    (result, at), colour = result_of(view, analysis), analysis.spec.penalty
    if view.scrub == "folds":
        return Picture.of(fold_scene(result, at, colour, view.hide), view, View.at)
    scene = lam_scene(result, colour, view.refit, view.hide)
    return Picture.of(scene, view, View.strength, result.lams[at])


def live(view: View, analysis: Analysis) -> Live[View]:
    sliders = [
        Slider(View.degree, "Degree", DEGREES),
        Slider(View.k, "Folds", range(2, MOST_FOLDS + 1)),
        Slider(View.n, "Points", range(View.n.low, View.n.high + 1), then=View.unedited),
    ]
    if view.scrub == "folds":
        sliders[0] = Slider(View.strength, "Strength λ", lam_grid(view.scatter(analysis)).tolist())
        result, at = result_of(view, analysis)
        view = view.replace(strength=float(result.lams[at]))
    gestures = {} if view.uses_data else {"points": View.edited}
    return Live(view, partial(picture, analysis=analysis), gestures=gestures, sliders=sliders)
