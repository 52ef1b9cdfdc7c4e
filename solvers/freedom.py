"""Degrees of freedom along a path (Zou, Hastie and Tibshirani 2007; Tibshirani and Taylor 2012)."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.arrays import Floats
from shrinklab.solvers.conversions import split_penalty
from shrinklab.solvers.quadratic.rows import Unpenalised
from shrinklab.solvers.results import Path
from shrinklab.solvers.scaling import Problem
from shrinklab.solvers.working import working_problem

_RANK = 1e-12  # eigenvalues below this share of the largest are rounding error


def degrees_of_freedom(problem: Problem, path: Path) -> Floats:
    """At each λ, the trace of the map from y to the fit, not counting the intercept.

    For the lasso this is the rank of the selected columns. With λ₂ it is Σ d/(d + λ₂) over
    the eigenvalues d of their Gram matrix. Each unpenalised column adds one.
    """
    X, free = problem.X / np.sqrt(len(problem.X)), problem.factors == 0
    unpenalised = Unpenalised(X[:, free])
    X = unpenalised.removed_from(X)
    sparse = (path.lams * path.l1_ratio > 0)[:, None]
    selected = np.where(sparse, path.std_coefs != 0, True) & ~free
    ever = np.flatnonzero(selected.any(axis=0))
    original_lengths = np.linalg.norm(problem.X[:, ever], axis=0) / np.sqrt(len(X))
    X, selected = X[:, ever], selected[:, ever]
    gram = X.T @ X if len(ever) <= max(len(X), 1000) else None

    freedom, key, eigenvalues = np.empty(len(path.lams)), None, np.empty(0)
    for i, (lam, chosen) in enumerate(zip(path.lams, selected, strict=True)):
        l2 = split_penalty(lam, path.l1_ratio, path.scaling.y_scale)[1]
        if key != (key := (chosen.tobytes(), l2 > 0)):
            # Rank is judged on columns of equal length; shrinkage on columns of equal penalty.
            scale = np.sqrt(problem.factors[ever]) if l2 > 0 else original_lengths
            scale = np.where(scale > 0, scale, 1.0)[chosen]
            if gram is not None and len(scale) <= len(X):
                block = gram[np.ix_(chosen, chosen)] / np.outer(scale, scale)
            else:
                columns = X[:, chosen] / scale
                block = columns @ columns.T if len(scale) > len(X) else columns.T @ columns
            eigenvalues = np.maximum(np.linalg.eigvalsh(block), 0.0)
        if l2 > 0:
            freedom[i] = np.sum(eigenvalues / (eigenvalues + l2))
        else:
            freedom[i] = np.count_nonzero(eigenvalues > _RANK * eigenvalues.max(initial=1.0))
    return freedom + unpenalised.rank


def path_freedom(
    X: ArrayLike,
    y: ArrayLike,
    path: Path,
    *,
    offset: ArrayLike | None = None,
    standardize: bool = True,
    intercept: bool = True,
    weights: ArrayLike | None = None,
    penalty_factors: ArrayLike | None = None,
) -> Floats:
    """`degrees_of_freedom` in any family, from the arguments that made the path.

    Each λ is judged on its own `working_problem` (Park and Hastie 2007).
    """
    problem_at = partial(
        working_problem,
        X,
        y,
        offset=offset,
        standardize=standardize,
        intercept=intercept,
        weights=weights,
        penalty_factors=penalty_factors,
    )
    if path.family.is_quadratic or path.l1_ratio == 1:  # a rank does not depend on row weights
        return degrees_of_freedom(problem_at(path.at(0)), path)
    points = [
        replace(path, lams=path.lams[k : k + 1], std_coefs=path.std_coefs[k : k + 1])
        for k in range(len(path.lams))
    ]
    return np.concatenate(
        [degrees_of_freedom(problem_at(path.at(k)), point) for k, point in enumerate(points)]
    )
