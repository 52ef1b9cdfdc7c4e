"""One set of training rows under a likelihood, and its path."""

import math
from functools import cached_property

import numpy as np

from shrinklab.solvers.arrays import Floats, Indices
from shrinklab.solvers.data import Data
from shrinklab.solvers.grid import NullModel, with_stepping_stones
from shrinklab.solvers.inputs import NoFiniteAnswer
from shrinklab.solvers.jobs import Meter
from shrinklab.solvers.newton.subproblem import Subproblem, maximum_likelihood, proximal_newton
from shrinklab.solvers.results import Solution, join
from shrinklab.solvers.scaling import sample_of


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
        self._X = np.ones((len(rows), len(self._factors)))
        self._X[:, 1:] = self.sample.transform(rows, np.ones(len(rows)))
        self._free = np.flatnonzero((self._factors == 0) & (self._x_norms > 0))

    def _subproblem(self, columns: Indices) -> Subproblem:
        X, factors = self._X.take(columns, axis=1), self._factors[columns]
        norms = self._x_norms[columns]
        return Subproblem(self._loss, X, self._offset, factors, norms, self._y_norm)

    def _guess(self) -> Floats:
        coef = np.zeros(len(self._factors))
        coef[0] = self._x_norms[0] * self._loss.intercept_guess(self._offset)
        return coef

    @cached_property
    def _null_coef(self) -> Floats:
        """The fit of the intercept and the unpenalised features."""
        coef, free = self._guess(), self._free
        if len(free) and self._loss.has_minimum:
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
        return NullModel(
            correlations=np.abs(residual @ self._X)[1:],
            residual_norm=math.sqrt(np.sum(residual**2 / weights)),
            curvature=float(self._loss.curvatures(problem.eta(coef)).sum()),
        )

    def solve(self, lams: Floats, l1_ratio: float, meter: Meter) -> Solution:
        """The answer at each of the descending `lams`."""
        if not self._loss.has_minimum or not self.sample.x_norms.any():
            only = self._solution(np.zeros(1, np.intp), self._null_coef[:1], True)
            return only.take(np.zeros(len(lams), np.intp))
        positive = lams[lams > 0]
        parts = [self._penalised(positive, l1_ratio, meter)] if len(positive) else []
        if len(positive) < len(lams):
            repeats = np.zeros(len(lams) - len(positive), np.intp)
            parts.append(self._unpenalised(meter).take(repeats))
        return join(parts)

    def _solution(
        self, columns: Indices, coef: Floats, converged: bool, minimum_norm: bool = False
    ) -> Solution:
        slopes = columns > 0
        return Solution(
            columns[slopes] - 1,
            coef[None, slopes],
            np.array([converged]),
            np.array([np.nan]),
            minimum_norm,
            np.array([coef[~slopes].sum()]),
        )

    def _unpenalised(self, meter: Meter) -> Solution:
        columns = np.flatnonzero(self._x_norms)
        answer = maximum_likelihood(self._subproblem(columns), self._guess()[columns], meter)
        self._require(answer.finite, "at λ = 0: the features", "Use a λ above 0.")
        converged = answer.converged and answer.finite
        return self._solution(columns, answer.coef, converged, not answer.unique)

    def _penalised(self, lams: Floats, l1_ratio: float, meter: Meter) -> Solution:
        factors = np.where(self._factors > 0, self._factors, np.inf)
        strengths = np.append(0.0, self.null_model().correlations) / factors
        lams, asked = with_stepping_stones(lams, strengths.max() / max(l1_ratio, 1e-3))
        meter.expect(len(lams))
        coef, parts = self._null_coef.copy(), []
        for lam in lams:
            l1, l2 = lam * l1_ratio, lam * (1 - l1_ratio)
            columns = np.union1d(self._free, np.flatnonzero(coef))
            while True:
                columns = np.union1d(columns, np.flatnonzero(strengths > 0.9 * l1))
                problem = self._subproblem(columns)
                coef[columns], converged = proximal_newton(problem, coef[columns], l1, l2, meter)
                strengths = np.abs(problem.residual(coef[columns]) @ self._X) / factors
                if not (np.delete(strengths, columns) > l1).any():
                    break
            parts.append(self._solution(columns, coef[columns], converged))
            meter.advance(1)
        return join(parts).take(asked)
