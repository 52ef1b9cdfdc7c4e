"""One set of training rows under a likelihood, and its path."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from shrinklab.solvers.arrays import Flags, Floats, Indices
from shrinklab.solvers.grid import NullModel, with_gaps_bridged
from shrinklab.solvers.inputs import NoFiniteAnswer
from shrinklab.solvers.jobs import Meter
from shrinklab.solvers.lanes import LANES
from shrinklab.solvers.newton.path import Follower, wide_ridge_path
from shrinklab.solvers.newton.subproblem import Subproblem, working_matrix
from shrinklab.solvers.newton.unpenalised import maximum_likelihood
from shrinklab.solvers.quadratic.screen import Screen
from shrinklab.solvers.quadratic.working_set import Stretch, solve_working_set
from shrinklab.solvers.results import Solution, join
from shrinklab.solvers.scaling import Sample

_MOST_COLUMNS = 640  # that are ever solved on without working sets
_SCORED_CELLS = 2**21  # linear predictors are handed over about this many at a time


class LikelihoodTraining:
    """A sample with its loss. The column after the last feature stands for the intercept.

    With `strict`, a fit that has no finite answer is refused. A fold is not strict: it predicts
    with coefficients far along the way to infinity.
    """

    def __init__(self, sample: Sample, strict: bool) -> None:
        data, family = sample.data, sample.data.family
        rows = sample.rows[family.order(data.outcome[sample.rows])]
        self.sample, self._strict, self._p = replace(sample, rows=rows), strict, len(data.factors)
        self._loss = family.loss(data.outcome[rows], data.weights[rows])
        self._offset = np.zeros(len(rows)) if data.offset is None else data.offset[rows]
        self._y_norm = math.sqrt(self._loss.weights @ data.y[rows] ** 2) or 1.0
        self._factors = np.concatenate((data.factors, [0.0]))
        self._x_norms = np.concatenate((self.sample.x_norms, [1.0]))
        self._intercept = np.arange(self._p, self._p + (data.intercept and family.has_intercept))
        self._columns = self._with_intercept(np.flatnonzero(self.sample.x_norms))
        self._free = self._columns[self._factors[self._columns] == 0]

    @property
    def _needs_working_sets(self) -> bool:
        """Whether a Hessian on all columns would cost more than choosing among them."""
        n, p = len(self.sample.rows), len(self._columns)
        return not self.sample.data.is_sparse and p > max(256, min(2 * n, _MOST_COLUMNS))

    def _with_intercept(self, features: Indices) -> Indices:
        return np.concatenate((features, self._intercept))

    def _subproblem(self, wanted: Indices) -> Subproblem:
        sample, features = self.sample, wanted[wanted < self._p]
        offset = None if sample.data.offset is None else self._offset
        X = working_matrix(sample, sample.rows, features, len(features) < len(wanted))
        factors, norms = self._factors[wanted], self._x_norms[wanted]
        return Subproblem(self._loss, *X, offset, factors, norms, self._y_norm)

    def linear_predictors(self, solution: Solution, rows: Indices) -> Iterator[Floats]:
        """On any rows, a column for each of a few λ at a time; last, the offset alone."""
        assert solution.intercepts is not None
        sample, offset = self.sample, self.sample.data.offset
        coefs = np.vstack((solution.coefs, np.zeros(len(solution.features))))
        intercepts = np.append(solution.intercepts, 0.0)
        columns = sample.working(rows, np.ones(len(rows)), solution.features)
        step = LANES * max(1, _SCORED_CELLS // (LANES * len(rows)))
        for start in range(0, len(coefs), step):
            etas = columns.fitted(coefs[start : start + step]).T
            etas += intercepts[start : start + step]
            if offset is not None:
                etas += offset[rows, None]
            yield etas

    @cached_property
    def _everything(self) -> Subproblem:
        return self._subproblem(self._columns)

    @cached_property
    def _screen(self) -> Screen:
        return Screen(self.sample)

    def _as_working(self, residuals: Floats) -> Floats:
        """Residuals whose mean products with the sample's weighted columns are the gradient."""
        return (residuals.T * (len(self.sample.rows) / self.sample.root_weights)).T

    def _guess(self) -> Floats:
        coef = np.zeros(len(self._factors))
        coef[self._intercept] = self._loss.intercept_guess(self._offset)
        return coef

    @cached_property
    def _null_coef(self) -> Floats:
        """The fit of the intercept and the unpenalised features."""
        coef, free = self._guess(), self._free
        # With an intercept alone and no offset, the guess is the answer.
        exact = len(free) == len(self._intercept) and self.sample.data.offset is None
        if len(free) and self._loss.has_minimum and not exact:
            answer = maximum_likelihood(self._subproblem(free), coef[free], Meter())
            self._require(answer.finite, "at any λ: the unpenalised features", "Penalise them.")
            coef[free] = answer.coef
        return coef

    def _require(self, finite: bool, cause: str, remedy: str) -> None:
        if self._strict and not finite:
            how = self.sample.data.family.unbounded_when
            raise NoFiniteAnswer(f"No finite answer exists {cause} {how}. {remedy}")

    def null_model(self) -> NullModel:
        free, weights = self._free, self._loss.weights
        eta = self._offset + self._null_coef[-1]
        if len(free) > len(self._intercept):
            eta = self._subproblem(free).eta(self._null_coef[free])
        residual = self._loss.residuals(eta.copy())
        if self._needs_working_sets:
            correlations = self._screen.largest_correlations(self._as_working(residual))
        else:
            correlations = np.zeros(len(self._factors))
            correlations[self._columns] = np.abs(self._everything.columns.products(residual))
            correlations = correlations[:-1]
        return NullModel(
            correlations=correlations,
            residual_norm=math.sqrt(np.sum(residual**2 / weights)),
            curvature=float(self._loss.curvatures(eta).sum()),
        )

    def solve(self, lams: Floats, l1_ratio: float, meter: Meter) -> Solution:
        """The answer at each of the descending `lams`."""
        if not self._loss.has_minimum or not self.sample.x_norms.any():
            only = self._solution(np.array([self._p]), self._null_coef[None, -1:], np.array([True]))
            return only.take(np.zeros(len(lams), np.intp))
        positive = lams[lams > 0]
        parts = [self._penalised(positive, l1_ratio, meter)] if len(positive) else []
        if len(positive) < len(lams):
            repeats = np.zeros(len(lams) - len(positive), np.intp)
            parts.append(self._unpenalised(meter).take(repeats))
        return join(parts)

    def _unpenalised(self, meter: Meter) -> Solution:
        answer = maximum_likelihood(self._everything, self._guess()[self._columns], meter)
        self._require(answer.finite, "at λ = 0: the features", "Use a λ above 0.")
        converged = np.array([answer.converged and answer.finite])
        solution = self._solution(self._columns, answer.coef[None], converged)
        return replace(solution, minimum_norm=not answer.unique)

    def _penalised(self, lams: Floats, l1_ratio: float, meter: Meter) -> Solution:
        sample, factors = self.sample, self.sample.data.factors
        ratios = self.null_model().correlations / np.where(factors, factors, np.inf)
        lams, asked = with_gaps_bridged(lams, ratios.max() / max(l1_ratio, 1e-3))
        l1s, l2s = l1_ratio * lams, (1 - l1_ratio) * lams
        meter.expect(len(lams))
        follower, columns = Follower(self._null_coef, meter), self._columns
        is_wide = len(columns) > len(sample.rows) + len(self._free) and not sample.data.is_sparse
        if l1_ratio == 0 and is_wide:
            answer = wide_ridge_path(self._everything, self._null_coef[columns], l2s, meter)
            path = self._solution(columns, *answer)
        elif l1_ratio == 0 or not self._needs_working_sets:
            path = self._solution(columns, *follower.follow(self._everything, columns, l1s, l2s))
        else:
            solver = partial(self._stretch, follower)
            path = solve_working_set(sample, self._screen, solver, ratios, l1s, l2s, asked, meter)
        return path if len(asked) == len(lams) else path.take(asked)

    def _stretch(
        self,
        follower: Follower,
        features: Indices,
        _coef: Floats,
        _residual: Floats,
        l1s: Floats,
        l2s: Floats,
    ) -> Stretch:
        """A `StretchSolver`. The follower finds its own start, from the answers before."""
        columns = self._with_intercept(features)
        problem = self._subproblem(columns)
        coefs, converged = follower.follow(problem, columns, l1s, l2s)
        residuals = problem.residuals(coefs)
        return Stretch(
            solution=self._solution(columns, coefs, converged),
            residuals=self._as_working(residuals),
            magnitudes=self._y_norm * (1 + np.abs(coefs) @ problem.x_norms),
        )

    def _solution(self, columns: Indices, coefs: Floats, converged: Flags) -> Solution:
        """With the intercept set apart. Training errors are left to the metric."""
        slopes, errors = np.count_nonzero(columns < self._p), np.full(len(coefs), np.nan)
        intercepts = coefs[:, slopes:].sum(axis=1)
        return Solution(columns[:slopes], coefs[:, :slopes], converged, errors, False, intercepts)
