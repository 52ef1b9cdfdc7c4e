"""Compiles every kernel ahead of its first use."""

import numpy as np
from numba import typeof
from scipy.sparse import eye_array

from shrinklab.solvers.group_lasso import group_lasso_path
from shrinklab.solvers.newton.batch import new_batch
from shrinklab.solvers.newton.elimination import Elimination, new_elimination
from shrinklab.solvers.optimality import coordinate_update, kkt_violations, soft_threshold
from shrinklab.solvers.reference.descent import trace_descent
from shrinklab.solvers.validation import cross_validate


def warm_up() -> None:
    """Run a tiny problem of each kind, which fills the cache on disk."""
    random = np.random.default_rng(0)
    wide = random.standard_normal((12, 900))
    y, tall = wide[:, 0] + wide[:, 1], wide[:, :3].copy()
    trace_descent(tall, y, 0.1, 0.1, order="greedy").coefs_at([0])
    kkt_violations(tall, y, np.zeros(3), 0.1, 0.1)
    coordinate_update(soft_threshold(1.0, 0.5), 1.0, 0.5, 0.5)
    group_lasso_path(tall, y, [0, 0, 1], [0.1])
    tall[0, 0] = np.nan
    for X in (tall, wide):
        for l1_ratio in (1.0, 0.01, 0.0):
            cross_validate(X, y, l1_ratio, lams=[1.0, 0.1, 0.0], folds=2, threads=1)
    cross_validate(wide, y, 0.001, folds=2, threads=1)  # selects far more features than rows
    X = random.standard_normal((400, 120))  # large enough for the kernels of products
    outcomes = {"gaussian": X[:, 0], "binomial": X[:, 0] > 0, "poisson": np.exp(X[:, 0])}
    outcomes["cox"] = np.column_stack((np.exp(X[:, 0]), np.ones(len(X))))
    for family, outcome in outcomes.items():
        for matrix in (X[:, 1:], eye_array(len(X), 1600)):
            lams = np.geomspace(0.3, 0.02, 50)
            cross_validate(matrix, outcome, family=family, lams=lams, folds=2, threads=1)
    cross_validate(X[:, 1:3], outcome, family="cox", metric="concordance", lams=[0.1, 0.0], folds=2)
    # The dense step as Python calls it, which only a large sparse problem that stalls would reach.
    ones = np.ones(1)
    arguments = new_elimination(1), new_batch(ones, ones), 0
    Elimination.step.compile(tuple(map(typeof, arguments)))  # type: ignore[attr-defined]
