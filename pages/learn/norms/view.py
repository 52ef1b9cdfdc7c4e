"""The settings of /norms, and the picture that they give."""

from functools import partial

import numpy as np

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Choice, Number, Point, Position
from shrinklab.analysis.lessons.fitted import stops
from shrinklab.analysis.study import Analysis
from shrinklab.figures.live import Gesture, Live, Slider, moves
from shrinklab.figures.view import Picture
from shrinklab.pages.course.steps import LessonView, Parts
from shrinklab.pages.learn.norms.ball_scene import INFINITE, ball_scene
from shrinklab.pages.learn.norms.distance_scene import distance_scene, on_grid, straight_distance
from shrinklab.pages.learn.norms.norms import EXPONENTS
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


class View(LessonView):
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
    hide = Parts("reach", "lengths", "ball", "price", "budget", "summary")

    @property
    def uses_penalty(self) -> bool:
        return False

    @property
    def uses_mix(self) -> bool:
        return self.view == "ball" and not self.guide


def picture(view: View, analysis: Analysis, one_frame: bool = False) -> Picture:
    if view.view == "distance":
        scene = cached(distance_scene, view.a, view.b, view.hide)
        return Picture.of(scene, view, View.at, straight_distance(view.a, view.b))
    if view.view == "ball":
        exponents = tuple(EXPONENTS.tolist())
        if one_frame:
            exponents = (min(exponents, key=lambda q: abs(min(q, INFINITE) - view.q)),)
        scene = cached(ball_scene, view.ls, analysis.spec.mix, exponents, view.hide)
        return Picture.of(scene, view, View.q)
    if view.scrub == "z":
        scene = cached(
            prior_scene, stops(ESTIMATES, view.z), view.tau, view.sigma, view.n, view.hide
        )
        return Picture.of(scene, view, View.z)
    scene = cached(prior_scene, view.z, stops(WIDTHS, view.tau), view.sigma, view.n, view.hide)
    return Picture.of(scene, view, View.tau)


def live(view: View, analysis: Analysis) -> Live[View]:
    sliders = [
        Slider(View.tau, "Prior SD τ", WIDTHS.tolist())
        if view.scrub == "z"
        else Slider(View.z, "Least squares z", ESTIMATES.tolist()),
        Slider(View.sigma, "Noise SD σ", (np.arange(5, 51) / 10).tolist()),
        Slider(View.n, "Rows n", np.unique(np.geomspace(2, 200, 61).round().astype(int)).tolist()),
    ]
    return Live(
        view,
        partial(picture, analysis=analysis, one_frame=True),
        gestures={"a": _move_end, "b": _move_end, "ls": moves(View.ls)},
        sliders=sliders if view.view == "prior" else [],
    )


def _move_end(view: View, gesture: Gesture) -> View:
    return view.replace(**{gesture.name: on_grid(gesture.point), View.at.name: None})
