"""The settings of /geometry, and the picture that they give."""

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Choice, Flag, Name, Number, Point
from shrinklab.analysis.lessons.fitted import (
    SOURCES,
    feature_pair,
    fits_near,
    stops,
    strong_and_weak,
)
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.study import Analysis, Study
from shrinklab.figures.view import PageView, Picture
from shrinklab.pages.learn.geometry.geometry import EXAMPLE_LAMS
from shrinklab.pages.learn.geometry.scenes import MOST_FRAMES, Look, data_scene, example_scene
from shrinklab.pages.learn.geometry.words import Aspect

VIEWS: dict[Aspect, str] = {"constraint": "Budget", "objective": "Objective", "surface": "3-D"}


class View(PageView):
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

    @property
    def uses_data(self) -> bool:
        return self.on == "data"


def features(view: View, study: Study) -> tuple[str, ...]:
    return feature_pair(study.design.names, view.x, view.y, cached(strong_and_weak, study))


def picture(view: View, analysis: Analysis) -> Picture:
    penalties = list(Penalty) if view.compare else [analysis.spec.penalty]
    ratios = tuple(penalty.l1_ratio(analysis.spec.mix) for penalty in penalties)
    look, most = Look(view.view, view.regions, view.turn), MOST_FRAMES[view.compare]
    if not view.uses_data:
        lams = stops(EXAMPLE_LAMS, view.at, most)
        return Picture.of(
            cached(example_scene, view.ls, view.corr, ratios, lams, look), view, View.at
        )
    study, fits = analysis.study, tuple(fits_near(analysis, ratio, most) for ratio in ratios)
    return Picture.along_lam(cached(data_scene, study, fits, features(view, study), look), analysis)
