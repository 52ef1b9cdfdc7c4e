"""Degrees of freedom along a path (Zou, Hastie and Tibshirani 2007; Tibshirani and Taylor 2012)."""

from dataclasses import replace
from functools import cache, partial

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.arrays import Flags, Floats
from shrinklab.solvers.conversions import split_penalty
from shrinklab.solvers.inputs import MatrixLike
from shrinklab.solvers.quadratic.rows import Unpenalised
from shrinklab.solvers.results import Path
from shrinklab.solvers.scaling import Problem
from shrinklab.solvers.working import working_problem
from shrinklab.solvers.working_columns import pivoted_cholesky

_RANK = 1e-11  # less than this share of a column's square is rounding error


def degrees_of_freedom(problem: Problem, path: Path) -> Floats:
    """At each λ, the trace of the map from y to the fit, not counting the intercept.

    For the lasso this is the rank of the selected columns. With λ₂ it is Σ d/(d + λ₂) over
    the eigenvalues d of their Gram matrix. Each unpenalised column adds one.
    """
    n, free = len(problem.y), problem.factors == 0
    unpenalised = Unpenalised(problem.columns.take(np.flatnonzero(free)).dense())
    sparse = (path.lams * path.l1_ratio > 0)[:, None]
    selected = np.where(sparse, path.std_coefs != 0, True) & ~free
    ever = np.flatnonzero(selected.any(axis=0))
    columns, selected = problem.columns.take(ever), selected[:, ever]
    lengths = np.sqrt(np.maximum(columns.squares(), 0) / n)

    @cache
    def gram() -> Floats:
        explained = columns.products(unpenalised.basis.T)
        return np.asarray((columns.gram() - explained.T @ explained) / n)

    @cache
    def rows() -> Floats:
        return np.asarray(unpenalised.removed_from(columns.dense()) / np.sqrt(n))

    def cross_products(chosen: Flags, scale: Floats) -> Floats:
        """XᵀX or XXᵀ of the chosen columns. The two differ only in eigenvalues that are 0."""
        scale = np.where(scale > 0, scale, 1.0)[chosen]
        if len(ever) <= max(1.5 * n, 1000) and len(scale) <= 1.5 * n:
            return np.asarray(gram()[np.ix_(chosen, chosen)] / np.outer(scale, scale))
        part = rows()[:, chosen] / scale
        return np.asarray(part @ part.T if len(scale) > n else part.T @ part)

    freedom, key, eigenvalues = np.zeros(len(path.lams)), None, np.empty(0)
    for i, (lam, chosen) in enumerate(zip(path.lams, selected, strict=True)):
        l2 = split_penalty(lam, path.l1_ratio, path.scaling.y_scale)[1]
        changed = key != (key := (chosen.tobytes(), l2 > 0))
        # Rank is judged on columns of equal length; shrinkage on columns of equal penalty.
        if l2 > 0:
            if changed:
                block = cross_products(chosen, np.sqrt(problem.factors[ever]))
                eigenvalues = np.maximum(np.linalg.eigvalsh(block), 0.0)
            freedom[i] = np.sum(eigenvalues / (eigenvalues + l2))
        elif not changed:
            freedom[i] = freedom[i - 1]
        elif chosen.any():
            block = cross_products(chosen, lengths)
            freedom[i] = len(pivoted_cholesky(block, _RANK * max(1, block.diagonal().max()))[0])
    return freedom + unpenalised.rank


def path_freedom(
    X: MatrixLike,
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
