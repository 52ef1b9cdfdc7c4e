"""The settings of /classification, and the picture that they give."""

from functools import partial

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Choice, Name, Number
from shrinklab.analysis.lessons.fitted import SOURCES, feature_pair, stops, strong_and_weak
from shrinklab.analysis.study import Analysis, Study
from shrinklab.figures.live import Gesture, Live, Points
from shrinklab.figures.scene import Scene
from shrinklab.figures.view import Picture
from shrinklab.pages.course.steps import LessonView, Parts
from shrinklab.pages.learn.classification.classes import (
    EXAMPLES,
    LAMS,
    Classes,
    data_classes,
    example_points,
    logistic,
)
from shrinklab.pages.learn.classification.scenes import (
    FEWEST_POINTS,
    MOST_POINTS,
    classification_scene,
)

ADDS = {"yes": "● Yes", "no": "■ No"}


class View(LessonView):
    on = Choice("The example, or the sidebar's data", SOURCES)
    example = Choice("Classes that overlap, or that a line can part", EXAMPLES)
    yes = Points("The Yes points. Unset, the example's", 4, least=FEWEST_POINTS, most=MOST_POINTS)
    no = Points("The No points. Unset, the example's", 4, least=FEWEST_POINTS, most=MOST_POINTS)
    adds = Choice("The class that a click adds a point to", ADDS)
    strength = Number("λ", 0.01, float(LAMS[0]), float(LAMS[-1]))
    x = Name("The feature across. Unset, the most related to the outcome")
    y = Name("The feature up. Unset, the fifth most related")
    hide = Parts("probability", "curve", "path", "scrubber")

    @property
    def uses_data(self) -> bool:
        return self.on == "data"

    @property
    def uses_lam(self) -> bool:
        return False

    @property
    def classes(self) -> Classes:
        yes, no = example_points(self.example)
        return Classes.of(self.yes or yes, self.no or no)


def features(view: View, study: Study) -> tuple[str, ...]:
    return feature_pair(study.design.names, view.x, view.y, cached(strong_and_weak, study))


def picture(view: View, analysis: Analysis) -> Picture:
    if view.uses_data:
        lams = stops(LAMS, view.strength)
        names = features(view, analysis.study)
        scene = cached(_data_scene, analysis.study, names, lams, view.hide)
    else:
        lams = (view.strength,) if "scrubber" in view.hide else stops(LAMS, view.strength)
        fits = logistic(view.classes, analysis.spec.l1_ratio, lams)
        scene = classification_scene(fits, analysis.spec.penalty, view.adds, view.hide)
    return Picture.of(scene, view, View.strength)


def _data_scene(
    study: Study, names: tuple[str, ...], lams: tuple[float, ...], hide: frozenset[str]
) -> Scene:
    fits = logistic(data_classes(study, names), study.spec.l1_ratio, lams)
    return classification_scene(fits, study.penalty, "", hide)


def live(view: View, analysis: Analysis) -> Live[View]:
    gestures = {} if view.uses_data else dict.fromkeys(ADDS, _edit)
    return Live(view, partial(picture, analysis=analysis), gestures=gestures)


def _edit(view: View, gesture: Gesture) -> View:
    classes = view.classes
    points = classes.X[classes.is_yes == (gesture.name == "yes")]
    return view.replace(**{gesture.name: gesture.applied_to(points)})
