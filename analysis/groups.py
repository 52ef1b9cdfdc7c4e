"""Groups of columns that carry nearly the same information."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from shrinklab.analysis import progress
from shrinklab.datasets.encoding import Matrix, dense
from shrinklab.solvers.arrays import Indices

Units = NDArray[np.float32]

# Columns are compared this many at a time, so no p × p matrix is ever formed.
BLOCK = 256
# Correlations are in single precision; without this, exact copies could miss a threshold of 1.
ROUNDING = 1e-5


def correlated_groups(X: Matrix, threshold: float) -> list[Indices]:
    """Disjoint groups of two or more columns in which *every* pair has |r| ≥ `threshold`.

    Asking it of every pair keeps a spectrum, where each column resembles the next, from chaining
    into one group. The closest pair starts the first group. Each group is in column order, and
    so is the list. A missing cell takes its column's mean; constant columns join no group.
    """
    report = progress.task("Finding correlated features")
    units, least = _unit_columns(X), max(threshold - ROUNDING, ROUNDING)
    closest = _closest_correlations(units, lambda done: report(done / 2))
    columns = np.argsort(-closest, kind="stable")[: np.count_nonzero(closest >= least)]
    units, free = units[columns], np.ones(len(columns), bool)
    groups = []
    for start in range(0, len(columns), BLOCK):
        report((1 + start / len(columns)) / 2)
        seeds = start + np.flatnonzero(free[start : start + BLOCK])
        for seed, likeness in zip(seeds, np.abs(units[seeds] @ units[start:].T), strict=True):
            if free[seed]:
                near = np.flatnonzero((likeness >= least) & free[start:])
                near = start + near[np.argsort(-likeness[near], kind="stable")]
                members = _clique(units, near, least)
                free[members] = False
                groups.append(np.sort(columns[members]))
    return sorted((group for group in groups if len(group) > 1), key=lambda group: group[0])


def _unit_columns(X: Matrix) -> Units:
    """One row a column, centred and of length 1, so that products are correlations."""
    units = np.empty(X.shape[::-1], np.float32)
    for start in range(0, X.shape[1], BLOCK):
        block = dense(X[:, start : start + BLOCK])
        present = ~np.isnan(block)
        # Measured from one of its own values, a constant column is exactly zero.
        block = np.where(present, block - np.fmax.reduce(block, axis=0), 0.0)
        block -= present * (block.sum(axis=0) / np.maximum(present.sum(axis=0), 1))
        length = np.linalg.norm(block, axis=0)
        units[start : start + BLOCK] = (block / np.where(length > 0, length, 1.0)).T
    return units


def _closest_correlations(units: Units, report: Callable[[float], None]) -> Units:
    """Each column's largest |r| with any other."""
    closest = np.zeros(len(units), np.float32)
    for start in range(0, len(units), BLOCK):
        report(1 - (1 - start / len(units)) ** 2)
        likeness = units[start : start + BLOCK] @ units[start:].T
        np.abs(likeness, out=likeness)
        np.fill_diagonal(likeness, 0)
        own, later = closest[start : start + BLOCK], closest[start:]
        np.maximum(own, likeness.max(axis=1), out=own)
        np.maximum(later, likeness.max(axis=0), out=later)
    return closest


def _clique(units: Units, candidates: Indices, least: float) -> Indices:
    """Admit candidates in turn, each only if it correlates with all admitted before it."""
    members = candidates[:0]
    for start in range(0, len(candidates), BLOCK):
        block = candidates[start : start + BLOCK]
        block = block[(np.abs(units[block] @ units[members].T) >= least).all(axis=1)]
        alike = np.abs(units[block] @ units[block].T) >= least
        admitted = np.ones(len(block), bool)
        for i in range(len(block)):
            if admitted[i]:
                admitted[i + 1 :] &= alike[i, i + 1 :]
        members = np.concatenate([members, block[admitted]])
    return members
