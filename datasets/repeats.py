"""Rows that are copies of each other."""

import numpy as np

from shrinklab.datasets.columns import Floats, Indices


def first_copies(X: Floats, y: Floats) -> Indices:
    """For each row, the first row that equals it, by a running hash of the rows still in doubt."""
    suspects = np.arange(len(y))
    hashes = np.zeros(len(y), np.uint64)
    for step, column in enumerate([y, *X.T], start=1):
        hashes = (hashes ^ (column[suspects] + 0.0).view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(32)
        if step.bit_count() == 1:
            _, group, sizes = np.unique(hashes, return_inverse=True, return_counts=True)
            shared = sizes[group] > 1
            suspects, hashes = suspects[shared], hashes[shared]
            if not len(suspects):
                break
    _, first, group = np.unique(hashes, return_index=True, return_inverse=True)
    copies = np.arange(len(y))
    copies[suspects] = suspects[first[group]]
    return copies
