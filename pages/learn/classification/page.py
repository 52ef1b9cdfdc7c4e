"""The controls and text of /classification."""

from functools import partial

from shrinklab.analysis.lessons.fitted import SOURCES
from shrinklab.pages.course import page as course
from shrinklab.pages.learn.classification.guide import EXPERIMENTS
from shrinklab.pages.learn.classification.view import ADDS, View, features
from shrinklab.ui import links, state, widgets

LEAD = "For a yes/no outcome the model gives a probability, and a penalty keeps it from certainty."
EXAMPLES = {"mixed": "Overlapping", "apart": "Separable"}


def arrive() -> None:
    course.arrive(guided_by_default=True)


def show() -> None:
    course.lesson("Classification", LEAD, _controls, EXPERIMENTS)


def _controls() -> None:
    if widgets.segments(View.on, "Show", SOURCES) == "data":
        study = state.current_analysis().study
        widgets.two_features(View.x, View.y, study.design.names, features(links.read(View), study))
    else:
        forget_points = partial(links.apply, {View.yes: None, View.no: None})
        widgets.segments(View.example, "Classes", EXAMPLES, after=forget_points)
        widgets.segments(View.adds, "A click adds", ADDS)
