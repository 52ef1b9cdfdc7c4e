"""A Python and an R script that rebuild a model from the user's own file."""

import math
from itertools import groupby
from typing import Any

import numpy as np

from shrinklab.analysis.export.equivalents import (
    factor_scale,
    glmnet_settings,
    penalties,
    sklearn_settings,
)
from shrinklab.analysis.export.rendering import render
from shrinklab.analysis.export.script_reading import python_reading, r_reading
from shrinklab.analysis.model import Model
from shrinklab.datasets import MISSING_LEVEL, Role, Table
from shrinklab.solvers import duplicate_columns


def python_script(model: Model) -> str:
    sklearn = sklearn_settings(model, len(model.design.y))
    arguments: dict[str, Any] = dict(sklearn.arguments)
    if sklearn.estimator in ("Lasso", "ElasticNet"):
        arguments |= {"tol": 1e-14, "max_iter": 1_000_000}
    elif sklearn.estimator == "LinearRegression":
        arguments |= {"tol": 1e-10}
    facts = _facts(model, first=0) | {"ESTIMATOR": sklearn.estimator, "ARGUMENTS": arguments}
    return render("rebuild.py", facts=facts, reading=python_reading(*_columns_read(model)))


def r_script(model: Model) -> str:
    lam, alpha = glmnet_settings(model)
    facts: dict[str, Any] = _facts(model, first=1) | {"LAMBDA": lam, "ALPHA": alpha}
    rows, features = model.design.X.shape
    solver = "fit_glmnet"
    if model.fit.minimum_norm or (alpha == 0 and features >= rows):
        solver, facts["L2"] = "fit_exactly", factor_scale(model) * penalties(model)[1]
    return render("rebuild.R", facts=facts, reading=r_reading(*_columns_read(model)), solver=solver)


def _columns_read(model: Model) -> tuple[Table, list[str]]:
    roles = model.design.roles
    return model.study.table, [name for name in roles if roles[name] is not Role.IGNORED]


def _facts(model: Model, first: int) -> dict[str, Any]:
    """`first` is the number from which the language counts."""
    table, design, spec = model.study.table, model.design, model.study.spec

    def described(name: str, levels: list[str], unpenalised: bool = False) -> dict[str, Any]:
        cell = float if table.columns[name].numeric else str
        cells = [math.nan if level == MISSING_LEVEL else cell(level) for level in levels]
        facts = {"name": name, "levels": cells, "unpenalised": unpenalised}
        return {key: value for key, value in facts.items() if value}

    columns = []
    for name, features in groupby(design.features, lambda feature: feature.column):
        levels = [feature.level for feature in features if feature.level is not None]
        columns.append(described(name, levels, design.roles[name] is Role.UNPENALISED))
    held = np.empty(0, np.intp) if design.held_out is None else design.held_out.rows
    return {
        "FILE": table.name,
        "TARGET": described(design.target, [*(design.target_levels or ())][1:]),
        "WEIGHT": next((name for name, role in design.roles.items() if role is Role.WEIGHT), None),
        "COLUMNS": columns,
        "HELD_OUT": (held + first).tolist(),
        "AT_ZERO": [j + first for j in _unchosen_duplicates(model)],
        "STANDARDIZE": spec.standardize,
        "INTERCEPT": spec.intercept,
    }


def _unchosen_duplicates(model: Model) -> list[int]:
    if model.fit.l1_ratio < 1 or model.lam == 0:
        return []
    groups = duplicate_columns(model.design.X)
    return [j for group in groups for j in group if model.fit.coef[j] == 0]
