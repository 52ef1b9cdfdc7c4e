"""The settings of /grouping, and the picture that they give."""

from functools import partial

import numpy as np

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Choice, Name, Number, Position
from shrinklab.analysis.lessons.errors import Unsuited
from shrinklab.analysis.lessons.fitted import CORRELATIONS
from shrinklab.analysis.study import Analysis
from shrinklab.datasets.wording import number
from shrinklab.figures.live import Gesture, Live, Slider
from shrinklab.figures.view import Picture
from shrinklab.pages.course.steps import LessonView, Parts
from shrinklab.pages.learn.grouping.cloud_scene import cloud_scene
from shrinklab.pages.learn.grouping.corners_scene import corners_scene
from shrinklab.pages.learn.grouping.division import named_groups
from shrinklab.pages.learn.grouping.division_scene import division_scene
from shrinklab.pages.learn.grouping.marks import nearest_penalties
from shrinklab.pages.learn.grouping.selection_scene import selection_scene
from shrinklab.pages.learn.grouping.twins import L1S, L2S, SAMPLES, Twins
from shrinklab.pages.learn.grouping.twins_scene import twins_scene

VIEWS = {
    "twins": "Twins",
    "cloud": "Fresh samples",
    "corners": "Four corners",
    "groups": "Group lasso",
    "data": "My data",
}
OPENING_L2 = {"twins": 0.0, "cloud": 5.0, "corners": 20.0}
HELD_SAMPLES = 40


class View(LessonView):
    view = Choice("The view", VIEWS)
    corr = Number(
        "The twins' correlation; negative flips every second twin", Twins.correlation, -1.0, 1.0
    )
    size = Number("Twins in the group", Twins.size, 2, 8)
    n = Number("Rows", Twins.rows, 10, 500)
    seed = Number("The sample", Twins.seed, 0, 9999)
    l1 = Number("nλ₁", 1.0, 0.0, float(L1S[-1]))
    l2 = Position("nλ₂, to the nearest of 49 steps. Unset, 0, 5 or 20 by view", high=float(L2S[-1]))
    sweeps = Number("Where descent is cut short", 600, 1, 2000)
    wide_n = Number("Rows in Four corners", 20, 10, 60)
    wide_p = Number("Features in Four corners", 60, 10, 150)
    group_corr = Number("Correlation within a group, in Group lasso", 0.6, 0.0, 0.999)
    group_size = Number("Features in such a group", 4, 2, 6)
    group_l2 = Number("nλ₂ of the elastic net there", 20.0, 0.01, float(L2S[-1]))
    share = Position("Penalty, in per cent of each method's λ max. Unset, 20", 1, 100)
    threshold = Number("Least correlation within a group of your data", 0.7, 0.3, 1.0)
    group = Name("The first feature of the group to follow. Unset, the heaviest group")
    hide = Parts("order", "spreads")

    @property
    def uses_data(self) -> bool:
        return self.view == "data"

    @property
    def uses_penalty(self) -> bool:
        return self.uses_data

    @property
    def uses_mix(self) -> bool:
        return self.uses_data

    @property
    def twins(self) -> Twins:
        rows = self.wide_n if self.view == "corners" else self.n
        return Twins(self.corr, self.size, rows, self.seed)

    @property
    def shown_l2(self) -> float:
        wanted = OPENING_L2[self.view] if self.l2 is None else self.l2
        return float(L2S[np.argmin(np.abs(L2S - wanted))])


def picture(view: View, analysis: Analysis, one_frame: bool = False) -> Picture:
    if view.uses_data:
        return _own_data(view, analysis)
    if view.view == "groups":
        data = view.group_corr, view.group_size, view.n, view.seed
        return Picture.of(cached(selection_scene, *data, view.group_l2), view, View.share, 20)
    if view.view == "corners":
        scene = cached(corners_scene, view.twins, view.wide_p, view.l1)
    elif view.view == "cloud":
        samples = HELD_SAMPLES if one_frame else SAMPLES
        scene = cached(cloud_scene, view.twins, view.l1, view.hide, samples)
    else:
        only = view.shown_l2 if one_frame else None
        scene = cached(twins_scene, view.twins, view.l1, view.sweeps, view.hide, only)
    return Picture(scene, View.l2, view.shown_l2)


def live(view: View, analysis: Analysis) -> Live[View]:
    def per_row(penalty: float) -> str:
        return number(penalty / view.twins.rows)

    sliders = [
        Slider(View.corr, "Correlation", sorted({*CORRELATIONS, Twins.correlation, 1.0})),
        Slider(View.l1, "λ₁", L1S.tolist(), per_row),
    ]
    if view.view == "groups":
        sliders = [
            Slider(View.group_corr, "Correlation in a group", [c for c in CORRELATIONS if c >= 0]),
            Slider(View.group_l2, "The elastic net’s λ₂", L2S[1:].tolist(), per_row),
        ]
    draw = partial(picture, analysis=analysis, one_frame=True)
    gestures = {"plane": _go_to} if view.view == "corners" else {}
    return Live(view, draw, gestures=gestures, sliders=[] if view.uses_data else sliders)


def _go_to(view: View, click: Gesture) -> View:
    l1, l2 = nearest_penalties(click.point)
    return view.replace(l1=l1, l2=l2)


def _own_data(view: View, analysis: Analysis) -> Picture:
    study = analysis.study
    groups = cached(named_groups, study, view.threshold)
    if not groups:
        raise Unsuited(
            f"No two features of these data correlate at {view.threshold:g} or more. "
            "Lower the threshold, or choose other data in the sidebar."
        )
    names = sorted(groups, key=lambda name: name != view.group)
    ordered = tuple(tuple(groups[name].tolist()) for name in names)
    scene = cached(division_scene, study, analysis.extra_lam, analysis.spec.mix, ordered)
    return Picture.along_lam(scene, analysis)
