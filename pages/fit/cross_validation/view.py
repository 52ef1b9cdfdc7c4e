"""The settings of /cross-validation, and the picture that they give."""

from shrinklab.analysis import costs
from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Choice, Flag
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.stages import parts_to_show
from shrinklab.analysis.study import Analysis, Study
from shrinklab.figures.scene import Scene
from shrinklab.figures.validation import validation_scene
from shrinklab.figures.view import PageView, Picture
from shrinklab.pages.fit.cross_validation.criteria import information_criteria
from shrinklab.pages.fit.cross_validation.criteria_scene import criteria_scene
from shrinklab.pages.fit.cross_validation.mix_scene import mix_scene
from shrinklab.pages.fit.cross_validation.mixes import MIXES, mix_curves

VIEWS = {"curve": "Error curve", "mix": "Tune the mix", "criteria": "AIC and BIC"}


class View(PageView):
    view = Choice("The picture", VIEWS)
    each_fold = Flag("Draw each fold's curve (the first 50)", False)


def picture(view: View, analysis: Analysis) -> Picture:
    study, extra_lam = analysis.study, analysis.extra_lam
    if view.view == "curve":
        scene = cached(validation_scene, study, extra_lam, view.each_fold)
    elif view.view == "mix":
        scene = cached(_mix_scene, study, extra_lam, mixes_so_far(study))
    else:
        scene, _ = cached(criteria, study, extra_lam)
    return Picture.along_lam(scene, analysis)


def mixes_so_far(study: Study) -> int:
    work = study.table.fingerprint, study.spec.without(Spec.penalty, Spec.mix)
    seconds = costs.mix_map(study.size, MIXES).seconds
    return parts_to_show(work, len(MIXES), seconds, fewest=2)


def _mix_scene(study: Study, extra_lam: float | None, count: int) -> Scene:
    return mix_scene(study, mix_curves(study, count), extra_lam, finished=count == len(MIXES))


def criteria(study: Study, extra_lam: float | None) -> tuple[Scene, dict[str, float]]:
    found = information_criteria(study, extra_lam)
    picks = {name: float(found.path.lams[index]) for name, index in found.best.items()}
    return criteria_scene(study, found), picks
