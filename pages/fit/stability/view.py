"""The settings of /stability, and the picture that they give."""

from shrinklab.analysis.cache import cached
from shrinklab.analysis.groups import correlated_groups
from shrinklab.analysis.keys import Choice, Number, Position
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.spec import MOST_SEED, Spec
from shrinklab.analysis.study import Analysis, Study
from shrinklab.figures.scene import Scene
from shrinklab.figures.view import PageView, Picture
from shrinklab.pages.fit.stability.frequencies import Frequencies, tally
from shrinklab.pages.fit.stability.scenes import stability_scene
from shrinklab.pages.fit.stability.selection import Resampling, select
from shrinklab.solvers.arrays import Indices

UNITS = {"feature": "By feature", "group": "By correlated group"}


class View(PageView):
    by = Choice("What is counted", UNITS)
    threshold = Number("The share π from which a feature is stable", 0.8, 0.55, 1.0)
    corr = Number("Least correlation within a group", 0.8, 0.3, 1.0)
    halves = Number("Number of half-samples", 200, 20, 500)
    seed = Number("Seed of the halves", 0, 0, MOST_SEED)
    at = Position("The cursor, with ridge chosen. Unset, the lasso's CV minimum", of_data=True)


def selecting(analysis: Analysis) -> Analysis:
    """Ridge selects everything, and its λ means nothing to the other two: the lasso stands in."""
    if analysis.spec.penalty is not Penalty.RIDGE:
        return analysis
    return Analysis(analysis.table, analysis.spec.without(Spec.penalty, Spec.lam))


def frequencies(view: View, analysis: Analysis) -> Frequencies:
    return cached(_frequencies, *_arguments(view, analysis))


def picture(view: View, analysis: Analysis) -> Picture:
    scene = cached(_scene, *_arguments(view, analysis), view.threshold)
    if analysis.spec.penalty is Penalty.RIDGE:
        return Picture.of(scene, view, View.at, selecting(analysis).lam)
    return Picture.along_lam(scene, analysis)


def _arguments(
    view: View, analysis: Analysis
) -> tuple[Study, Resampling, float | None, float | None]:
    lasso_like = selecting(analysis)
    resampling = Resampling(view.halves, view.seed, analysis.spec.mix)
    return (
        lasso_like.study,
        resampling,
        lasso_like.extra_lam,
        view.corr if view.by == "group" else None,
    )


def _groups(study: Study, likeness: float) -> list[Indices]:
    return correlated_groups(study.design.X, likeness)


def _frequencies(
    study: Study, resampling: Resampling, extra_lam: float | None, likeness: float | None
) -> Frequencies:
    lams = [None] if extra_lam is None else [None, extra_lam]
    groups = [] if likeness is None else cached(_groups, study, likeness)
    return tally(study, [cached(select, study, resampling, lam) for lam in lams], groups)


def _scene(
    study: Study,
    resampling: Resampling,
    extra_lam: float | None,
    likeness: float | None,
    threshold: float,
) -> Scene:
    found = cached(_frequencies, study, resampling, extra_lam, likeness)
    return stability_scene(study, found, threshold, resampling.mix, likeness is not None)
