"""The settings of /solvers, and the picture that they give."""

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Choice, Number, Position
from shrinklab.analysis.spec import MOST_SEED
from shrinklab.analysis.study import Analysis
from shrinklab.datasets import Simulation
from shrinklab.figures.view import Picture
from shrinklab.pages.course.steps import ExampleView
from shrinklab.pages.lab.solvers.ladder_key import Timings, decoded
from shrinklab.pages.lab.solvers.ladder_scene import ladder_scene
from shrinklab.pages.lab.solvers.race_scene import race_scene

VIEWS = {"race": "Algorithms", "ladder": "Implementations"}


class View(ExampleView):
    view = Choice("Algorithms or implementations", VIEWS)
    n = Number("Rows", 200, 20, 1000)
    p = Number("Features", 50, 5, 200)
    corr = Number("Correlation of neighbouring features", 0.9, 0.0, 0.99)
    strength = Number("λ as a share of the lasso's λ max", 0.05, 0.001, 0.9)
    seed = Number("Seed of the problem", 0, 0, MOST_SEED)
    sweeps = Number("Fixed sweeps of the single-precision implementation", 20, 1, 200)
    at = Position("The scrubber: sweeps or p")
    times = Timings("What **Time the ladder** measured", None)

    @property
    def uses_penalty(self) -> bool:
        return self.view == "race"


def picture(view: View, analysis: Analysis) -> Picture:
    if view.view == "ladder" and view.times:
        scene, opening = ladder_scene(decoded(view.times, view.sweeps))
        return Picture.of(scene, view, View.at, opening)
    problem = Simulation(view.n, view.p, 10, "ar1", view.corr, 1.0, view.seed)
    scene, opening = cached(race_scene, problem, analysis.spec.l1_ratio, view.strength)
    return Picture.of(scene, view, View.at, opening)
