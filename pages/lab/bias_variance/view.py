"""The settings of /bias-variance, and the picture that they give."""

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Choice, Number, Position
from shrinklab.analysis.spec import MOST_SEED
from shrinklab.analysis.study import Analysis
from shrinklab.datasets import Simulation
from shrinklab.figures.view import PageView, Picture
from shrinklab.pages.lab.bias_variance.regime_scenes import density_scene, width_scene
from shrinklab.pages.lab.bias_variance.tradeoff_scenes import selection_scene, tradeoff_scene

VIEWS = {
    "tradeoff": ("Trade-off", tradeoff_scene),
    "selections": ("Selections", selection_scene),
    "density": ("Sparse or dense", density_scene),
    "width": ("p near n", width_scene),
}


class View(PageView):
    view = Choice("The picture", VIEWS)
    n = Number("Rows in a sample", 30, 10, 100)
    p = Number("Features", 20, 2, 100)
    nonzero = Number("True features, at most p", 5, 1, 100)
    corr = Number("Correlation of neighbouring features", 0.3, 0.0, 0.95)
    noise = Number("The noise's standard deviation", 2.0, 0.5, 10.0)
    seed = Number("Seed of the samples", 0, 0, MOST_SEED)
    at = Position("The scrubber: λ, true features or p")

    @property
    def uses_data(self) -> bool:
        return False


def picture(view: View, analysis: Analysis) -> Picture:
    simulation = Simulation(view.n, view.p, view.nonzero, "ar1", view.corr, view.noise, view.seed)
    scene, opening = cached(VIEWS[view.view][1], simulation, analysis.spec.l1_ratio)
    return Picture.of(scene, view, View.at, opening)
