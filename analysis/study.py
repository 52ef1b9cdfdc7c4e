"""One table under one Spec, and the fits that follow from them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.analysis import costs, progress
from shrinklab.analysis.admission import admitted
from shrinklab.analysis.cache import cached
from shrinklab.analysis.lazy import lazy
from shrinklab.analysis.metrics import Criterion
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.spec import LamChoice, Spec
from shrinklab.analysis.terms import TERMS
from shrinklab.analysis.validation.copies import flattering_copies
from shrinklab.analysis.validation.folds import (
    FoldPlan,
    Scheme,
    averaged,
    count_folds,
    make_folds,
    validate,
)
from shrinklab.datasets import Design, Flags, Floats, Indices, Role, Table, build_design
from shrinklab.datasets.design import assign_roles
from shrinklab.datasets.outcome import Outcome, response
from shrinklab.datasets.outcome_defaults import OwnTable
from shrinklab.solvers import (
    FAMILIES,
    CrossValidation,
    Fit,
    Path,
    Problem,
    cross_validate,
    degrees_of_freedom,
    fit,
    path_freedom,
    split_penalty,
    standardized,
    working_problem,
)

# Links carry λ to six digits; one that close to a grid point means that point.
SAME_LAM = 1e-5


class Study:
    """Results are computed on first use and kept. `design` holds the training rows only."""

    def __init__(self, table: Table, spec: Spec) -> None:
        self.table = table = table.without_rows(spec.read.leave_out)
        self.spec = spec = spec.completed(table).along_path()
        # A doubt about the target may be why no outcome suits it.
        table.require_answers([str(spec.target)])
        self.outcome = outcome = spec.outcome(table)
        self.family, self.terms = FAMILIES[outcome.kind], TERMS[outcome.kind]
        roles, _ = assign_roles(table, outcome, spec.roles, spec.reserved)
        used = (name for name, role in roles.items() if role is not Role.IGNORED)
        table.require_answers([*used, *outcome.columns, *spec.reserved])
        copies = self._copies(roles)
        self.plan = (
            spec.fold_plan if copies is None else replace(spec.fold_plan, copies_together=True)
        )
        self.size = costs.Size.of(table, spec)
        with admitted("This model", costs.study(self.size)):
            held = spec.hold_out.rows(table, outcome, self.plan, copies)
            self.design: Design = build_design(
                table, outcome, spec.roles, held, spec.reserved, spec.logs, spec.powers
            )
        self.criterion = Criterion(
            self.family.metric(spec.metric),
            self.design.weights is not None,
            self.design.target_transform.log,
        )
        self._off_grid: Fit | None = None

    def _copies(self, roles: dict[str, Role]) -> Indices | None:
        """The copies of rows that are to stay together, if there are any."""
        if self.spec.fold_by is not Scheme.SHUFFLED or self.spec.fold_copies is False:
            return None
        rows = np.flatnonzero(response(self.table, self.outcome).known)
        predictors = [name for name, role in roles.items() if role.predicts]
        if not (len(rows) and predictors):
            return None
        whole = len(rows) == self.table.n_rows

        def values(names: Iterable[str]) -> list[Floats]:
            columns = (self.table.columns[name].values for name in names)
            return [column if whole else column[rows] for column in columns]

        first = flattering_copies(
            values([self.outcome.target, *self.outcome.columns]), values(predictors)
        )
        if first is None:
            return None
        copies = np.arange(self.table.n_rows)
        copies[rows] = rows[first]
        return copies

    @property
    def fingerprint(self) -> tuple[str, Spec]:
        """Studies with the same fingerprint give the same results."""
        return self.table.fingerprint, self.spec

    @property
    def truth(self) -> Floats | None:
        """The features' true coefficients, if the outcome was simulated from these columns."""
        table, known = self.table, self.table.truth
        own = table.outcome if isinstance(table, OwnTable) else Outcome("y")
        if not known or self.outcome != own or self.spec.logs or self.spec.powers:
            return None
        names = self.design.names
        return np.array([known[name] for name in names]) if set(names) <= set(known) else None

    @property
    def nbytes(self) -> int:
        """Roughly what the study holds once everything is computed: two matrices, two paths."""
        return 2 * self.size.matrix + 4 * 100 * 8 * len(self.design.names)

    @property
    def working_memory(self) -> int:
        """At this cost, `cached` admits any work on the study that has no estimate of its own."""
        return self.size.working_memory

    @property
    def penalty(self) -> Penalty:
        return self.spec.penalty

    @property
    def options(self) -> dict[str, Any]:
        """The keyword arguments that every solver call on all of the design's rows takes."""
        return self.options_for(self.design)

    def options_for(self, design: Design) -> dict[str, Any]:
        return {
            "family": self.family.name,
            "offset": design.offset,
            "standardize": self.spec.standardize,
            "intercept": self.spec.intercept,
            "weights": design.weights,
            "penalty_factors": design.penalty_factors,
        }

    @property
    def quadratic(self) -> bool:
        """Whether the loss is its own least-squares problem, the same at every λ."""
        return self.family.is_quadratic

    @lazy
    def problem(self) -> Problem:
        """The data as the solver sees them: filled in, centred and scaled.

        Unless the loss is `quadratic`, this is `problem_at` the best λ.
        """
        if not self.quadratic:
            return self.problem_at(self.cv.lam_min)
        options = {name: value for name, value in self._fit_options.items() if name != "offset"}
        return standardized(self.design.X, self.design.y, **options)

    def problem_at(self, lam: float) -> Problem:
        """The weighted least-squares problem at the fit, whose minimum is that fit."""
        if self.quadratic:
            return self.problem
        return self.problem_of(self.fit_at(lam))

    def problem_of(self, fitted: Fit) -> Problem:
        if self.quadratic:
            return self.problem
        return working_problem(self.design.X, self.design.y, fitted, **self._fit_options)

    @property
    def _fit_options(self) -> dict[str, Any]:
        """For functions that take a fit, which knows its family."""
        return {name: value for name, value in self.options.items() if name != "family"}

    @property
    def penalised(self) -> Flags:
        factors = self.design.penalty_factors
        return np.ones(len(self.design.names), np.bool_) if factors is None else factors > 0

    def freedom(self, path: Path) -> Floats:
        """The degrees of freedom at each λ, without the intercept."""
        if self.quadratic or path.l1_ratio == 1:
            return degrees_of_freedom(self.problem, path)
        return path_freedom(self.design.X, self.design.y, path, **self._fit_options)

    @lazy
    def folds_run(self) -> int:
        """Fewer than were asked for, where there are too few rows, groups, times or events."""
        return count_folds(make_folds(self.plan, self.table, self.design))

    @lazy
    def cv(self) -> CrossValidation:
        return self.cross_validate_at(None)

    @property
    def path(self) -> Path:
        return self.cv.path

    def cross_validate_at(self, lams: list[float] | None) -> CrossValidation:
        with admitted("Cross-validating", costs.validation(self.size)):
            return self.validate(progress.task("Cross-validating"), lams=lams)

    def validate(
        self,
        report: Callable[[float], None],
        *,
        lams: ArrayLike | None = None,
        l1_ratio: float | None = None,
        plan: FoldPlan | None = None,
        design: Design | None = None,
    ) -> CrossValidation:
        """The study's cross-validation, with any of its parts exchanged."""
        design, ratio = design or self.design, self.spec.l1_ratio if l1_ratio is None else l1_ratio
        options = self.options_for(design) | {"metric": self.criterion.metric.name}
        return validate(plan or self.plan, self.table, design, ratio, lams, report, **options)

    @lazy
    def null_cv(self) -> CrossValidation:
        """The model without predictors, on the same folds."""
        design, report = self.design, progress.task("Scoring the baseline")
        options: dict[str, Any] = self.null_options(design) | {"metric": self.criterion.metric.name}
        # Folds that keep copies together are made from all the columns.
        folds = [make_folds(plan, self.table, design) for plan in self.plan.rounds()]
        return averaged(
            [
                cross_validate(
                    design.X[:, :1], design.y, lams=[1.0], folds=each, progress=report, **options
                )
                for each in folds
            ]
        )

    def null_options(self, design: Design) -> dict[str, Any]:
        """With its one feature barred only the intercept is left, so no other code fits that."""
        return self.options_for(design) | {"intercept": True, "penalty_factors": [np.inf]}

    @property
    def seconds(self) -> float:
        """An estimate for one cross-validation, from the size alone, so the same on any machine."""
        return costs.validation(self.size, threads=2).seconds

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
        return split_penalty(lam, self.spec.l1_ratio, self.path.scaling.y_scale)


@dataclass(frozen=True)
class Analysis:
    """A table and a Spec: a study, and one λ on it. Nothing is fitted until it is asked for."""

    table: Table
    spec: Spec

    def __post_init__(self) -> None:
        object.__setattr__(self, "table", self.table.without_rows(self.spec.read.leave_out))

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
