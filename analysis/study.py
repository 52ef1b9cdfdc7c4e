"""One table under one Spec, and the fits that follow from them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from shrinklab.analysis import progress
from shrinklab.analysis.cache import cached
from shrinklab.analysis.lazy import lazy
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.spec import LamChoice, Spec
from shrinklab.analysis.validation.folds import validate
from shrinklab.datasets import Design, Floats, Table, build_design
from shrinklab.solvers import CrossValidation, Fit, Path, Problem, fit, split_penalty, standardized

# Links carry λ to six digits; one that close to a grid point means that point.
SAME_LAM = 1e-5


class Study:
    """Results are computed on first use and kept. `design` holds the training rows only."""

    def __init__(self, table: Table, spec: Spec) -> None:
        self.table = table
        self.spec = spec = spec.completed(table).along_path()
        assert spec.target is not None
        held = spec.hold_out.rows(table, spec.target, spec.fold_plan)
        self.design: Design = build_design(table, spec.target, spec.roles, held, spec.reserved)
        self._off_grid: Fit | None = None

    @property
    def fingerprint(self) -> tuple[str, Spec]:
        """Studies with the same fingerprint give the same results."""
        return self.table.fingerprint, self.spec

    @property
    def truth(self) -> Floats | None:
        """The features' true coefficients, if the target was simulated from just these columns."""
        known = self.table.truth
        if not known or self.design.target in known:
            return None
        names = self.design.names
        return np.array([known[name] for name in names]) if set(names) <= set(known) else None

    @property
    def nbytes(self) -> int:
        """Roughly what the study holds once everything is computed: two matrices, two paths."""
        return 2 * self.design.X.nbytes + 4 * 100 * 8 * len(self.design.names)

    @property
    def penalty(self) -> Penalty:
        return self.spec.penalty

    @property
    def options(self) -> dict[str, Any]:
        """The keyword arguments that every solver call on all of the design's rows takes."""
        return {
            "standardize": self.spec.standardize,
            "intercept": self.spec.intercept,
            "weights": self.design.weights,
            "penalty_factors": self.design.penalty_factors,
        }

    @lazy
    def problem(self) -> Problem:
        """The data as the solver sees them: filled in, centred and scaled."""
        return standardized(self.design.X, self.design.y, **self.options)

    @lazy
    def cv(self) -> CrossValidation:
        return self.cross_validate_at(None)

    @property
    def path(self) -> Path:
        return self.cv.path

    def cross_validate_at(self, lams: list[float] | None) -> CrossValidation:
        plan, l1_ratio = self.spec.fold_plan, self.spec.l1_ratio
        report = progress.task("Cross-validating")
        return validate(plan, self.table, self.design, l1_ratio, lams, report, **self.options)

    def resolve(self, choice: LamChoice) -> float:
        """The λ that a choice stands for."""
        if choice == "min":
            return float(self.cv.lam_min)
        if choice == "1se":
            return float(self.cv.lam_1se)
        index = self.grid_index(choice)
        return choice if index is None else float(self.path.lams[index])

    def grid_index(self, lam: float) -> int | None:
        """Where `lam` stands on the path, if it does."""
        matches = np.flatnonzero(np.isclose(self.path.lams, lam, rtol=SAME_LAM, atol=0))
        return int(matches[0]) if matches.size else None

    def fit_at(self, lam: float) -> Fit:
        """The fit on all training rows; a λ on the path is never fitted again."""
        index = self.grid_index(lam)
        if index is not None:
            return self.path.at(index)
        latest = self._off_grid
        if latest is None or latest.lam != lam:
            latest = fit(self.design.X, self.design.y, lam, self.spec.l1_ratio, **self.options)
            self._off_grid = latest
        return latest

    def penalties(self, lam: float) -> tuple[float, float]:
        """(λ₁, λ₂) for `problem`."""
        return split_penalty(lam, self.spec.l1_ratio, self.problem.scaling.y_scale)


@dataclass(frozen=True)
class Analysis:
    """A table and a Spec: a study, and one λ on it. Nothing is fitted until it is asked for."""

    table: Table
    spec: Spec

    @property
    def fingerprint(self) -> tuple[str, Spec]:
        return self.table.fingerprint, self.spec

    @lazy
    def study(self) -> Study:
        return cached(Study, self.table, self.spec.along_path())

    @property
    def lam(self) -> float:
        return self.study.resolve(self.spec.lam)

    @property
    def extra_lam(self) -> float | None:
        """λ if it lies between the points of the grid, as a typed or linked one may."""
        return self.lam if self.study.grid_index(self.lam) is None else None
