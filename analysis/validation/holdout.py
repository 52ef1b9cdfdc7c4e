"""Rows set aside from all fitting, to score the final model."""

import re
from dataclasses import dataclass

import numpy as np

from shrinklab.analysis.validation.chronology import time_ranks
from shrinklab.analysis.validation.folds import FoldPlan, Scheme
from shrinklab.datasets import Column, DataError, Flags, Indices, Table, categorise
from shrinklab.datasets.outcome import Outcome, response
from shrinklab.datasets.wording import named, quoted
from shrinklab.solvers import FAMILIES

MOST_PARTS = 10
_TEST = re.compile(r"test|hold", re.IGNORECASE)
_VALIDATION = re.compile(r"val", re.IGNORECASE)
_TRAIN = re.compile(r"train", re.IGNORECASE)
_YES = re.compile(r"1|t|true|y|yes", re.IGNORECASE)


@dataclass(frozen=True)
class HoldOut:
    """A `share` of the rows, or those where `column` has `value`. By default none."""

    share: float = 0.0
    seed: int = 0
    column: str | None = None
    value: str | None = None  # None: the value that looks like the test set's

    def rows(
        self, table: Table, outcome: Outcome, plan: FoldPlan, copies: Indices | None = None
    ) -> Flags | None:
        """A share keeps apart what the folds keep apart: whole groups, or the latest rows.

        `copies` names, for each row of the table, the first that equals it.
        """
        if self.column is not None:
            column = table.column(self.column)
            if column.name in (outcome.target, *outcome.columns):
                raise DataError("The outcome cannot also mark the held-out rows.")
            levels, codes = categorise(column, np.arange(table.n_rows))
            return np.asarray(codes == levels.index(self.marker(table)))
        if not 0 <= self.share < 1:
            raise DataError("The share of rows to hold out must be at least 0 and less than 1.")
        if not self.share:
            return None
        answer = response(table, outcome)
        labelled = np.flatnonzero(answer.known)
        turns = self._turns(table, labelled, plan, copies)
        strata = FAMILIES[outcome.kind].strata(answer.y[labelled])
        if strata is not None and plan.scheme not in (Scheme.TIME, Scheme.GROUP):
            turns = _interleaved(turns, strata)
        count = max(1, round(self.share * len(labelled)))
        held = np.zeros(table.n_rows, np.bool_)
        held[labelled] = turns <= np.sort(turns)[:count].max(initial=0)
        return held

    def _turns(
        self, table: Table, rows: Indices, plan: FoldPlan, copies: Indices | None
    ) -> Indices:
        """The order in which rows are held out. Rows of one turn go together."""
        column = None if plan.column is None else table.column(plan.column)
        if plan.scheme is Scheme.TIME:
            if column is not None and np.isnan(column.values[rows]).any():
                raise DataError(
                    f"{quoted(column.name)} has empty cells, so it cannot order the rows."
                )
            times = rows if column is None else time_ranks(column, rows)
            return np.asarray(times.max(initial=0) - times)
        groups = np.arange(len(rows))
        if copies is not None:
            groups = np.unique(copies[rows], return_inverse=True)[1]
        if plan.scheme is Scheme.GROUP and column is not None:
            groups = categorise(column, rows)[1]
        return np.random.default_rng(self.seed).permutation(groups.max(initial=0) + 1)[groups]

    def describe(self, table: Table, plan: FoldPlan) -> str:
        """Which rows are held out, in words that follow their count."""
        if self.column is not None:
            return f"where {quoted(self.column)} is {quoted(self.marker(table))}"
        if plan.scheme is Scheme.TIME:
            return "that come last in time"
        whole = "in whole groups " * (plan.scheme is Scheme.GROUP)
        return f"drawn {whole}at random (seed {self.seed})"

    def marker(self, table: Table) -> str:
        """The value of `column` in the held-out rows."""
        column = table.column(self.column or "")
        levels = parts_of(column)
        if not 2 <= len(levels) <= MOST_PARTS:
            raise DataError(
                f"{quoted(column.name)} cannot mark held-out rows: it takes 2 to {MOST_PARTS} "
                f"different values, and has {len(levels):,}."
            )
        if self.value is None:
            return _likely_marker(column.name, levels)
        if self.value not in levels:
            raise DataError(
                f"{quoted(column.name)} has no value {quoted(self.value)}, only {named([*levels])}."
            )
        return self.value


def _interleaved(turns: Indices, strata: Indices) -> Indices:
    """The turns, reordered so that any first few take the same share of each stratum."""
    shares = np.empty(len(turns))
    for stratum in np.unique(strata):
        these = strata == stratum
        shares[these] = (np.searchsorted(np.sort(turns[these]), turns[these]) + 0.5) / these.sum()
    order: Indices = np.unique(shares, return_inverse=True)[1]
    return order


def parts_of(column: Column) -> dict[str, int]:
    """Each value of the column, with its count of rows."""
    levels, codes = categorise(column, np.arange(len(column.values)))
    return dict(zip(levels, np.bincount(codes).tolist(), strict=True))


def marker_columns(table: Table) -> list[str]:
    """The columns with few enough values to divide the rows, those named for it first."""

    def divides(column: Column) -> bool:
        samples = (column.values[: 3 * MOST_PARTS], column.values)
        few = all(len(np.unique(values)) <= MOST_PARTS for values in samples)
        return few and len(parts_of(column)) > 1

    names = [name for name, column in table.columns.items() if divides(column)]
    return sorted(names, key=lambda name: not re.search(r"train|test|hold|split", name.lower()))


def _likely_marker(name: str, levels: dict[str, int]) -> str:
    for pattern in (_TEST, _VALIDATION):
        if found := [level for level in levels if pattern.match(level)]:
            return found[0]
    candidates = [level for level in levels if not _TRAIN.match(level)]
    if bool(_TRAIN.search(name)) != bool(_TEST.search(name)):
        marks_test = bool(_TEST.search(name))
        candidates = [level for level in levels if bool(_YES.fullmatch(level)) == marks_test]
    return min(candidates or levels, key=levels.__getitem__)
