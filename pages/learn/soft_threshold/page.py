"""The controls and text of /soft-threshold."""

from shrinklab.analysis.lessons.fitted import SOURCES
from shrinklab.pages.course import page as course
from shrinklab.pages.learn.soft_threshold.guide import EXPERIMENTS
from shrinklab.pages.learn.soft_threshold.view import SCRUBS, View, followed
from shrinklab.ui import links, state, widgets

LEAD = (
    "For one coefficient, lasso subtracts and stops at zero, ridge divides, elastic net does both."
)

arrive = course.arrive


def show() -> None:
    course.lesson("The soft threshold", LEAD, _controls, EXPERIMENTS)


def _controls() -> None:
    if widgets.segments(View.on, "Show", SOURCES) == "data":
        study = state.current_analysis().study
        widgets.column(
            View.feature, "Follow", study.design.names, followed(links.read(View), study)
        )
    else:
        widgets.segments(View.scrub, "Scrub", SCRUBS)
