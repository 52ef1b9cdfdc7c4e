"""A Python and an R script that rebuild a model from the user's own file, and predict with it."""

import math
from itertools import groupby
from typing import Any

import numpy as np

from shrinklab.analysis.export.equivalents import (
    factor_scale,
    glmnet_settings,
    penalties,
    sklearn_arguments,
    sklearn_settings,
)
from shrinklab.analysis.export.rendering import render
from shrinklab.analysis.export.script_reading import python_reading, r_reading
from shrinklab.analysis.predictions import on_own_scale
from shrinklab.analysis.result import Result
from shrinklab.datasets import Column, Feature, Role, Table


def python_script(result: Result) -> str:
    model, rows = result.model, len(result.model.design.y)
    facts = _facts(result, first=0)
    facts |= {
        "ESTIMATOR": sklearn_settings(model, rows).estimator,
        "ARGUMENTS": sklearn_arguments(model, rows),
    }
    reading = python_reading(*_columns_read(result))
    return render("rebuild.py", facts=facts, reading=reading, family=result.study.family.name)


def r_script(result: Result) -> str:
    model = result.model
    (lam, alpha), (rows, features) = glmnet_settings(model), model.design.X.shape
    facts: dict[str, Any] = _facts(result, first=1) | {"LAMBDA": lam, "ALPHA": alpha}
    exact = result.study.quadratic and (model.fit.minimum_norm or (alpha == 0 and features >= rows))
    if exact:
        facts["L2"] = factor_scale(model) * penalties(model)[1]
    reading = r_reading(*_columns_read(result))
    return render(
        "rebuild.R", facts=facts, reading=reading, family=result.study.family.name, exact=exact
    )


def _columns_read(result: Result) -> tuple[Table, list[str]]:
    design = result.model.design
    used = [name for name, role in design.roles.items() if role is not Role.IGNORED]
    return result.study.table, [*used, *design.outcome.columns]


def _facts(result: Result, first: int) -> dict[str, Any]:
    """`first` is the number from which the language counts."""
    model, table, spec = result.model, result.study.table, result.study.spec
    design, outcome = model.design, model.design.outcome
    target = table.columns[design.target]
    held = np.empty(0, np.intp) if design.held_out is None else design.held_out.rows
    unchosen = [int(j) for group in model.stand_ins for j in group if model.fit.coef[j] == 0]
    facts = {
        "WARNINGS": [finding.text for finding in result.leaks],
        "FILE": table.name,
        "TARGET": _described(
            target, [Feature(target.name, outcome.event, transform=design.target_transform)]
        ),
        "WEIGHT": design.weight_column,
        "TIME": outcome.time,
        "EXPOSURE": outcome.exposure,
        "NAMES": [*design.names],
        "COLUMNS": [
            _described(table.columns[name], [*group])
            | ({} if design.roles[name].penalised else {"unpenalised": True})
            for name, group in groupby(design.features, lambda feature: feature.column)
        ],
        "HELD_OUT": (held + first).tolist(),
        "AT_ZERO": [j + first for j in unchosen],
        "STANDARDIZE": spec.standardize,
        "INTERCEPT": spec.intercept,
        "CHECKSUM": float(
            np.abs(design.y).reshape(len(design.y), -1).sum(axis=1) @ np.cos(design.rows)
        ),
        "PREDICTION": [*on_own_scale(result.predictor, np.zeros(1))][-1],
    }
    return facts | ({} if outcome.time is None else {"HORIZON": result.predictor.horizon})


def _described(column: Column, features: list[Feature]) -> dict[str, Any]:
    cell, highest = float if column.numeric else str, features[-1].transform
    facts: dict[str, Any] = {"name": column.name}
    if levels := [
        math.nan if f.missing else cell(f.level) for f in features if f.level is not None
    ]:
        facts["levels"] = levels
    if highest.log:
        facts["log_after_adding"] = highest.shift
    if highest.power > 1:
        facts |= {"power": highest.power, "centre": highest.centre}
    if features[0].baseline is not None:
        facts["baseline"] = cell(features[0].baseline)
    return facts
