"""Cross-validation of the mix ρ as well as λ, with the same folds for every mix."""

from dataclasses import dataclass

import numpy as np

from shrinklab.analysis import costs, progress
from shrinklab.analysis.admission import admitted
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Study
from shrinklab.datasets import Table
from shrinklab.solvers import CrossValidation
from shrinklab.solvers.arrays import Flags, Floats

MIXES = (0.0, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 1.0)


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


def mix_curves(table: Table, spec: Spec) -> tuple[MixCurve, ...]:
    """A curve for each of MIXES, whatever the mix in `settings`."""
    study, report = Study(table, spec), progress.task("Cross-validating every mix")
    curves: list[MixCurve] = []
    with admitted("Cross-validating every mix", costs.mix_map(study.size, MIXES)):
        for ratio in MIXES:
            cv = study.validate(
                lambda share: report((len(curves) + share) / len(MIXES)), l1_ratio=ratio
            )
            curves.append(MixCurve.of(cv))
    return tuple(curves)


def with_current(curves: tuple[MixCurve, ...], study: Study) -> list[MixCurve]:
    """In order of ρ, with the study's own mix among them."""
    by_ratio = {curve.l1_ratio: curve for curve in (MixCurve.of(study.cv), *curves)}
    return [by_ratio[ratio] for ratio in sorted(by_ratio)]


def best_curve(curves: list[MixCurve]) -> MixCurve:
    """Of mixes that tie, the one nearest the lasso."""
    return min(reversed(curves), key=lambda curve: curve.least_loss)
