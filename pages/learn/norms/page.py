"""The controls and text of /norms."""

from shrinklab.pages.course import page as course
from shrinklab.pages.learn.norms.guide import EXPERIMENTS
from shrinklab.pages.learn.norms.view import SCRUBS, VIEWS, View
from shrinklab.ui import links, widgets

LEADS = {
    "distance": "A norm is a way to measure length. Lasso and ridge measure differently.",
    "ball": "A penalty is the same norm, taken of the coefficients.",
    "prior": "A penalty is also a belief about the coefficients, held before seeing the data.",
}

arrive = course.arrive


def show() -> None:
    course.lesson("Norms and priors", LEADS[links.get(View.view)], _controls, EXPERIMENTS)


def _controls() -> None:
    if widgets.segments(View.view, "View", VIEWS) == "prior":
        widgets.segments(View.scrub, "Scrub", SCRUBS)
