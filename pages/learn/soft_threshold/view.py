"""The settings of /soft-threshold, and the picture that they give."""

from functools import partial

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Choice, Name, Number
from shrinklab.analysis.lessons.fitted import SOURCES, fits_near, stops, strong_and_weak
from shrinklab.analysis.study import Analysis, Study
from shrinklab.figures.live import Live, Slider
from shrinklab.figures.view import Picture
from shrinklab.pages.course.steps import LessonView, Parts
from shrinklab.pages.learn.soft_threshold.scenes import MOST_FRAMES, data_scene, example_scene
from shrinklab.pages.learn.soft_threshold.threshold import (
    EXAMPLE_INPUTS,
    EXAMPLE_LAMS,
    EXAMPLE_REACH,
)

SCRUBS = {"z": "Input z", "lam": "λ"}


class View(LessonView):
    on = Choice("The example, or the sidebar's data", SOURCES)
    scrub = Choice("What the scrubber moves in the example", SCRUBS)
    z = Number("The example's least-squares value", 0.9, -EXAMPLE_REACH, EXAMPLE_REACH)
    strength = Number("The example's λ", 1.5, 0.0, EXAMPLE_REACH)
    feature = Name("The feature followed. Unset, the fifth most correlated with the target")
    hide = Parts("rule", "others", "hard", "objective", "slope")

    @property
    def uses_data(self) -> bool:
        return self.on == "data"

    @property
    def uses_mix(self) -> bool:
        return not (self.uses_data or self.guide)


def followed(view: View, study: Study) -> str:
    return view.feature if view.feature in study.design.names else cached(strong_and_weak, study)[1]


def picture(view: View, analysis: Analysis, one_frame: bool = False) -> Picture:
    spec = analysis.spec
    if view.uses_data:
        study, fitted = analysis.study, fits_near(analysis, spec.l1_ratio, MOST_FRAMES)
        return Picture.along_lam(cached(data_scene, study, fitted, followed(view, study)), analysis)
    look = spec.penalty, spec.mix, view.hide
    if view.scrub == "z":
        inputs = (view.z,) if one_frame else stops(EXAMPLE_INPUTS, view.z)
        return Picture.of(cached(example_scene, inputs, view.strength, *look), view, View.z)
    lams = (view.strength,) if one_frame else stops(EXAMPLE_LAMS, view.strength)
    return Picture.of(cached(example_scene, view.z, lams, *look), view, View.strength)


def live(view: View, analysis: Analysis) -> Live[View]:
    if view.scrub == "z":
        other = Slider(View.strength, "Strength λ", EXAMPLE_LAMS.tolist())
    else:
        other = Slider(View.z, "Input z", EXAMPLE_INPUTS.tolist())
    draw = partial(picture, analysis=analysis, one_frame=True)
    return Live(view, draw, sliders=[] if view.uses_data else [other])
