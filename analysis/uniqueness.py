"""Whether a lasso has other answers that fit as well (Tibshirani 2013, "The lasso problem and
uniqueness")."""

import numpy as np
from scipy.linalg import solve_triangular
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from shrinklab.datasets import Floats, Indices
from shrinklab.solvers import Problem
from shrinklab.solvers.working_columns import pivoted_cholesky

# The certificate holds to 1e-7, so a feature this near to the threshold is on it.
ON_THRESHOLD = 1e-6
DEPENDENT = 1e-12  # the share of a feature's square that the others leave
NEGLIGIBLE = 1e-5


def tied_features(problem: Problem, coef: Floats, l1: float) -> tuple[Indices, Floats]:
    """The features whose correlation with the residual is at the threshold, and its signs."""
    columns = problem.columns
    correlations = columns.products(problem.y - columns.fitted(coef)) / len(problem.y)
    at_threshold = np.abs(correlations) >= (1 - ON_THRESHOLD) * l1 * problem.factors
    tied = np.flatnonzero((coef != 0) | (at_threshold & (columns.squares() > 0)))
    return tied, np.sign(correlations[tied])


def stand_ins(problem: Problem, coef: Floats, l1: float, l2: float) -> list[Indices]:
    """Groups of features that are linearly dependent, and among which the weight may move.

    All answers lie among the tied features. A ridge term leaves only the unpenalised ones free.
    """
    tied, signs = tied_features(problem, coef, l1)
    if l2 > 0:
        tied, signs = (part[problem.factors[tied] == 0] for part in (tied, signs))
    if len(tied) < 2:
        return []
    moves = _null_space(problem.columns.take(tied).gram())
    # A feature at 0 may leave it only in the direction of its correlation.
    limits = signs * ((coef[tied] == 0) & (problem.factors[tied] > 0))
    groups = _connected(moves)
    return [tied[group] for group in groups if _can_move(moves[group], limits[group])]


def _null_space(gram: Floats) -> Floats:
    """One column for each dependent feature: that feature, less the others that make it up."""
    lengths = np.sqrt(gram.diagonal())
    gram /= lengths
    gram /= lengths[:, None]
    R, order = pivoted_cholesky(gram, DEPENDENT)
    rank, count = R.shape
    moves = np.empty((count, count - rank))
    moves[order] = np.vstack([-solve_triangular(R[:, :rank], R[:, rank:]), np.eye(count - rank)])
    return np.where(np.abs(moves) > NEGLIGIBLE, moves, 0.0)


def _connected(moves: Floats) -> list[Indices]:
    """The sets of features that the moves link."""
    involved = coo_array((moves != 0).astype(np.float64))
    labels = connected_components(involved @ involved.T, directed=False)[1]
    return [np.flatnonzero(labels == label) for label in np.unique(labels[moves.any(axis=1)])]


def _can_move(moves: Floats, limits: Floats) -> bool:
    moves = moves[:, moves.any(axis=0)]
    bound = (limits[:, None] * moves)[limits != 0]
    if len(bound) < moves.shape[1] or np.linalg.matrix_rank(bound) < moves.shape[1]:
        return True
    from scipy.optimize import linprog  # slow to load, and seldom needed

    best = linprog(-bound.sum(axis=0), A_ub=-bound, b_ub=np.zeros(len(bound)), bounds=(-1, 1))
    return bool(best.fun is not None and best.fun < -NEGLIGIBLE)
