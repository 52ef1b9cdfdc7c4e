"""Finds columns that are copies of each other."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from shrinklab.solvers.arrays import Sparse
from shrinklab.solvers.inputs import MatrixLike, as_stored


def duplicate_columns(X: MatrixLike) -> list[list[int]]:
    """Groups of two or more columns that are equal in every cell, missing ones included."""
    matrix = as_stored(X)
    if not isinstance(matrix, np.ndarray):
        return _sparse_duplicates(matrix)
    candidates = np.arange(matrix.shape[1])
    groups: list[list[int]] = []
    # A few rows tell most columns apart, and only the rest are read in full.
    for rows in (matrix[:: 1 + len(matrix) // 16], matrix):
        by_content = defaultdict(list)
        columns = rows.T[candidates] + 0.0  # −0 becomes 0
        columns[np.isnan(columns)] = np.nan
        for index, column in zip(candidates.tolist(), columns, strict=True):
            by_content[column.tobytes()].append(index)
        groups = [group for group in by_content.values() if len(group) > 1]
        candidates = np.array([index for group in groups for index in group], np.intp)
    return sorted(groups)


def _sparse_duplicates(matrix: Sparse) -> list[list[int]]:
    columns, by_content = matrix.tocsc(), defaultdict(list)
    columns.eliminate_zeros()
    columns.data[np.isnan(columns.data)] = np.nan
    for index, (start, end) in enumerate(pairwise(columns.indptr)):
        content = columns.indices[start:end].tobytes(), columns.data[start:end].tobytes()
        by_content[content].append(index)
    return sorted(group for group in by_content.values() if len(group) > 1)
