"""The settings of /bias-variance, and the picture that they give."""

from functools import partial

import numpy as np

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Choice, Number, Position
from shrinklab.analysis.lessons.refits import SAMPLES
from shrinklab.analysis.spec import MOST_SEED
from shrinklab.analysis.study import Analysis
from shrinklab.datasets import Simulation
from shrinklab.figures.live import Live, Slider
from shrinklab.figures.view import Picture
from shrinklab.pages.course.steps import LessonView, Parts
from shrinklab.pages.learn.bias_variance.regime_scenes import density_scene, width_scene
from shrinklab.pages.learn.bias_variance.tradeoff_scenes import (
    cloud_scene,
    selection_scene,
    tradeoff_scene,
)

VIEWS = {
    "tradeoff": "Trade-off",
    "selections": "Selections",
    "density": "Sparse or dense",
    "width": "p near n",
}
# The other views refit over a thousand paths, which is too slow to follow a held slider.
ALONG_LAM = {"tradeoff": tradeoff_scene, "selections": selection_scene}
HELD_SAMPLES = 25


class View(LessonView):
    view = Choice("The picture", VIEWS)
    n = Number("Rows in a sample", 30, 10, 100)
    p = Number("Features", 20, 2, 100)
    nonzero = Number("True features, at most p", 5, 1, 100)
    corr = Number("Correlation of neighbouring features", 0.3, 0.0, 0.95)
    noise = Number("The noise's standard deviation", 2.0, 0.5, 10.0)
    seed = Number("Seed of the samples", 0, 0, MOST_SEED)
    at = Position("The scrubber: λ, true features or p")
    hide = Parts("errors")


def simulation_of(view: View) -> Simulation:
    return Simulation(view.n, view.p, view.nonzero, "ar1", view.corr, view.noise, view.seed)


def picture(view: View, analysis: Analysis, samples: int = SAMPLES) -> Picture:
    problem = simulation_of(view), analysis.spec.l1_ratio
    if view.view in ALONG_LAM:
        draw = cloud_scene if view.view == "tradeoff" and view.hide else ALONG_LAM[view.view]
        scene, opening = cached(draw, *problem, samples)
    else:
        scene, opening = cached(density_scene if view.view == "density" else width_scene, *problem)
    return Picture.of(scene, view, View.at, opening)


def live(view: View, analysis: Analysis) -> Live[View]:
    sliders = [
        Slider(View.n, "Rows n", range(View.n.low, View.n.high + 1)),
        Slider(View.noise, "Noise σ", (np.arange(2, 41) / 4).tolist()),
    ]
    draw = partial(picture, analysis=analysis, samples=HELD_SAMPLES)
    return Live(view, draw, sliders=sliders if view.view in ALONG_LAM else [])
