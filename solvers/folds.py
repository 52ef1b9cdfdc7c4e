"""Turns each way of asking for folds into training and validation rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.arrays import Indices
from shrinklab.solvers.data import Data
from shrinklab.solvers.inputs import InputError

Folds = int | ArrayLike | Iterable[tuple[ArrayLike, ArrayLike]]


@dataclass(frozen=True)
class Split:
    validation: Indices
    training: Indices | None = None  # None for all other rows, which are then never stored

    def training_rows(self, data: Data) -> Indices:
        if self.training is not None:
            return self.training
        kept = data.weights > 0
        kept[self.validation] = False
        return np.flatnonzero(kept)


def assign_folds(n: int, count: int, seed: int = 0, strata: ArrayLike | None = None) -> Indices:
    """A fold id from 0 to count − 1 for each of n rows: shuffled, and equal in size within one.

    With `strata`, one label a row, the rows of each label are also shared out within one.
    """
    if not isinstance(count, int | np.integer) or not 2 <= count <= n:
        raise InputError(f"The number of folds must be a whole number from 2 to the {n} rows.")
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError("The seed must be a whole number, 0 or more.")
    random = np.random.default_rng(seed)
    if strata is None:
        return random.permutation(np.arange(n) % count)
    labels = np.asarray(strata)
    if labels.shape != (n,):
        raise InputError(f"strata must have one label for each of the {n} rows.")
    shuffled, ids = random.permutation(n), np.empty(n, np.intp)
    ids[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(n) % count
    return ids


def _drawn_ids(data: Data, count: int, seed: int) -> Indices:
    """Stratified where the family has strata, and then no more folds than can each be scored."""
    n, strata = len(data.y), data.family.strata(data.outcome)
    if strata is None:
        return assign_folds(n, count, seed)
    most = data.family.most_folds(data.outcome[data.rows])
    if most < 2:
        raise InputError(
            "There are too few events to cross-validate: it takes at least 2 events and, "
            "for a yes/no outcome, 2 rows without one."
        )
    count = min(count, most) if count < n else count  # leave-one-out stays as it is
    return assign_folds(n, count, seed, np.where(data.weights > 0, strata, -1))


def splits_of(data: Data, folds: Folds, seed: int) -> list[Split]:
    """The splits, without rows of weight 0 and without folds that validate on nothing else."""
    if isinstance(folds, Iterator):  # such as scikit-learn's splitter.split(X)
        folds = list(folds)
    if isinstance(folds, list | tuple) and folds and isinstance(folds[0], list | tuple):
        splits = [_from_pair(data, pair) for pair in folds]
    else:
        splits = _from_ids(data, folds, seed)
    splits = [split for split in splits if len(split.validation)]
    if not splits:
        raise InputError("No fold has a row to validate on.")
    return splits


def _from_ids(data: Data, folds: object, seed: int) -> list[Split]:
    n = len(data.y)
    if isinstance(folds, int | np.integer):
        ids = _drawn_ids(data, int(folds), seed)
    else:
        ids = np.asarray(folds, dtype=None if isinstance(folds, np.ndarray) else object)
    if ids.shape != (n,):
        raise InputError(
            f"folds must be a count, one id for each of the {n} rows, or (train, validation) pairs."
        )
    ids = ids[data.rows]
    try:
        if (ids != ids).any():
            raise TypeError
        small = ids.dtype.kind == "i" and ids.min() >= 0 and ids.max() < 2**15
        order = np.argsort(ids.astype(np.int16) if small else ids, kind="stable")  # a radix sort
    except TypeError:
        raise InputError("Fold ids must be all numbers or all text, with none missing.") from None
    ordered, rows = ids[order], data.rows[order]
    bounds = [0, *(np.flatnonzero(ordered[1:] != ordered[:-1]) + 1), len(rows)]
    if len(bounds) < 3:
        raise InputError("Cross-validation needs at least 2 folds.")
    return [Split(rows[bounds[i] : bounds[i + 1]]) for i in range(len(bounds) - 1)]


def _from_pair(data: Data, pair: object) -> Split:
    if not isinstance(pair, list | tuple) or len(pair) != 2:
        raise InputError("Each fold must be a pair: its training rows and its validation rows.")
    training, validation = (_row_numbers(data, rows) for rows in pair)
    if not len(training):
        raise InputError("A fold has no rows to train on.")
    uses = np.bincount(training, minlength=len(data.y))
    if uses[validation].any():
        raise InputError("A fold has the same row among its training and its validation rows.")
    uses += np.bincount(validation, minlength=len(data.y))
    return Split(validation, None if (uses[data.rows] == 1).all() else training)


def _row_numbers(data: Data, values: ArrayLike) -> Indices:
    rows, n = np.asarray(values), len(data.y)
    valid = rows.ndim == 1 and (
        not rows.size or (rows.dtype.kind in "iu" and rows.min() >= 0 and rows.max() < n)
    )
    if not valid:
        raise InputError(f"A fold's rows must be a list of whole numbers from 0 to {n - 1}.")
    numbers: Indices = rows.astype(np.intp)
    return numbers.compress(data.weights[numbers] > 0)
