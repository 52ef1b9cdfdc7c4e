"""The settings of /descent, and the picture that they give."""

from dataclasses import replace

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Choice, Name, Number, Position
from shrinklab.analysis.lessons.fitted import feature_pair
from shrinklab.analysis.study import Analysis
from shrinklab.figures.view import PageView, Picture
from shrinklab.pages.learn.descent.replay import Step
from shrinklab.pages.learn.descent.runs import OnData, Runner, Start, Toy, telling_pair
from shrinklab.pages.learn.descent.scenes import Descent, descent_lesson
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


class View(PageView):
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

    @property
    def uses_data(self) -> bool:
        return self.on != "toy"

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


def lesson(view: View, analysis: Analysis) -> Descent:
    problem = (
        OnData(analysis.study, analysis.lam, pair(view, analysis))
        if view.uses_data
        else Toy(view.corr, view.toy_lam, analysis.spec.l1_ratio)
    )
    return cached(descent_lesson, problem, view.runners, view.step, view.sweeps, view.focus)


def picture(view: View, analysis: Analysis) -> Picture:
    shown = lesson(view, analysis)
    return Picture.of(shown.scene, view, View.at, shown.opening)
