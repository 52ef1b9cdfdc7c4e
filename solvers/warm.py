"""Compiles every kernel ahead of its first use."""

import numpy as np
from scipy.sparse import eye_array

from shrinklab.solvers.group_lasso import group_lasso_path
from shrinklab.solvers.optimality import coordinate_update, kkt_violations, soft_threshold
from shrinklab.solvers.reference.descent import trace_descent
from shrinklab.solvers.validation import cross_validate


def warm_up() -> None:
    """Run a tiny problem of each kind, which fills the cache on disk."""
    random = np.random.default_rng(0)
    wide = random.standard_normal((12, 700))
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
    X = random.standard_normal((600, 120))  # large enough for single precision
    survival = np.column_stack((np.exp(X[:, 0]), np.ones(len(X))))
    cross_validate(X, survival, family="cox", metric="concordance", lams=[0.3], folds=2)
    cross_validate(X[:, 1:3], survival, family="cox", lams=[0.1, 0.0], folds=2)
    levels = eye_array(400)
    cross_validate(levels, random.standard_normal(400), lams=[0.1], folds=2, threads=1)
