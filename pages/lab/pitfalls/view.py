"""The settings of /pitfalls, and the picture that they give."""

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Choice, Number, Position
from shrinklab.analysis.spec import MOST_SEED
from shrinklab.analysis.study import Analysis
from shrinklab.figures.view import Picture
from shrinklab.pages.course.steps import ExampleView
from shrinklab.pages.lab.pitfalls.catalogue import PITFALLS


class View(ExampleView):
    pitfall = Choice("The pitfall", PITFALLS)
    seed = Number("The sample; **New sample** adds 1", 0, 0, MOST_SEED)
    at = Position("The scrubber")

    @property
    def uses_penalty(self) -> bool:
        """Two pitfalls are about the lasso itself."""
        return self.pitfall not in ("p-values", "outlier")


def picture(view: View, analysis: Analysis) -> Picture:
    scene, opening = cached(PITFALLS[view.pitfall].scene, analysis.spec.l1_ratio, view.seed)
    return Picture.of(scene, view, View.at, opening)
