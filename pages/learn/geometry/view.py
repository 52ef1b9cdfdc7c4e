"""The settings of /geometry, and the picture that they give."""

from functools import partial

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Choice, Flag, Name, Number, Point
from shrinklab.analysis.lessons.fitted import (
    CORRELATIONS,
    SOURCES,
    feature_pair,
    fits_near,
    stops,
    strong_and_weak,
)
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.study import Analysis, Study
from shrinklab.figures.live import Live, Slider, moves
from shrinklab.figures.view import Picture
from shrinklab.pages.course.steps import LessonView, Parts
from shrinklab.pages.learn.geometry.geometry import EXAMPLE_LAMS, data_pair, parting_lam
from shrinklab.pages.learn.geometry.scenes import MOST_FRAMES, Look, data_scene, example_scene
from shrinklab.pages.learn.geometry.words import Aspect

VIEWS: dict[Aspect, str] = {"constraint": "Budget", "objective": "Objective", "surface": "3-D"}


class View(LessonView):
    on = Choice("The example, or the sidebar's data", SOURCES)
    view = Choice("The budget, the objective's contours, or its surface", VIEWS)
    compare = Flag("Three penalties side by side", False)
    regions = Flag("Shade the zero regions in the budget view", True)
    turn = Number("The surface's angle, in degrees", Look.turn, -180, 180)
    corr = Number("The example's correlation", -0.5, -0.999, 0.999)
    ls = Point("The example's least-squares point", (2.5, 1), reach=6)
    at = Number("The example's λ", 0.58, 0.0, 1e4)
    x = Name("The feature across. Unset, the most correlated with the target")
    y = Name("The feature up. Unset, the fifth most correlated")
    any_lam = Flag(
        "Stay at the CV minimum even if the fit lies on least squares", False, of_data=True
    )
    hide = Parts("budget", "trail", "path")

    @property
    def uses_data(self) -> bool:
        return self.on == "data"

    @property
    def uses_penalty(self) -> bool:
        """Side by side, your data's penalty still sets the grid of λ."""
        return super().uses_penalty and (self.uses_data or not self.compare)

    @property
    def uses_mix(self) -> bool:
        return self.compare and not self.guide


def features(view: View, study: Study) -> tuple[str, ...]:
    return feature_pair(study.design.names, view.x, view.y, cached(strong_and_weak, study))


def picture(view: View, analysis: Analysis, one_frame: bool = False) -> Picture:
    penalties = list(Penalty) if view.compare else [analysis.spec.penalty]
    ratios = tuple(penalty.l1_ratio(analysis.spec.mix) for penalty in penalties)
    look, most = Look(view.view, view.regions, view.turn, view.hide), MOST_FRAMES[view.compare]
    if not view.uses_data:
        still = one_frame or "budget" in view.hide
        lams = (view.at,) if still else stops(EXAMPLE_LAMS, view.at, most)
        return Picture.of(
            cached(example_scene, view.ls, view.corr, ratios, lams, look), view, View.at
        )
    study, fits = analysis.study, tuple(fits_near(analysis, ratio, most) for ratio in ratios)
    return Picture.along_lam(cached(data_scene, study, fits, features(view, study), look), analysis)


def clearer_lam(view: View, analysis: Analysis) -> float | None:
    """A λ to open at, where the CV minimum would put the fit on top of least squares."""
    if view.any_lam or analysis.spec.lam != "min":
        return None
    study, fitted = analysis.study, fits_near(analysis, analysis.spec.l1_ratio, MOST_FRAMES[False])
    lam = parting_lam(data_pair(study, fitted, features(view, study)), analysis.lam)
    return None if lam == analysis.lam else lam


def live(view: View, analysis: Analysis) -> Live[View]:
    sliders = [] if view.uses_data else [Slider(View.corr, "Correlation", CORRELATIONS)]
    if view.view == "surface":
        sliders.append(Slider(View.turn, "Turn", range(-180, 181, 5), "{:g}°".format))
    gestures = {} if view.uses_data else dict.fromkeys(map(str, Penalty), moves(View.ls))
    draw = partial(picture, analysis=analysis, one_frame=True)
    return Live(view, draw, gestures=gestures, sliders=sliders)
