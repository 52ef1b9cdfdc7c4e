"""The controls and text of /overfitting."""

from shrinklab.pages.course import page as course
from shrinklab.pages.learn.overfitting.guide import EXPERIMENTS
from shrinklab.pages.learn.overfitting.view import SCRUBS, View
from shrinklab.ui import links, widgets

LEAD = "A curve that is free to bend learns the noise. A penalty calms it."


def arrive() -> None:
    course.arrive(guided_by_default=True)


def show() -> None:
    course.lesson("Overfitting", LEAD, _controls, EXPERIMENTS)


def _controls() -> None:
    course.curve_controls(links.read(View))
    widgets.segments(View.scrub, "Scrub", SCRUBS)
    widgets.toggle(View.fresh, "Fresh samples")
