"""The settings of /norms, and the picture that they give."""

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Choice, Number, Point, Position
from shrinklab.analysis.lessons.fitted import stops
from shrinklab.analysis.study import Analysis
from shrinklab.figures.view import PageView, Picture
from shrinklab.pages.learn.norms.ball_scene import INFINITE, ball_scene
from shrinklab.pages.learn.norms.distance_scene import distance_scene, straight_distance
from shrinklab.pages.learn.norms.prior_scene import prior_scene
from shrinklab.pages.learn.norms.priors import ESTIMATES, REACH, WIDTHS

VIEWS = {"distance": "Distance", "ball": "Ball and penalty", "prior": "Prior"}

SCRUBS = {"z": "Data z", "width": "Prior τ"}


class Exponent(Number[float]):
    """q, which a link may give as `inf`."""

    def parse(self, text: str) -> float:
        return INFINITE if text == "inf" else super().parse(text)

    def format(self, value: float) -> str:
        return "inf" if value == INFINITE else super().format(value)


class View(PageView):
    view = Choice("Distance, ball and penalty, or prior", VIEWS)
    a = Point("The first point", (0, 0), reach=10)
    b = Point("The second point", (4, 3), reach=10)
    at = Position("Distance travelled. Unset, the straight distance")
    q = Exponent("The exponent, or `inf`; the nearest frame is shown", 1.0, 0.5, INFINITE)
    ls = Point("The least-squares point", (1.6, 0.4), reach=3)
    scrub = Choice("What the scrubber moves in the prior view", SCRUBS)
    z = Number("The least-squares value", 1.3, -REACH, REACH)
    tau = Number("The priors' standard deviation", 1.0, WIDTHS[0], WIDTHS[-1])
    sigma = Number("The noise's standard deviation", 2.5, 0.5, 5.0)
    n = Number("Rows", 10, 2, 200)

    @property
    def uses_data(self) -> bool:
        return False


def picture(view: View, analysis: Analysis) -> Picture:
    if view.view == "distance":
        scene = cached(distance_scene, view.a, view.b)
        return Picture.of(scene, view, View.at, straight_distance(view.a, view.b))
    if view.view == "ball":
        return Picture.of(cached(ball_scene, view.ls, analysis.spec.mix), view, View.q)
    if view.scrub == "z":
        scene = cached(prior_scene, stops(ESTIMATES, view.z), view.tau, view.sigma, view.n)
        return Picture.of(scene, view, View.z)
    scene = cached(prior_scene, view.z, stops(WIDTHS, view.tau), view.sigma, view.n)
    return Picture.of(scene, view, View.tau)
