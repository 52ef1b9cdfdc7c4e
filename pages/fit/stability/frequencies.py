"""Selection frequencies by feature or by correlated group, ready to draw and to tabulate."""

from dataclasses import dataclass

import numpy as np

from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.study import Study
from shrinklab.pages.fit.stability.selection import Selections, false_selection_bound
from shrinklab.solvers.arrays import Flags, Floats, Indices


@dataclass(frozen=True)
class Frequencies:
    """Rows are in ascending order of λ. A unit is a group, or a feature that is in none."""

    lams: Floats  # in terms of the study's own penalty
    l1s: Floats
    members: list[Indices]  # of each unit
    of_units: dict[Penalty, Floats]
    of_features: dict[Penalty, Floats]
    converged: Flags
    candidates: int  # the penalised features

    def bound(self, penalty: Penalty, threshold: float) -> Floats:
        return false_selection_bound(self.of_features[penalty], self.candidates, threshold)

    def controlled_lam(self, penalty: Penalty, threshold: float) -> float:
        """Coming from the largest λ, the last at which at most one false selection is expected."""
        too_many = np.flatnonzero(self.bound(penalty, threshold) > 1)
        return float(self.lams[min(int(too_many.max(initial=-1)) + 1, len(self.lams) - 1)])

    def best_member(self, penalty: Penalty, row: int, unit: int) -> float:
        return float(self.of_features[penalty][row, self.members[unit]].max())


def tally(study: Study, runs: list[tuple[Selections, ...]], groups: list[Indices]) -> Frequencies:
    """`runs` are results of `select` at different λ."""
    features = np.arange(len(study.design.names))
    leaders = features.copy()
    for group in groups:
        leaders[group] = group[0]
    units = np.unique(leaders, return_inverse=True)[1]
    members = np.split(np.argsort(units, kind="stable"), np.cumsum(np.bincount(units))[:-1])
    l1s = np.concatenate([run[0].l1s for run in runs])
    order = np.argsort(l1s)

    def count(labels: Indices) -> dict[Penalty, Floats]:
        return {
            parts[0].penalty: np.vstack([part.frequencies(labels) for part in parts])[order]
            for parts in zip(*runs, strict=True)
        }

    of_features, factors = count(features), study.design.penalty_factors
    converged = np.concatenate([np.all([part.converged for part in run], axis=0) for run in runs])
    return Frequencies(
        lams=l1s[order] / study.spec.l1_ratio,
        l1s=l1s[order],
        members=members,
        of_units=count(units) if groups else of_features,
        of_features=of_features,
        converged=converged[order],
        candidates=len(features) if factors is None else int(np.count_nonzero(factors)),
    )
