"""How each penalty divides the weight of the correlated groups in a study's data."""

from dataclasses import dataclass

import numpy as np

from shrinklab.analysis import progress
from shrinklab.analysis.groups import correlated_groups
from shrinklab.analysis.model import empty_model
from shrinklab.analysis.off_grid import cv_through
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.study import Study
from shrinklab.solvers import Path, fit_path
from shrinklab.solvers.arrays import Flags, Floats, Indices

ORDER = (Penalty.LASSO, Penalty.ELASTIC_NET, Penalty.RIDGE)


@dataclass(frozen=True)
class Matched:
    """For each λ of the study, the point of one penalty's path that fits the rows most alike."""

    penalty: Penalty
    lams: Floats
    explained: Floats  # the share of y's sum of squares
    coefs: Floats
    converged: Flags
    minimum_norm: Flags


def named_groups(study: Study, threshold: float) -> dict[str, Indices]:
    """Each group by the name of its first feature; the heaviest in the chosen fit comes first."""
    sizes = np.abs(study.path.std_coefs[study.cv.index_min])
    groups = correlated_groups(study.design.X, threshold)
    groups.sort(key=lambda group: -sizes[group].sum())
    return {study.design.names[group[0]]: group for group in groups}


def matched_paths(study: Study, extra_lam: float | None, mix: float) -> list[Matched]:
    """Equal λ would not be equal shrinkage, so the penalties are compared at equal fit."""
    own = cv_through(study, extra_lam).path
    wanted, matched = _explained(study, own), []
    for penalty in ORDER:
        path, explained, rows = own, wanted, np.arange(len(wanted))
        if penalty != study.penalty:
            report = progress.task(f"Fitting the {penalty.label.lower()} path")
            X, y = study.design.X, study.design.y
            path = fit_path(X, y, penalty.l1_ratio(mix), progress=report, **study.options)
            explained = _explained(study, path)
            rows = np.abs(wanted[:, None] - explained).argmin(axis=1)
        rows = rows[::-1]
        flags = path.converged[rows], path.minimum_norm[rows]
        matched.append(
            Matched(penalty, path.lams[rows], explained[rows], path.std_coefs[rows], *flags)
        )
    return matched


def _explained(study: Study, path: Path) -> Floats:
    """The share of the empty model's deviance; for a number, R²."""
    design, deviance = study.design, study.family.deviance
    etas = path.linear_predictor(design.X, design.offset).T
    left = np.array([deviance(design.y, eta, design.weights) for eta in etas])
    return np.asarray(
        np.maximum(1 - left / deviance(design.y, empty_model(study), design.weights), 0)
    )
