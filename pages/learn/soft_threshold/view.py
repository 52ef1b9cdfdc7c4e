"""The settings of /soft-threshold, and the picture that they give."""

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Choice, Name, Number
from shrinklab.analysis.lessons.fitted import SOURCES, fits_near, stops, strong_and_weak
from shrinklab.analysis.study import Analysis, Study
from shrinklab.figures.view import PageView, Picture
from shrinklab.pages.learn.soft_threshold.scenes import MOST_FRAMES, data_scene, example_scene
from shrinklab.pages.learn.soft_threshold.threshold import (
    EXAMPLE_INPUTS,
    EXAMPLE_LAMS,
    EXAMPLE_REACH,
)

SCRUBS = {"z": "Input z", "lam": "λ"}


class View(PageView):
    on = Choice("The example, or the sidebar's data", SOURCES)
    scrub = Choice("What the scrubber moves in the example", SCRUBS)
    z = Number("The example's least-squares value", 0.9, -EXAMPLE_REACH, EXAMPLE_REACH)
    strength = Number("The example's λ", 1.5, 0.0, EXAMPLE_REACH)
    feature = Name("The feature followed. Unset, the fifth most correlated with the target")

    @property
    def uses_data(self) -> bool:
        return self.on == "data"


def followed(view: View, study: Study) -> str:
    return view.feature if view.feature in study.design.names else cached(strong_and_weak, study)[1]


def picture(view: View, analysis: Analysis) -> Picture:
    spec = analysis.spec
    if view.uses_data:
        study, fitted = analysis.study, fits_near(analysis, spec.l1_ratio, MOST_FRAMES)
        return Picture.along_lam(cached(data_scene, study, fitted, followed(view, study)), analysis)
    if view.scrub == "z":
        inputs = stops(EXAMPLE_INPUTS, view.z)
        scene = cached(example_scene, inputs, view.strength, spec.penalty, spec.mix)
        return Picture.of(scene, view, View.z)
    scene = cached(
        example_scene, view.z, stops(EXAMPLE_LAMS, view.strength), spec.penalty, spec.mix
    )
    return Picture.of(scene, view, View.strength)
