"""The settings of /path, and the picture that they give."""

import numpy as np

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Choice, Flag, Name
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.study import Analysis, Study
from shrinklab.figures.path import Against, path_scene
from shrinklab.figures.scene import Scene
from shrinklab.figures.view import PageView, Picture
from shrinklab.pages.fit.path.entries import Entries, find_entries, first_entrants
from shrinklab.pages.fit.path.entries_scene import TIMELINE_ROWS, entries_scene
from shrinklab.pages.fit.path.zero_scene import zero_scene
from shrinklab.pages.fit.path.zeros import puzzling_feature

VIEWS = {"curves": "Coefficients", "entries": "Entries and exits", "why": "Why is it zero?"}
AXES: dict[Against, str] = {"lam": "λ", "norm": "L1 norm", "dof": "Degrees of freedom"}


class View(PageView):
    view = Choice("The picture", VIEWS)
    against = Choice("Horizontal axis of `curves`", AXES)
    feature = Name(
        "The feature picked out or explained. Unset in `why`, the strongest that is dropped"
    )
    all_bars = Flag("All bars in column order, beyond 24 features", False)


def picture(view: View, analysis: Analysis) -> Picture:
    return Picture.along_lam(_scene(view, analysis.study, analysis.extra_lam), analysis)


def _scene(view: View, study: Study, extra_lam: float | None) -> Scene:
    names = study.design.names
    if view.view == "curves":
        picked = names.index(view.feature) if view.feature in names else None
        return cached(path_scene, study, extra_lam, view.against, picked, view.all_bars)
    if study.penalty is Penalty.RIDGE:
        return cached(path_scene, study, extra_lam, "lam")
    found = cached(first_entries, study)
    if view.view == "entries":
        return cached(entries_scene, study, found, extra_lam)
    feature = names.index(explained(view, study))
    if not found.exact:
        found = cached(_own_entries, study, feature)
    return cached(zero_scene, study, found, feature, extra_lam)


def explained(view: View, study: Study) -> str:
    names = study.design.names
    return view.feature if view.feature in names else names[cached(puzzling_feature, study)]


def first_entries(study: Study) -> Entries:
    unpenalised = int(np.count_nonzero(~study.penalised))
    return find_entries(study, first_entrants(study.path, TIMELINE_ROWS + unpenalised))


def _own_entries(study: Study, feature: int) -> Entries:
    return find_entries(study, np.array([feature]))
