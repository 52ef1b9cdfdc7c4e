"""Cross-validation of the mix ρ as well as λ, with the same folds for every mix."""

from dataclasses import dataclass

import numpy as np

from shrinklab.analysis import costs, progress
from shrinklab.analysis.admission import admitted
from shrinklab.analysis.cache import cached
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Study
from shrinklab.solvers import CrossValidation
from shrinklab.solvers.arrays import Flags, Floats

# In the order of computing: the three penalties first, and the slowest mixes last.
MIXES = (1.0, 0.5, 0.0, 0.9, 0.75, 0.25, 0.1, 0.05)


@dataclass(frozen=True)
class MixCurve:
    """The validation curve of one mix, on its own default grid."""

    l1_ratio: float
    lams: Floats
    errors: Floats
    ses: Floats
    converged: Flags
    best: int
    rising: bool  # higher values are better

    @classmethod
    def of(cls, cv: CrossValidation) -> "MixCurve":
        return cls(
            cv.path.l1_ratio,
            cv.lams,
            cv.val_error,
            cv.val_se,
            cv.converged,
            cv.index_min,
            cv.metric.higher_is_better,
        )

    @property
    def least(self) -> float:
        return float(self.errors[self.best])

    @property
    def losses(self) -> Floats:
        return 1 - self.errors if self.rising else self.errors

    @property
    def least_loss(self) -> float:
        return float(self.losses[self.best])

    def nearest(self, lam: float) -> float:
        return float(self.lams[np.abs(np.log(self.lams / lam)).argmin()])


def mix_curves(study: Study, count: int = len(MIXES)) -> list[MixCurve]:
    """The first of MIXES and the study's own, in order of ρ."""
    # One result serves every mix, so that taking a cell does not compute the map again.
    lasso = cached(Study, study.table, study.spec.without(Spec.penalty, Spec.mix))
    others = (
        cached(_curve, lasso, ratio) for ratio in MIXES[:count] if ratio != study.spec.l1_ratio
    )
    return sorted([MixCurve.of(study.cv), *others], key=lambda curve: curve.l1_ratio)


def _curve(study: Study, ratio: float) -> MixCurve:
    report, place = progress.task("Cross-validating every mix"), MIXES.index(ratio)
    with admitted("Cross-validating every mix", costs.mix_map(study.size, MIXES)):
        if ratio == study.spec.l1_ratio:
            return MixCurve.of(study.cv)
        return MixCurve.of(
            study.validate(lambda share: report((place + share) / len(MIXES)), l1_ratio=ratio)
        )


def best_curve(curves: list[MixCurve]) -> MixCurve:
    """Of mixes that tie, the one nearest the lasso."""
    return min(reversed(curves), key=lambda curve: curve.least_loss)
