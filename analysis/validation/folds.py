"""How rows are divided for cross-validation."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.analysis.validation.chronology import time_ranks
from shrinklab.datasets import Column, DataError, Design, Kind, Table
from shrinklab.datasets.wording import counted, quoted
from shrinklab.solvers import FAMILIES, CrossValidation, assign_folds, cross_validate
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

    def describe(self, longest: int = 40, ran: int | None = None) -> str:
        """In a few words, with the count that `ran`. `longest` limits the column's name."""
        count = self.count if ran is None else ran
        name = quoted(self.column, longest) if self.column else "the rows"
        repeated = f", {self.repeats} times" * (self.repeats > 1)
        return {
            Scheme.SHUFFLED: f"{count} shuffled{repeated}"
            + ", copies together" * self.copies_together,
            Scheme.GROUP: f"{count} by {name}{repeated}",
            Scheme.TIME: f"{count} in order of {name}",
            Scheme.COLUMN: f"{ran} from {name}" if ran else f"from {name}",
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
    rows, family = np.arange(len(design.y)), FAMILIES[design.outcome.kind]
    strata, count = family.strata(design.y), min(plan.count, max(2, family.most_folds(design.y)))
    match plan.scheme:
        case Scheme.SHUFFLED if plan.copies_together:
            return _dealt(design.first_copies(table), strata, count, plan.seed)
        case Scheme.SHUFFLED:
            return assign_folds(len(rows), min(count, len(rows)), plan.seed, strata)
        case Scheme.GROUP:
            return _dealt(_labels(plan, table, design), strata, count, plan.seed)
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
    """`cross_validate` under a plan. Repeats share the first round's grid, and are averaged."""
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
    return averaged(results)


def averaged(results: list[CrossValidation]) -> CrossValidation:
    """Repeats reuse the same rows, so they do not narrow the standard error: it is one round's."""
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


def count_folds(folds: Indices | list[Pair]) -> int:
    return len(folds) if isinstance(folds, list) else len(np.unique(folds))


def as_pairs(folds: Indices | list[Pair]) -> list[Pair]:
    if isinstance(folds, list):
        return folds
    return [(np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in np.unique(folds)]


def _dealt(groups: Indices, strata: Indices | None, count: int, seed: int) -> Indices:
    """Whole groups are shuffled, then cut into folds of about equally many rows.

    Groups with an event are dealt apart from the others, so that every fold gets its share.
    """
    _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    order = np.random.default_rng(seed).permutation(len(sizes))
    folds, kinds = np.empty(len(sizes), np.intp), np.zeros(len(sizes), np.intp)
    if strata is not None:
        np.maximum.at(kinds, group, strata)
    dealt = 0
    for kind in np.unique(kinds):
        these = order[kinds[order] == kind]
        folds[these] = (dealt + _runs(sizes[these], count)) % count
        dealt += len(these)
    return folds[group]


def _forward(ranks: Indices, count: int) -> list[Pair]:
    """`count` + 1 blocks in time. Each but the first is predicted from all earlier blocks."""
    if not ranks.any():
        raise DataError("Time-ordered folds need rows from at least two different times.")
    blocks = _runs(np.bincount(ranks), count + 1)[ranks]
    if blocks.max() < 2:
        raise DataError(
            "Two different times allow one split only, which is no cross-validation. Order "
            "the rows "
            "by a finer time, or hold out the later one."
        )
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
