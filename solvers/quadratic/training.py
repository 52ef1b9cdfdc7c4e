"""One set of training rows, and the choice of algorithm for it."""

from collections.abc import Callable
from functools import partial

import numpy as np

from shrinklab.solvers.arrays import Floats, Indices
from shrinklab.solvers.conversions import split_penalty
from shrinklab.solvers.data import Data
from shrinklab.solvers.grid import NullModel, with_gaps_bridged
from shrinklab.solvers.jobs import Meter
from shrinklab.solvers.newton.path import sparse_least_squares
from shrinklab.solvers.quadratic.active_set import solve_active_set
from shrinklab.solvers.quadratic.least_squares import solve_least_squares
from shrinklab.solvers.quadratic.moments import Gram, moments_of, rough_centre, training_gram
from shrinklab.solvers.quadratic.ridge import (
    ridge_from_gram,
    ridge_from_row_space,
    ridge_from_rows,
    wide_ridge_errors,
)
from shrinklab.solvers.quadratic.rows import Unpenalised, solve_on_rows
from shrinklab.solvers.quadratic.screen import Screen
from shrinklab.solvers.quadratic.working_set import least_squares_stretch, solve_working_set
from shrinklab.solvers.results import Solution, join
from shrinklab.solvers.scaling import Sample


def wants_gram(data: Data, l1_ratio: float, points: int) -> bool:
    stored = data.X.size if data.is_sparse else None
    size = len(data.rows), len(data.factors)
    return data.family.is_quadratic and gram_pays(*size, stored, l1_ratio, points)


def gram_pays(n: int, p: int, stored: int | None, l1_ratio: float, points: int) -> bool:
    """Whether all of XᵀX is worth its cost. `stored` counts the cells of a sparse X."""
    if stored is not None:  # a factorisation against passes over the stored cells
        return p <= 1500 and p**3 <= 400 * points * stored
    if l1_ratio == 0:
        return p <= max(n, 128)
    return p <= 200 if points == 1 else p <= max(800, min(4 * n, 2000), 1.5 * n)


class QuadraticTraining:
    """A sample, with its Gram matrix if that is worth having."""

    def __init__(self, sample: Sample, gram: Gram | None) -> None:
        self.sample, self.gram = sample, gram
        self._screen: Screen | None = None

    @property
    def screen(self) -> Screen:
        self._screen = self._screen or Screen(self.sample)
        return self._screen

    def null_model(self) -> NullModel:
        return NullModel(self.null_correlations(), self.sample.y_norm, curvature=1.0)

    def null_correlations(self) -> Floats:
        """The size of each feature's correlation with what the unpenalised ones leave of y."""
        sample = self.sample
        free = np.flatnonzero(sample.data.factors == 0)
        if self.gram is not None and not len(free):
            return np.abs(self.gram.xy)
        residual = sample.target
        if len(free):
            residual = Unpenalised(sample.columns(free)).removed_from(residual)
        if sample.data.is_sparse:
            return np.abs(sample.problem().columns.products(residual)) / len(residual)
        return self.screen.largest_correlations(residual)

    def solve(self, lams: Floats, l1_ratio: float, meter: Meter) -> Solution:
        """The answer at each of the descending `lams`."""
        sample, count = self.sample, len(lams)
        if sample.y_norm == 0 or not sample.x_norms.any():
            errors = np.full(count, sample.y_norm**2)
            nothing = np.empty(0, np.intp)
            return Solution(nothing, np.empty((count, 0)), np.ones(count, np.bool_), errors)
        positive = lams[lams > 0]
        parts = [self._penalised(positive, l1_ratio, meter)] if len(positive) else []
        if len(positive) < count:
            repeats = np.zeros(count - len(positive), np.intp)
            parts.append(solve_least_squares(sample, self.gram).take(repeats))
        return join(parts)

    def errors_without_fitting(
        self, validation: Indices, lams: Floats, l1_ratio: float, meter: Meter
    ) -> tuple[Floats, Floats] | None:
        """Certified training and validation errors, where they can be had without coefficients."""
        sample = self.sample
        if (
            self.gram is not None
            or l1_ratio > 0
            or lams[-1] == 0
            or (sample.data.factors != 1).any()
        ):
            return None
        l2 = split_penalty(1.0, 0.0, sample.scaling.y_scale)[1]
        return wide_ridge_errors(sample, validation, l2 * lams, meter)

    def _penalised(self, lams: Floats, l1_ratio: float, meter: Meter) -> Solution:
        sample, factors = self.sample, self.sample.data.factors
        l1, l2 = split_penalty(1.0, l1_ratio, sample.scaling.y_scale)
        by_iteration = sample.data.is_sparse and self.gram is None
        if l1_ratio == 0 and not by_iteration:
            meter.expect(len(lams))
            return self._ridge(l2 * lams, meter)
        ratios = self.null_correlations() / np.where(factors, factors, np.inf)
        lams, asked = with_gaps_bridged(lams, ratios.max() / max(l1_ratio, 1e-3))
        l1s, l2s = l1 * lams, l2 * lams
        meter.expect(len(lams))
        if self.gram is not None:
            solution = solve_active_set(self.gram, factors, l1s, l2s, meter)
        elif by_iteration:
            solution = sparse_least_squares(sample, l1s, l2s, meter)
        else:
            solver = partial(least_squares_stretch, sample, meter)
            solution = solve_working_set(
                sample, self.screen, solver, ratios, l1s, l2s, asked, meter
            )
        return solution if len(asked) == len(lams) else solution.take(asked)

    def _ridge(self, l2s: Floats, meter: Meter) -> Solution:
        sample = self.sample
        if self.gram is not None:
            return ridge_from_gram(self.gram, sample.data.factors, l2s, meter)
        X, features = sample.columns(), np.arange(len(sample.x_norms))

        def solve_by(method: Callable[..., Floats], l2s: Floats) -> Solution:
            solver = partial(method, l2s=l2s, meter=meter)
            return solve_on_rows(sample, features, X, np.zeros(len(l2s)), l2s, solver)

        quick = solve_by(ridge_from_rows, l2s)
        if quick.converged.all():
            return quick
        first_miss = int(quick.converged.argmin())  # the smaller λ₂, the harder
        return join(
            [quick.take(np.arange(first_miss)), solve_by(ridge_from_row_space, l2s[first_miss:])]
        )


def training_with_gram(data: Data, rows: Indices, meter: Meter) -> QuadraticTraining:
    moments = moments_of(data, rows, rough_centre(data), meter)
    sample, gram, _ = training_gram(data, rows, moments, moments, meter)
    return QuadraticTraining(sample, gram)
