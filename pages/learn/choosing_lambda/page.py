"""The controls and text of /choosing-lambda."""

from shrinklab.pages.course import page as course
from shrinklab.pages.learn.choosing_lambda.guide import EXPERIMENTS
from shrinklab.pages.learn.choosing_lambda.view import SCRUBS, View
from shrinklab.ui import links, widgets

LEAD = "Leave some points out, fit without them, and see which λ misses them least."


def arrive() -> None:
    course.arrive(guided_by_default=True)


def show() -> None:
    course.lesson("Choosing λ", LEAD, _controls, EXPERIMENTS)


def _controls() -> None:
    course.curve_controls(links.read(View))
    if widgets.segments(View.scrub, "Scrub", SCRUBS) == "lam":
        widgets.toggle(View.refit, "Fit to all points")
