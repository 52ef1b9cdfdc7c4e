"""The settings of /, and the picture that they give."""

from functools import partial

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Choice, Position
from shrinklab.analysis.lessons.polynomial import Scatter, example_scatter
from shrinklab.analysis.study import Analysis
from shrinklab.figures.lessons.curves import FEWEST_POINTS, MOST_POINTS
from shrinklab.figures.lessons.overfitting import POINTS, SEED
from shrinklab.figures.live import Gesture, Live, Points
from shrinklab.figures.path import path_scene
from shrinklab.figures.view import Picture
from shrinklab.pages.course.steps import ExampleView
from shrinklab.pages.home.scene import taming_scene

PURPOSE = (
    "A model that is free to fit everything learns the noise. See how lasso, ridge and elastic "
    "net rein it in, then fit them to a file of your own."
)


class View(ExampleView):
    view = Choice("The curve; or the path, as when a link names data or λ", ("curve", "path"))
    points = Points("The points. Unset, a sample", reach=12, least=FEWEST_POINTS, most=MOST_POINTS)
    strength = Position("The curve's λ. Unset, it plays")

    @property
    def uses_data(self) -> bool:
        return self.view == "path"

    @property
    def uses_penalty(self) -> bool:
        return self.uses_data

    @property
    def scatter(self) -> Scatter:
        example = example_scatter(POINTS, SEED)
        return example if self.points is None else example.with_points(self.points)


def picture(view: View, analysis: Analysis) -> Picture:
    if view.uses_data:
        scene = cached(path_scene, analysis.study, analysis.extra_lam, "lam")
        return Picture.along_lam(scene, analysis)
    return Picture.of(taming_scene(view.scatter), view, View.strength)


def live(view: View, analysis: Analysis) -> Live[View]:
    gestures = {} if view.uses_data else {"points": _edit}
    return Live(view, partial(picture, analysis=analysis), gestures=gestures)


def _edit(view: View, gesture: Gesture) -> View:
    return view.replace(points=gesture.applied_to(view.scatter.points))
