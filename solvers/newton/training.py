"""One set of training rows under a likelihood, and its path."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from shrinklab.solvers.arrays import Flags, Floats, Indices
from shrinklab.solvers.columns import Columns
from shrinklab.solvers.data import Data
from shrinklab.solvers.grid import NullModel, with_gaps_bridged
from shrinklab.solvers.inputs import NoFiniteAnswer
from shrinklab.solvers.jobs import Meter
from shrinklab.solvers.newton.path import Follower, wide_ridge_path
from shrinklab.solvers.newton.subproblem import Subproblem, maximum_likelihood
from shrinklab.solvers.quadratic.screen import Screen
from shrinklab.solvers.quadratic.working_set import Stretch, solve_working_set
from shrinklab.solvers.results import Solution, join
from shrinklab.solvers.scaling import sample_of
from shrinklab.solvers.sparse.path import SparseProblem

_SCORED_CELLS = 2**21  # linear predictors are handed over about this many at a time


class LikelihoodTraining:
    """A sample with its loss. Column 0 stands for the intercept, and feature j is column j + 1.

    With `strict`, a fit that has no finite answer is refused. A fold is not strict: it predicts
    with coefficients far along the way to infinity.
    """

    def __init__(self, data: Data, rows: Indices, strict: bool) -> None:
        family = data.family
        rows = rows[family.order(data.outcome[rows])]
        self.sample, self._strict = sample_of(data, rows), strict
        self._loss = family.loss(data.outcome[rows], data.weights[rows])
        self._offset = np.zeros(len(rows)) if data.offset is None else data.offset[rows]
        self._y_norm = math.sqrt(self._loss.weights @ data.y[rows] ** 2) or 1.0
        self._factors = np.append(0.0, data.factors)
        self._x_norms = np.append(data.intercept and family.has_intercept, self.sample.x_norms)
        self._columns = np.flatnonzero(self._x_norms)
        self._free = np.flatnonzero((self._factors == 0) & (self._x_norms > 0))
        self._last_built = self._free[:0], Columns.empty(0, len(rows))

    @property
    def _needs_working_sets(self) -> bool:
        """Whether a Hessian on all columns would cost more than choosing among them."""
        n, p = len(self.sample.rows), len(self._columns)
        return p > (640 if 1_000 < n < 20_000 else 256)

    def _built(self, wanted: Indices) -> Columns:
        """These ascending columns on the training rows, copied from the last ones where it can."""
        last_wanted, last = self._last_built
        if np.array_equal(wanted, last_wanted):
            return last
        columns = Columns.empty(len(wanted), len(self.sample.rows))
        places = np.full(len(self._factors), -1)
        places[last_wanted] = np.arange(len(last_wanted))
        sources = places[wanted]
        columns.copy_from(last, sources)
        self._write(self.sample.rows, wanted, np.flatnonzero(sources < 0), columns)
        self._last_built = wanted, columns
        return columns

    def _write(self, rows: Indices, wanted: Indices, places: Indices, columns: Columns) -> None:
        columns.values[wanted == 0] = 1.0
        places = places[wanted[places] > 0]
        self.sample.write_columns(rows, wanted[places] - 1, places, columns.padded)

    def _subproblem(self, wanted: Indices) -> Subproblem:
        offset = None if self.sample.data.offset is None else self._offset
        factors, norms = self._factors[wanted], self._x_norms[wanted]
        return Subproblem(self._loss, self._built(wanted), offset, factors, norms, self._y_norm)

    def linear_predictors(
        self, solution: Solution, others: Indices
    ) -> Iterator[tuple[Floats, Floats]]:
        """On the training rows and on some others, a few λ at a time; last, the offset alone."""
        assert solution.intercepts is not None
        sample, offset = self.sample, self.sample.data.offset
        wanted = self._with_intercept(solution.features)
        coefs = np.zeros((len(solution.coefs) + 1, len(wanted)))
        coefs[:-1, wanted == 0], coefs[:-1, wanted > 0] = (
            solution.intercepts[:, None],
            solution.coefs,
        )
        maps = [self._linear_map(rows, wanted) for rows in (sample.rows, others)]
        step = max(4, _SCORED_CELLS // len(sample.rows))
        for start in range(0, len(coefs), step):
            etas = [each(coefs[start : start + step]) for each in maps]
            if offset is not None:
                etas[0] += self._offset
                etas[1] += offset[others]
            yield etas[0], etas[1]

    def _linear_map(self, rows: Indices, wanted: Indices) -> Callable[[Floats], Floats]:
        """From rows of coefficients for these columns to the linear predictors on `rows`."""
        if self.sample.data.is_sparse:
            slopes = wanted > 0
            sparse = self.sample.working(rows, np.ones(len(rows)), wanted[slopes] - 1)
            return lambda coefs: sparse.fitted(coefs[:, slopes]) + (coefs @ ~slopes)[:, None]
        if rows is self.sample.rows:
            columns = self._built(wanted)
        else:
            columns = Columns.empty(len(wanted), len(rows))
            self._write(rows, wanted, np.arange(len(wanted)), columns)
        return lambda coefs: columns.combined(coefs).values

    def _sparse(self) -> SparseProblem:
        return SparseProblem(self.sample, self._loss, self._offset, self._y_norm)

    def _with_intercept(self, features: Indices) -> Indices:
        return np.concatenate((self._free[self._free == 0], features + 1))

    @cached_property
    def _everything(self) -> Subproblem:
        return self._subproblem(self._columns)

    @cached_property
    def _screen(self) -> Screen:
        return Screen(self.sample)

    def _as_working(self, residuals: Floats) -> Floats:
        """Residuals whose mean products with the sample's weighted columns are the gradient."""
        return residuals * (len(self.sample.rows) / self.sample.root_weights)

    def _guess(self) -> Floats:
        coef = np.zeros(len(self._factors))
        coef[0] = self._x_norms[0] * self._loss.intercept_guess(self._offset)
        return coef

    @cached_property
    def _null_coef(self) -> Floats:
        """The fit of the intercept and the unpenalised features."""
        coef, free = self._guess(), self._free
        exact = not free.any() and self.sample.data.offset is None  # the guess is then the answer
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
        problem, coef = self._subproblem(self._free), self._null_coef[self._free]
        residual, weights = problem.residual(coef), self._loss.weights
        if (sample := self.sample).data.is_sparse:
            columns = sample.working(sample.rows, np.ones(len(residual)))
            correlations = np.abs(columns.products(residual))
        elif self._needs_working_sets:
            correlations = self._screen.largest_correlations(self._as_working(residual))
        else:
            correlations = np.zeros(len(self._factors))
            correlations[self._columns] = np.abs(residual @ self._everything.X)
            correlations = correlations[1:]
        return NullModel(
            correlations=correlations,
            residual_norm=math.sqrt(np.sum(residual**2 / weights)),
            curvature=float(self._loss.curvatures(problem.eta(coef)).sum()),
        )

    def solve(self, lams: Floats, l1_ratio: float, meter: Meter) -> Solution:
        """The answer at each of the descending `lams`."""
        if not self._loss.has_minimum or not self.sample.x_norms.any():
            only = _solution(np.zeros(1, np.intp), self._null_coef[None, :1], np.array([True]))
            return only.take(np.zeros(len(lams), np.intp))
        positive = lams[lams > 0]
        parts = [self._penalised(positive, l1_ratio, meter)] if len(positive) else []
        if len(positive) < len(lams):
            repeats = np.zeros(len(lams) - len(positive), np.intp)
            parts.append(self._unpenalised(meter).take(repeats))
        return join(parts)

    def _unpenalised(self, meter: Meter) -> Solution:
        if self.sample.data.is_sparse:
            answer = self._sparse().maximum_likelihood(self._guess(), meter)
            answer = replace(answer, coef=answer.coef[self._columns])
        else:
            answer = maximum_likelihood(self._everything, self._guess()[self._columns], meter)
        self._require(answer.finite, "at λ = 0: the features", "Use a λ above 0.")
        converged = np.array([answer.converged and answer.finite])
        solution = _solution(self._columns, answer.coef[None], converged)
        return replace(solution, minimum_norm=not answer.unique)

    def _penalised(self, lams: Floats, l1_ratio: float, meter: Meter) -> Solution:
        sample, factors = self.sample, self.sample.data.factors
        ratios = self.null_model().correlations / np.where(factors, factors, np.inf)
        lams, asked = with_gaps_bridged(lams, ratios.max() / max(l1_ratio, 1e-3))
        l1s, l2s = l1_ratio * lams, (1 - l1_ratio) * lams
        meter.expect(len(lams))
        start = self._null_coef[self._columns]
        if sample.data.is_sparse:
            coefs, _, converged = self._sparse().path(self._null_coef, l1s, l2s, meter)
            path = _solution(self._columns, coefs[:, self._columns], converged)
        elif l1_ratio == 0 and len(self._columns) > len(sample.rows) + len(self._free):
            path = _solution(self._columns, *wide_ridge_path(self._everything, start, l2s, meter))
        elif l1_ratio == 0 or not self._needs_working_sets:
            answer = Follower(self._null_coef, meter).follow(
                self._everything, self._columns, l1s, l2s
            )
            path = _solution(self._columns, *answer)
        else:
            solver = partial(self._stretch, Follower(self._null_coef, meter))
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
        residuals = problem.residuals(coefs).values
        return Stretch(
            solution=_solution(columns, coefs, converged),
            residuals=self._as_working(residuals),
            magnitudes=self._y_norm * (1 + np.abs(coefs) @ problem.x_norms),
            last_correlations=(residuals[-1] @ problem.X)[columns > 0],
        )


def _solution(columns: Indices, coefs: Floats, converged: Flags) -> Solution:
    """With the intercept set apart. Training errors are left to the metric."""
    slopes, errors = columns > 0, np.full(len(coefs), np.nan)
    intercepts = coefs[:, ~slopes].sum(axis=1)
    return Solution(columns[slopes] - 1, coefs[:, slopes], converged, errors, False, intercepts)
