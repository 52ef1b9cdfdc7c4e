"""How rows are divided for cross-validation."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.analysis.validation.chronology import time_ranks
from shrinklab.datasets import Column, DataError, Design, Kind, Table
from shrinklab.datasets.repeats import first_copies
from shrinklab.datasets.wording import counted, quoted
from shrinklab.solvers import CrossValidation, assign_folds, cross_validate
from shrinklab.solvers.arrays import Indices

Pair = tuple[Indices, Indices]

MOST_FOLDS = 50
MOST_REPEATS = 10
MOST_LEFT_OUT_ROWS = 3000
# Each of the n fits costs about min(n, p)², and a link must not start hours of them.
MOST_LEFT_OUT_WORK = 3e8


class Scheme(StrEnum):
    """The values appear in links, so they never change."""

    SHUFFLED = "shuffled"
    GROUP = "group"
    TIME = "time"
    COLUMN = "column"
    LEAVE_ONE_OUT = "loo"

    @property
    def random(self) -> bool:
        return self in (Scheme.SHUFFLED, Scheme.GROUP)


@dataclass(frozen=True)
class FoldPlan:
    count: int = 10
    seed: int = 0
    scheme: Scheme = Scheme.SHUFFLED
    column: str | None = None  # of groups, folds or times; times default to the file's order
    repeats: int = 1
    copies_together: bool = False  # shuffle duplicate rows as one

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns that only label rows, and so must not be predictors. A time may be one."""
        labels = self.scheme in (Scheme.GROUP, Scheme.COLUMN)
        return (self.column,) if labels and self.column is not None else ()

    def describe(self, longest: int = 40) -> str:
        """What the folds are, in a few words. `longest` limits the column's name."""
        name = quoted(self.column, longest) if self.column else "the rows"
        repeated = f", {self.repeats} times" * (self.repeats > 1)
        return {
            Scheme.SHUFFLED: f"{self.count} shuffled{repeated}",
            Scheme.GROUP: f"{self.count} by {name}{repeated}",
            Scheme.TIME: f"{self.count} in order of {name}",
            Scheme.COLUMN: f"from {name}",
            Scheme.LEAVE_ONE_OUT: "leave one out",
        }[self.scheme]

    def rounds(self) -> list["FoldPlan"]:
        """One plan for each repeat, with consecutive seeds."""
        repeats = self.repeats if self.scheme.random else 1
        return [replace(self, seed=self.seed + turn, repeats=1) for turn in range(repeats)]


def column_choices(table: Table, target: str, scheme: Scheme) -> list[str]:
    """The columns that could drive a scheme, the likeliest kinds first."""

    def suits(column: Column) -> bool:
        if column.name == target or column.kind is Kind.CONSTANT:
            return False
        if scheme is Scheme.TIME:
            return column.numeric or column.kind is Kind.DATE
        most = MOST_FOLDS if scheme is Scheme.COLUMN else len(column.present) - 1
        return len(column.levels or np.unique(column.present)) <= most

    likely = [Kind.DATE] if scheme is Scheme.TIME else [Kind.IDENTIFIER, Kind.CATEGORY]
    suited = filter(suits, table.columns.values())
    return [column.name for column in sorted(suited, key=lambda column: column.kind not in likely)]


def make_folds(plan: FoldPlan, table: Table, design: Design) -> Indices | list[Pair]:
    """The `folds` argument of `cross_validate` for one round: an id a row, or pairs for times."""
    rows = np.arange(len(design.y))
    match plan.scheme:
        case Scheme.SHUFFLED if plan.copies_together:
            return _dealt(first_copies(design.X, design.y), plan)
        case Scheme.SHUFFLED:
            return assign_folds(len(rows), min(plan.count, len(rows)), plan.seed)
        case Scheme.GROUP:
            return _dealt(_labels(plan, table, design), plan)
        case Scheme.COLUMN:
            ids = _labels(plan, table, design)
            if ids.max() >= MOST_FOLDS:
                raise DataError(f"A fold column can name at most {MOST_FOLDS} folds.")
            return ids
        case Scheme.TIME if plan.column is None:
            return _forward(rows, plan.count)
        case Scheme.TIME:
            return _forward(time_ranks(_column(plan, table, design), design.rows), plan.count)
        case Scheme.LEAVE_ONE_OUT:
            if len(rows) > MOST_LEFT_OUT_ROWS:
                raise DataError(
                    f"Leave-one-out takes at most {MOST_LEFT_OUT_ROWS:,} rows, and these data have "
                    f"{len(rows):,}. With so many, ten shuffled folds give much the same answer."
                )
            if len(rows) * min(design.X.shape) ** 2 > MOST_LEFT_OUT_WORK:
                raise DataError(
                    f"Leave-one-out would take too long on {len(rows):,} rows and "
                    f"{len(design.names):,} features. Ten shuffled folds give much the same answer."
                )
            return rows


def validate(
    plan: FoldPlan,
    table: Table,
    design: Design,
    l1_ratio: float,
    lams: ArrayLike | None,
    report: Callable[[float], None],
    **options: Any,
) -> CrossValidation:
    """`cross_validate` under a plan. Repeats share the first round's grid, and are averaged.

    Repeats reuse the same rows, so they do not narrow the standard error: it is that of one round.
    """
    rounds = plan.rounds()
    results: list[CrossValidation] = []
    for one in rounds:
        result = cross_validate(
            design.X,
            design.y,
            l1_ratio,
            lams=results[0].lams if results else lams,
            folds=make_folds(one, table, design),
            progress=lambda share: report((len(results) + share) / len(rounds)),
            **options,
        )
        results.append(replace(result, path=results[0].path) if results else result)
    if len(results) == 1:
        return results[0]
    return replace(
        results[0],
        train_error=np.mean([result.train_error for result in results], axis=0),
        val_error=np.mean([result.val_error for result in results], axis=0),
        val_se=np.sqrt(np.mean([result.val_se**2 for result in results], axis=0)),
        fold_errors=np.vstack([result.fold_errors for result in results]),
        converged=np.all([result.converged for result in results], axis=0),
    )


def _column(plan: FoldPlan, table: Table, design: Design) -> Column:
    if plan.column is None:
        raise DataError("These folds need a column. Choose one on the Cross-validation page.")
    if plan.column == design.target:
        raise DataError(f"The target {quoted(plan.column)} cannot also set the folds.")
    column = table.column(plan.column)
    missing = int(np.isnan(column.values[design.rows]).sum())
    if missing and plan.scheme is not Scheme.GROUP:
        raise DataError(
            f"{quoted(column.name)} cannot set the folds: it is empty in {counted(missing, 'row')}."
        )
    return column


def _labels(plan: FoldPlan, table: Table, design: Design) -> Indices:
    """Rows without a group may all be of the same one, so they stay together."""
    column = _column(plan, table, design)
    labels = np.unique(column.values[design.rows], return_inverse=True)[1]
    if not labels.any():
        raise DataError(f"{quoted(column.name)} cannot set the folds: it has one value only.")
    return labels


def _dealt(groups: Indices, plan: FoldPlan) -> Indices:
    """Whole groups are shuffled, then cut into folds of about equally many rows."""
    _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    order = np.random.default_rng(plan.seed).permutation(len(sizes))
    folds = np.empty(len(sizes), np.intp)
    folds[order] = _runs(sizes[order], plan.count)
    return folds[group]


def _forward(ranks: Indices, count: int) -> list[Pair]:
    """`count` + 1 blocks in time. Each but the first is predicted from all earlier blocks."""
    if not ranks.any():
        raise DataError("Time-ordered folds need rows from at least two different times.")
    blocks = _runs(np.bincount(ranks), count + 1)[ranks]
    return [
        (np.flatnonzero(blocks < block), np.flatnonzero(blocks == block))
        for block in range(1, blocks.max() + 1)
    ]


def _runs(sizes: Indices, count: int) -> Indices:
    """Cut a sequence into `count` runs, none empty, each as near its fair share as it can be."""
    count = min(count, len(sizes))
    ends = np.cumsum(sizes)
    middles = ends - sizes / 2
    runs, start = np.full(len(sizes), count - 1), 0
    for run in range(count - 1):
        taken = ends[start] - sizes[start]
        fair = np.searchsorted(middles, taken + (ends[-1] - taken) / (count - run), "right")
        stop = int(np.clip(fair, start + 1, len(sizes) - (count - 1 - run)))
        runs[start:stop], start = run, stop
    return runs
