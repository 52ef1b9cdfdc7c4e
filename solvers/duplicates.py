"""Finds columns that are copies of each other."""

from collections import defaultdict

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.inputs import as_matrix


def duplicate_columns(X: ArrayLike) -> list[list[int]]:
    """Groups of two or more columns that are equal in every cell, missing ones included."""
    matrix = as_matrix(X)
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
