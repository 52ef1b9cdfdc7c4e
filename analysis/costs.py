"""What an analysis will cost, known before its matrix is made."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from shrinklab.analysis.admission import Cost
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.validation.folds import MOST_FOLDS, Scheme
from shrinklab.datasets import Column, Role, Table
from shrinklab.datasets.roles import default_role
from shrinklab.solvers.jobs import thread_count

POINTS = 100


@dataclass(frozen=True)
class Size:
    rows: int
    features: int
    folds: int = 10
    repeats: int = 1
    l1_ratio: float = 1.0
    family: str = "gaussian"

    @classmethod
    def of(cls, table: Table, spec: Spec) -> Self:
        """At most this large. `spec` is completed."""
        plan = spec.fold_plan
        folds = table.n_rows if plan.scheme is Scheme.LEAVE_ONE_OUT else plan.count
        if plan.scheme is Scheme.COLUMN and plan.column is not None:
            folds = min(_levels(table.column(plan.column)), MOST_FOLDS)
        features = sum(_width(column, spec) for column in table.columns.values())
        return cls(table.n_rows, max(features, 1), folds, len(plan.rounds()), spec.l1_ratio)

    @property
    def matrix(self) -> int:
        return 8 * self.rows * self.features

    @property
    def working_memory(self) -> int:
        """For work that has no estimate of its own: one fit, or a scaled copy of the matrix."""
        return 2 * self.matrix


def _levels(column: Column) -> int:
    return len(column.levels or np.unique(column.present)) + bool(column.missing)


def _width(column: Column, spec: Spec) -> int:
    unused = Role.IGNORED if column.name in spec.reserved else default_role(column)
    role = spec.roles.get(column.name, unused)
    if column.name == spec.target or role in (Role.IGNORED, Role.WEIGHT):
        return 0
    if column.numeric and role is not Role.CATEGORY:
        return 1
    return levels if (levels := _levels(column)) > 2 else 1


def study(size: Size) -> Cost:
    """The matrix, which is of no use unless it can be cross-validated too."""
    first = validation(size)
    return Cost(size.matrix + first.memory, first.seconds)


def validation(size: Size) -> Cost:
    n, p = size.rows, size.features
    seconds = size.repeats * (size.folds + 1) * (n * p * POINTS + min(n, p) ** 3) * 1e-10
    return Cost(thread_count(None) * size.matrix, seconds)


def mix_map(size: Size, mixes: tuple[float, ...]) -> Cost:
    return _in_turn(*(validation(replace(size, l1_ratio=mix)) for mix in mixes))


def comparison(size: Size, mix: float) -> Cost:
    return mix_map(size, (0.0, mix, 1.0))


def nested_score(size: Size) -> Cost:
    inner = validation(size)
    return Cost(size.matrix + inner.memory, min(size.folds, 10) * inner.seconds)


def stability(size: Size, halves: int, mix: float) -> Cost:
    return mix_map(replace(size, rows=size.rows // 2, folds=halves, repeats=1), (mix, 1.0))


def report(size: Size, mix: float) -> Cost:
    return _in_turn(comparison(size, mix), nested_score(size))


def export(size: Size) -> int:
    """The bytes that it takes to write the rows as text."""
    return 12 * size.matrix


def _in_turn(*costs: Cost) -> Cost:
    return Cost(max(cost.memory for cost in costs), sum(cost.seconds for cost in costs))
