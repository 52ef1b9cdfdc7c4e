"""The Streamlit half of the course: what every lesson's page is made of."""

from shrinklab.pages.course.page.frame import (
    curve_controls,
    experiments,
    lesson,
    next_link,
    own_penalty,
)
from shrinklab.pages.course.page.guide import arrive, style

__all__ = ["arrive", "curve_controls", "experiments", "lesson", "next_link", "own_penalty", "style"]
