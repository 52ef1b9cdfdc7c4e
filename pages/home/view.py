"""The settings of /, and the picture that they give."""

from shrinklab.analysis.cache import cached
from shrinklab.analysis.study import Analysis
from shrinklab.figures.path import path_scene
from shrinklab.figures.view import PageView, Picture


class View(PageView):
    """The landing page has no settings of its own."""


def picture(view: View, analysis: Analysis) -> Picture:
    return Picture.along_lam(
        cached(path_scene, analysis.study, analysis.extra_lam, "lam"), analysis
    )
