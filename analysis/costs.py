"""What an analysis will cost, known before its matrix is made.

Memory is meant as an upper bound. Time depends on the data and the machine, and is meant to be
right within a factor of about three. `python -m benchmarks.costs` sets both beside measurements.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np

from shrinklab.analysis.admission import Cost
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.validation.folds import MOST_FOLDS, Scheme
from shrinklab.datasets import Column, Role, Table
from shrinklab.datasets.encoding import is_sparse
from shrinklab.datasets.roles import default_role
from shrinklab.solvers import FAMILIES
from shrinklab.solvers.grid import POINTS
from shrinklab.solvers.jobs import thread_count
from shrinklab.solvers.quadratic.training import gram_pays

T = TypeVar("T")

CELL_BYTES = 8
FEATURE_BYTES = 600  # Its name, and the record of what it is made from.
MOST_OUTER_FOLDS = 10


@dataclass(frozen=True)
class Size:
    rows: int
    features: int
    folds: int = 10
    repeats: int = 1
    l1_ratio: float = 1.0
    family: str = "gaussian"
    cells_a_row: int | None = None  # if X is sparse

    @classmethod
    def of(cls, table: Table, spec: Spec) -> Self:
        """At most this large. `spec` is completed."""
        plan = spec.fold_plan
        folds = table.n_rows if plan.scheme is Scheme.LEAVE_ONE_OUT else plan.count
        if plan.scheme is Scheme.COLUMN and plan.column is not None:
            folds = min(_levels(table.column(plan.column)), MOST_FOLDS)
        roles = dict.fromkeys(spec.reserved, Role.IGNORED) | _by_column(table, spec.roles)
        powers, outcome = _by_column(table, spec.powers), (spec.target, spec.time, spec.exposure)
        widths = [
            _width(column, roles.get(name) or default_role(column), powers.get(name, 1))
            for name, column in table.columns.items()
            if name not in outcome
        ]
        features, cells = np.sum([(0, 0), *widths], axis=0).tolist()
        return cls(
            table.n_rows,
            max(features, 1),
            folds,
            len(plan.rounds()),
            spec.l1_ratio,
            spec.family or cls.family,
            cells if is_sparse(features, cells) else None,
        )

    @property
    def is_sparse(self) -> bool:
        return self.cells_a_row is not None

    @property
    def matrix(self) -> int:
        """Its bytes as it is stored. A sparse cell has an index too."""
        return 2 * CELL_BYTES * self.rows * self.cells_a_row if self.cells_a_row else self.dense

    @property
    def dense(self) -> int:
        return CELL_BYTES * self.rows * self.features

    @property
    def working_memory(self) -> int:
        """For work that has no estimate of its own: one path, or a scaled copy of the matrix."""
        return self.matrix + max(self.matrix, _path(self).memory)


def _by_column(table: Table, settings: Mapping[str, T]) -> dict[str, T]:
    return {table.column(name).name: value for name, value in settings.items()}


def _levels(column: Column) -> int:
    return len(column.levels or np.unique(column.present)) + bool(column.missing)


def _width(column: Column, role: Role, power: int) -> tuple[int, int]:
    """The features that a column makes, and how many of them a row fills."""
    if not (role.predicts or role is Role.TARGET):  # A former target has its default role again.
        return 0, 0
    if column.numeric and not role.as_levels:
        return power, power
    return levels if (levels := _levels(column)) > 2 else 1, 1


def study(size: Size) -> Cost:
    """The matrix, which is of no use unless it can be cross-validated too."""
    first = validation(size)
    return Cost(size.matrix + FEATURE_BYTES * size.features + first.memory, first.seconds)


def validation(size: Size, threads: int | None = None) -> Cost:
    one, fits = _path(size), size.folds + 1
    n, p, threads = size.rows, size.features, min(thread_count(threads), fits)
    cells = n * (min(size.folds, MOST_FOLDS) + 10) + 3 * POINTS * p
    seconds = fits * one.seconds
    if _has_gram(size):  # The folds share one pass over the rows, and keep their parts of it.
        cells += 2 * p**2 + min(size.folds * p**2, max(2**24, n * p))
        filled = size.cells_a_row or p
        seconds += 3e-11 * n * filled**2 + 5e-9 * n * filled
    return Cost(CELL_BYTES * cells + threads * one.memory, size.repeats * seconds / threads)


def mix_map(size: Size, mixes: tuple[float, ...]) -> Cost:
    return _in_turn(*(validation(replace(size, l1_ratio=mix)) for mix in mixes))


def comparison(size: Size, mix: float) -> Cost:
    """The three penalties, and least squares, which may factorise the rows of every fold."""
    n, p, threads = size.rows, size.features, min(thread_count(None), size.folds + 1)
    copies = 0 if _has_gram(size) and n > 2 * p else 5
    seconds = size.repeats * (size.folds + 1) * copies * 1e-10 * n * p * min(n, p) / threads
    unpenalised = Cost(threads * copies * size.dense, seconds)
    return _in_turn(mix_map(size, (0.0, mix, 1.0)), unpenalised)


def nested_score(size: Size) -> Cost:
    inner = validation(size)
    return Cost(2 * size.matrix + inner.memory, min(size.folds, MOST_OUTER_FOLDS) * inner.seconds)


def stability(size: Size, halves: int, mix: float) -> Cost:
    """Each half-sample is a copy of its rows, fitted by the lasso and by the elastic net."""
    half, threads = replace(size, rows=size.rows // 2), thread_count(None)
    paths = _in_turn(_path(replace(half, l1_ratio=1.0)), _path(replace(half, l1_ratio=mix)))
    gram = 2 * 3e-11 * half.rows * (half.cells_a_row or half.features) ** 2 * _has_gram(half)
    picks = 2 * halves * 24 * min(size.features, 4 * size.rows)
    memory = picks + threads * (
        half.matrix + paths.memory + 4 * CELL_BYTES * POINTS * size.features
    )
    return Cost(memory, halves * (paths.seconds + gram) / threads)


def report(size: Size, mix: float) -> Cost:
    return _in_turn(comparison(size, mix), nested_score(size))


def export(size: Size) -> int:
    """The bytes that it takes to write the rows as text."""
    return 12 * size.matrix


def _in_turn(*costs: Cost) -> Cost:
    return Cost(max(cost.memory for cost in costs), sum(cost.seconds for cost in costs))


def _has_gram(size: Size) -> bool:
    stored = size.rows * size.cells_a_row if size.cells_a_row else None
    pays = gram_pays(size.rows, size.features, stored, size.l1_ratio, POINTS)
    return FAMILIES[size.family].is_quadratic and pays


def _path(size: Size) -> Cost:
    """One path on one thread. The coefficients of time are measured, in seconds an operation."""
    n, p, ratio = size.rows, size.features, size.l1_ratio
    rank = min(n, p)
    # Beside X, for a batch of λ. Risk sets tie the rows together, so they are not taken in blocks.
    by_row = 50 if FAMILIES[size.family].loss.has_diagonal_hessian else 200
    if _has_gram(size):
        cells = 4.5 * p**2 + 10 * n + min(n * p, 2**20)
        # The nearer p is to n, the more often features leave the fit and come back.
        seconds = (2 + 8 * rank / n) * 1e-10 * rank**2 * p + 2e-8 * POINTS * p
    elif size.cells_a_row:
        # Iterations multiply as the features come to outnumber the rows.
        stored, steps = n * size.cells_a_row, 1 if FAMILIES[size.family].is_quadratic else 2
        cells = 16 * stored + 2 * by_row * n + 8 * POINTS * p
        cells += 4 * min(rank, 3000) ** 2 * (steps > 1)
        seconds = steps * (2e-9 * stored * (200 + 6000 * rank / n) + 1e-8 * by_row * n + 5e-3)
    elif FAMILIES[size.family].is_quadratic:
        # The elastic net selects more features than there are rows; ridge works among the rows.
        working = min(p, n * (1.5 if ratio == 0 else 2 if ratio == 1 else 3))
        cells = 1.2 * n * p + working**2 + POINTS * p * (2 if ratio == 0 else 0.5)
        factorising = 5e-11 * p if ratio == 0 else 1.2e-9 * (n + p * (1 - ratio) ** 4)
        seconds = factorising * n**2 + 5e-10 * POINTS * n * p
    else:
        working = p if ratio == 0 else min(p, n * (2 if ratio == 1 else 4))
        cells = 4 * n * p + 4 * working**2 + 2 * POINTS * p + by_row * n
        solved = min(working, n * (1 if ratio == 0 else 2.5))  # ridge works among the rows
        seconds = POINTS * n * (4e-10 * solved + 1e-10 * p + 1e-8) + 4e-10 * solved**3
    return Cost(int(CELL_BYTES * cells), seconds + 1e-3)
