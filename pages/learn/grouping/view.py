"""The settings of /grouping, and the picture that they give."""

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Choice, Name, Number, Position
from shrinklab.analysis.study import Analysis
from shrinklab.figures.view import PageView, Picture
from shrinklab.pages.learn.grouping.cloud_scene import cloud_scene
from shrinklab.pages.learn.grouping.corners_scene import corners_scene
from shrinklab.pages.learn.grouping.division import named_groups
from shrinklab.pages.learn.grouping.division_scene import division_scene
from shrinklab.pages.learn.grouping.selection_scene import selection_scene
from shrinklab.pages.learn.grouping.twins import L1S, L2S, Twins
from shrinklab.pages.learn.grouping.twins_scene import twins_scene

VIEWS = {
    "twins": "Twins",
    "cloud": "Fresh samples",
    "corners": "Four corners",
    "groups": "Group lasso",
    "data": "My data",
}


class View(PageView):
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

    @property
    def uses_data(self) -> bool:
        return self.view == "data"


def picture(view: View, analysis: Analysis) -> Picture:
    if view.uses_data:
        return _own_data(view, analysis)
    if view.view == "groups":
        data = view.group_corr, view.group_size, view.n, view.seed
        return Picture.of(cached(selection_scene, *data, view.group_l2), view, View.share, 20)
    if view.view == "corners":
        twins = Twins(view.corr, view.size, view.wide_n, view.seed)
        return Picture.of(cached(corners_scene, twins, view.wide_p, view.l1), view, View.l2, 20)
    twins = Twins(view.corr, view.size, view.n, view.seed)
    if view.view == "cloud":
        return Picture.of(cached(cloud_scene, twins, view.l1), view, View.l2, 5)
    return Picture.of(cached(twins_scene, twins, view.l1, view.sweeps), view, View.l2, 0)


def _own_data(view: View, analysis: Analysis) -> Picture:
    study = analysis.study
    groups = cached(named_groups, study, view.threshold)
    names = sorted(groups, key=lambda name: name != view.group)
    ordered = tuple(tuple(groups[name].tolist()) for name in names)
    scene = cached(division_scene, study, analysis.extra_lam, analysis.spec.mix, ordered)
    return Picture.along_lam(scene, analysis)
