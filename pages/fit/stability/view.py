"""The settings of /stability, and the picture that they give."""

import math
from collections.abc import Hashable
from dataclasses import dataclass

from shrinklab.analysis.cache import cached
from shrinklab.analysis.groups import correlated_groups
from shrinklab.analysis.keys import Choice, Number, Position
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.spec import MOST_SEED, Spec
from shrinklab.analysis.stages import parts_to_show
from shrinklab.analysis.study import Analysis, Study
from shrinklab.figures.scene import Scene
from shrinklab.figures.view import PageView, Picture
from shrinklab.pages.fit.stability.frequencies import Frequencies, tally
from shrinklab.pages.fit.stability.scenes import stability_scene
from shrinklab.pages.fit.stability.selection import Resampling, cost, joined, select
from shrinklab.solvers.arrays import Indices

UNITS = {"feature": "By feature", "group": "By correlated group"}
BATCH = 10  # half-samples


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
    return cached(_frequencies, _request(view, analysis))


def picture(view: View, analysis: Analysis) -> Picture:
    scene = cached(_scene, _request(view, analysis), view.threshold)
    if analysis.spec.penalty is Penalty.RIDGE:
        return Picture.of(scene, view, View.at, selecting(analysis).lam)
    return Picture.along_lam(scene, analysis)


@dataclass(frozen=True)
class _Request:
    study: Study
    resampling: Resampling
    so_far: int  # half-samples
    extra_lam: float | None
    likeness: float | None

    @property
    def fingerprint(self) -> Hashable:
        return self.study.fingerprint, self.resampling, self.so_far, self.extra_lam, self.likeness

    @property
    def working_memory(self) -> int:
        return self.study.working_memory


def _request(view: View, analysis: Analysis) -> _Request:
    lasso_like, resampling = (
        selecting(analysis),
        Resampling(view.halves, view.seed, analysis.spec.mix),
    )
    study, batches = lasso_like.study, math.ceil(view.halves / BATCH)
    seconds = cost(study, resampling).seconds
    so_far = min(
        view.halves, BATCH * parts_to_show((study.fingerprint, resampling), batches, seconds)
    )
    likeness = view.corr if view.by == "group" else None
    return _Request(study, resampling, so_far, lasso_like.extra_lam, likeness)


def _groups(study: Study, likeness: float) -> list[Indices]:
    return correlated_groups(study.design.X, likeness)


def _frequencies(request: _Request) -> Frequencies:
    study, so_far = request.study, request.so_far
    groups = [] if request.likeness is None else cached(_groups, study, request.likeness)
    batches = [range(first, min(first + BATCH, so_far)) for first in range(0, so_far, BATCH)]
    runs = [
        joined([cached(select, study, request.resampling, lam, some) for some in batches])
        for lam in dict.fromkeys([None, request.extra_lam])
    ]
    return tally(study, runs, groups)


def _scene(request: _Request, threshold: float) -> Scene:
    found, resampling = cached(_frequencies, request), request.resampling
    by_group, so_far = request.likeness is not None, ""
    if request.so_far < resampling.count:
        so_far = f"From the first {request.so_far} of {resampling.count} half-samples. "
    return stability_scene(request.study, found, threshold, resampling.mix, by_group, so_far)
