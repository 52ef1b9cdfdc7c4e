"""Rows that are copies of each other."""

from collections.abc import Sequence

import numpy as np

from shrinklab.datasets.columns import Floats, Indices


def first_equal_rows(columns: Sequence[Floats]) -> Indices:
    """For each row, the first row that equals it, by a running hash of the rows still in doubt."""
    suspects = np.arange(len(columns[0]))
    hashes = np.zeros(len(suspects), np.uint64)
    for step, column in enumerate(columns, start=1):
        hashes = (hashes ^ (column[suspects] + 0.0).view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(32)
        if step.bit_count() == 1:
            _, group, sizes = np.unique(hashes, return_inverse=True, return_counts=True)
            shared = sizes[group] > 1
            suspects, hashes = suspects[shared], hashes[shared]
            if not len(suspects):
                break
    _, first, group = np.unique(hashes, return_index=True, return_inverse=True)
    copies = np.arange(len(columns[0]))
    copies[suspects] = suspects[first[group]]
    return copies
