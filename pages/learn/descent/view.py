"""The settings of /descent, and the picture that they give."""

from dataclasses import replace
from functools import partial

import numpy as np

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Choice, Name, Number, Position
from shrinklab.analysis.lessons.fitted import CORRELATIONS, feature_pair
from shrinklab.analysis.study import Analysis
from shrinklab.figures.live import Live, Slider
from shrinklab.figures.view import Picture
from shrinklab.pages.course.steps import LessonView, Parts
from shrinklab.pages.learn.descent.replay import Step
from shrinklab.pages.learn.descent.runs import OnData, Runner, Start, Toy, telling_pair
from shrinklab.pages.learn.descent.scenes import MOST_FRAMES, Descent, descent_lesson
from shrinklab.solvers import Order

SOURCES = {"all": "My data", "pair": "Two features", "toy": "Example"}
STEPS: dict[Step, str] = {"part": "Part", "coordinate": "Coordinate", "sweep": "Sweep"}
ORDERS: dict[Order, str] = {
    "cyclic": "Cyclic",
    "reversed": "Reversed",
    "random": "Random",
    "greedy": "Greedy",
}
STARTS: dict[Start, str] = {"cold": "Cold", "warm": "Warm"}
RIVALS = {
    "none": "Nobody",
    **{str(key): name for key, name in ORDERS.items()},
    "start": "Other start",
}
# Fewer than the shortest unthinned stretch holds, so that the next step always lies within it.
REFOCUS = 8
HELD_FRAMES = 50


class View(LessonView):
    on = Choice("The sidebar's data, two of its features, or the example", SOURCES)
    step = Choice("What one frame is", STEPS, "coordinate")
    at = Position("Updates done; a part counts 0.2. Unset, an early move", high=1e7, of_data=True)
    focus = Number("The update around which nothing is thinned", 0, 0, 10**7, of_data=True)
    order = Choice("Order of updates", ORDERS)
    race = Choice("The rival; `start` is the other start", RIVALS)
    start = Choice("First coefficients", STARTS)
    sweeps = Number("When to give up", 10_000, 1, 10_000)
    x = Name("The feature across. Unset, one of a correlated pair")
    y = Name("The feature up")
    corr = Number("The example's correlation", 0.8, -0.999, 0.999)
    toy_lam = Number("The example's λ", 0.3, 0.0, 100.0)
    hide = Parts("scatter", "coefficients", "check", "distance", "pseudocode")

    @property
    def uses_data(self) -> bool:
        return self.on != "toy"

    @property
    def unthinned(self) -> int:
        """The update around which every step is shown. By part, it follows the scrubber."""
        if self.step == "part" and self.at is not None:
            return int(self.at) // REFOCUS * REFOCUS
        return self.focus

    @property
    def runners(self) -> tuple[Runner, ...]:
        own = Runner(self.order, self.start)
        if self.race == "none":
            return (own,)
        if self.race == "start":
            return own, replace(own, start="warm" if own.start == "cold" else "cold")
        return own, replace(own, order=View.order.parse(self.race))


def pair(view: View, analysis: Analysis) -> tuple[str, str] | None:
    """The two features to run on; None for all of them."""
    study = analysis.study
    if view.on != "pair" or len(study.design.names) < 2:
        return None
    suggested = cached(telling_pair, study, analysis.lam)
    across, up = feature_pair(study.design.names, view.x, view.y, suggested)
    return across, up


def lesson(view: View, analysis: Analysis, frames: int = MOST_FRAMES) -> Descent:
    problem = (
        OnData(analysis.study, analysis.lam, pair(view, analysis))
        if view.uses_data
        else Toy(view.corr, view.toy_lam, analysis.spec.l1_ratio)
    )
    run = view.runners, view.step, view.sweeps, view.unthinned
    return cached(descent_lesson, problem, *run, view.hide, frames)


def picture(view: View, analysis: Analysis, one_frame: bool = False) -> Picture:
    if one_frame:
        shown = lesson(view.replace(focus=int(view.at or 0)), analysis, HELD_FRAMES)
    else:
        shown = lesson(view, analysis)
    return Picture.of(shown.scene, view, View.at, shown.opening)


def live(view: View, analysis: Analysis) -> Live[View]:
    sliders = [
        Slider(View.corr, "Correlation", CORRELATIONS),
        Slider(View.toy_lam, "Strength λ", [*(np.arange(61) / 20).tolist(), 5, 10]),
    ]
    draw = partial(picture, analysis=analysis, one_frame=True)
    return Live(view, draw, sliders=[] if view.uses_data else sliders)
