"""The order of the course, and the picture of a step."""

from collections.abc import Sequence

from shrinklab.analysis.source import Source
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Analysis
from shrinklab.figures.view import Picture
from shrinklab.pages import PAGES, Page
from shrinklab.pages.course.steps import Setup, Step

LESSONS = [page for page in PAGES if page.section == "Learn"]
FIT_PAGES = [page for page in PAGES if page.section == "Fit"]
# The course ends where fitting one's own file begins.
ROUTE = [PAGES[0], *LESSONS, *FIT_PAGES]


def page_at(address: str) -> Page:
    return next(page for page in PAGES if page.address == address)


def neighbour(page: Page, direction: int) -> Page | None:
    place = ROUTE.index(page) + direction
    return ROUTE[place] if 0 <= place < len(ROUTE) else None


def steps_of(lesson: Page) -> Sequence[Step]:
    steps: Sequence[Step] = lesson.module("guide").STEPS
    return steps


def example_analysis(setup: Setup) -> Analysis:
    """An example reads the penalty from its analysis, and never the table."""
    return Analysis(Source().public_table(), Spec(penalty=setup.penalty))


def picture_of(page: Page, setup: Setup) -> Picture:
    picture: Picture = page.module("view").picture(setup.view, example_analysis(setup))
    return picture
