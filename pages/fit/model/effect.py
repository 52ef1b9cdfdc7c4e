"""One column's fitted effect against its values, and the partial residuals about it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shrinklab.analysis.lessons.fitted import stops
from shrinklab.analysis.model import linear_predictor
from shrinklab.analysis.study import Study
from shrinklab.datasets import Floats, Indices, categorise
from shrinklab.solvers import Fit

MOST_FRAMES = 50
MOST_ROWS = 600
MOST_LEVELS = 25
CURVE_POINTS = 60
GROUPS = 12


@dataclass(frozen=True)
class Effect:
    """On the scale of the linear predictor, against the mean. One row a λ, ascending."""

    lams: Floats
    converged: Sequence[bool]
    levels: list[str] | None
    x: Floats  # values of the column, or places of its levels
    fitted: Floats
    dot_x: Floats
    partial: Floats  # the effect plus the residual
    grouped: bool  # each dot is a group of rows


def effect_of(study: Study, name: str, lam: float) -> Effect:
    design, column = study.design, study.table.columns[name]
    own = np.flatnonzero([feature.column == name for feature in design.features])
    values = column.values[design.rows]
    if design.features[own[0]].level is None:
        levels, rows = None, np.flatnonzero(~np.isnan(values))
        x = np.unique(
            np.r_[
                np.linspace(values[rows].min(), values[rows].max(), CURVE_POINTS),
                np.quantile(values[rows], np.linspace(0, 1, 20)),
            ]
        )
        features = np.column_stack([design.features[j].transform(x) for j in own])
    else:
        names, codes = categorise(column, design.rows)
        commonest = np.sort(np.argsort(-np.bincount(codes), kind="stable")[:MOST_LEVELS])
        levels, rows = (
            [names[code] for code in commonest],
            np.flatnonzero(np.isin(codes, commonest)),
        )
        values, x = (
            np.searchsorted(commonest, codes).astype(float),
            np.arange(len(commonest), dtype=float),
        )
        features = design.cells(own, np.unique(codes, return_index=True)[1][commonest])
    fits = [study.fit_at(each) for each in stops(study.path.lams, lam, MOST_FRAMES)]
    coefs, means = np.array([fit.coef[own] for fit in fits]), fits[0].scaling.x_fill[own]
    if study.quadratic:
        rows = np.sort(np.random.default_rng(0).permutation(rows)[:MOST_ROWS])
    at_rows = coefs @ design.X[:, own][rows].T - (coefs @ means)[:, None]
    if study.quadratic:
        part = design.take(rows)
        dot_x, partial = (
            values[rows],
            at_rows + [part.y - linear_predictor(fit, part) for fit in fits],
        )
    else:
        dot_x, partial = _grouped(study, fits, rows, values[rows], at_rows)
    lams, converged = np.array([fit.lam for fit in fits]), [fit.converged for fit in fits]
    return Effect(
        lams,
        converged,
        levels,
        x,
        coefs @ (features - means).T,
        dot_x,
        partial,
        not study.quadratic,
    )


def _grouped(
    study: Study, fits: list[Fit], rows: Indices, values: Floats, effects: Floats
) -> tuple[Floats, Floats]:
    """One yes or no says little, so working residuals are averaged by their curvature."""
    design, family = study.design, study.family
    if len(cuts := np.unique(values)) > MOST_LEVELS:
        cuts = np.unique(np.quantile(values, np.linspace(0, 1, GROUPS + 1)[1:]))
    group = np.unique(np.searchsorted(cuts, values), return_inverse=True)[1]
    weights = np.ones(len(rows)) if design.weights is None else design.weights[rows]
    partial = []
    for fit, effect in zip(fits, effects, strict=True):
        at = design.y, linear_predictor(fit, design), design.weights
        residual, curvature = family.residuals(*at)[rows], family.curvature(*at)[rows]
        total = np.maximum(np.bincount(group, weights * curvature), 1e-300)
        partial.append(np.bincount(group, weights * (curvature * effect + residual)) / total)
    return np.bincount(group, values) / np.bincount(group), np.array(partial)
