"""Metrics that ask only whether pairs of rows are ranked the right way round. A tie is half."""

import numpy as np

from shrinklab.solvers.arrays import Floats, Indices
from shrinklab.solvers.jit import inner_kernel, lean_kernel


def _ranks(eta: Floats) -> Indices:
    """0 for the least value, 1 for the next, and so on; equal values share a rank."""
    return np.unique(eta, return_inverse=True)[1]


def area_under_curve(y: Floats, etas: Floats, weights: Floats) -> Floats:
    """The chance that a row with y = 1 ranks above one with y = 0."""
    yes, no = weights * y, weights * (1 - y)
    areas, pairs = np.full(etas.shape[1], np.nan), yes.sum() * no.sum()
    for k, eta in enumerate(etas.T if pairs else ()):
        ranks = _ranks(eta)
        tied = np.bincount(ranks, no)
        areas[k] = yes @ (np.cumsum(tied) - tied / 2)[ranks] / pairs
    return areas


@inner_kernel
def _weight_below(tree: Floats, rank: int) -> float:
    total = 0.0
    while rank > 0:
        total += tree[rank]
        rank &= rank - 1
    return total


@lean_kernel
def _concordant_weight(
    ranks: Indices, weights: Floats, events: Indices, outlived_by: Indices, tree: Floats
) -> float:
    """Rows join a Fenwick tree of weight by rank, and each event is compared with those in it."""
    total, joined = 0.0, 0
    for e in range(len(events)):
        while joined < outlived_by[e]:
            node = ranks[joined] + 1
            while node < len(tree):
                tree[node] += weights[joined]
                node += node & -node
            joined += 1
        rank = ranks[events[e]]
        below_or_tied = _weight_below(tree, rank) + _weight_below(tree, rank + 1)
        total += weights[events[e]] * below_or_tied / 2
    return total


def concordance(etas: Floats, weights: Floats, events: Indices, outlived_by: Indices) -> Floats:
    """Harrell's C: the chance that an event ranks above a row that outlived it.

    Row `events[e]` was outlived by the first `outlived_by[e]` rows, a count that never falls.
    """
    pairs = weights[events] @ np.concatenate(([0.0], np.cumsum(weights)))[outlived_by]
    shares = np.full(etas.shape[1], np.nan)
    for k, eta in enumerate(etas.T if pairs else ()):
        tree = np.zeros(len(eta) + 1)
        shares[k] = _concordant_weight(_ranks(eta), weights, events, outlived_by, tree) / pairs
    return shares
