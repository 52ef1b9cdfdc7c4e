"""A λ between the points of the grid joins them, at the cost of that one λ."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any, TypeVar

import numpy as np

from shrinklab.analysis import progress
from shrinklab.analysis.study import SAME_LAM, Study
from shrinklab.solvers import CrossValidation, Path, fit_path

Result = TypeVar("Result", Path, CrossValidation)


def fit_along(study: Study, lams: Sequence[float]) -> Path:
    design, report = study.design, progress.task("Fitting")
    ratio = study.spec.l1_ratio
    return fit_path(design.X, design.y, ratio, lams=lams, progress=report, **study.options)


def path_through(study: Study, *lams: float | None) -> Path:
    """The study's path with these λ added. One that is all but there already is not."""
    new: list[float] = []
    for lam in lams:
        known = np.r_[study.path.lams, new]
        if lam is not None and not np.isclose(known, lam, rtol=SAME_LAM, atol=0).any():
            new.append(lam)
    return _merged(study.path, fit_along(study, new)) if new else study.path


def cv_through(study: Study, lam: float | None) -> CrossValidation:
    if lam is None:
        return study.cv
    extra = study.cross_validate_at([lam])
    return replace(_merged(study.cv, extra), path=_merged(study.path, extra.path))


def _merged(whole: Result, extra: Result) -> Result:
    places = np.searchsorted(-whole.lams, -extra.lams)
    arrays: dict[str, Any] = {}
    for name in (field.name for field in fields(whole)):
        if isinstance(values := getattr(whole, name), np.ndarray):
            axis = 1 if name == "fold_errors" else 0
            arrays[name] = np.insert(values, places, getattr(extra, name), axis)
    return replace(whole, **arrays)
