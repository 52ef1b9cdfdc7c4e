"""A Python and an R script that rebuild a model from the user's own file.

A script is the facts about this file and fit, written as literals, and a fixed template.
Users' text enters only through `literal`, so it can never become code.
"""

import codecs
import math
import re
import textwrap
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from shrinklab.analysis.export.equivalents import (
    factor_scale,
    glmnet_settings,
    penalties,
    sklearn_settings,
)
from shrinklab.analysis.model import Model
from shrinklab.datasets import MISSING_LEVEL, Column, Role
from shrinklab.datasets.reading.spelling import MISSING
from shrinklab.solvers import duplicate_columns

_TEMPLATES = Path(__file__).parent / "templates"


def python_script(model: Model) -> str:
    sklearn = sklearn_settings(model, len(model.design.y))
    arguments: dict[str, Any] = dict(sklearn.arguments)
    if sklearn.estimator in ("Lasso", "ElasticNet"):
        arguments |= {"tol": 1e-14, "max_iter": 1_000_000}
    elif sklearn.estimator == "LinearRegression":
        arguments |= {"tol": 1e-10}
    facts = _facts(model, first=0) | {"ESTIMATOR": sklearn.estimator, "ARGUMENTS": arguments}
    lines = (f"{name} = {_spread(value, _python_literal)}\n" for name, value in facts.items())
    return _template("rebuild.py", facts="".join(lines), reader=_template(f"{_reader(model)}.py"))


def r_script(model: Model) -> str:
    lam, alpha = glmnet_settings(model)
    facts: dict[str, Any] = _facts(model, first=1) | {"LAMBDA": lam, "ALPHA": alpha}
    if "ENCODING" in facts:
        name = codecs.lookup(facts["ENCODING"]).name.removesuffix("-sig")
        facts["ENCODING"] = name.replace("-le", "le").replace("-be", "be").upper()
    rows, features = model.design.X.shape
    solver = "fit_glmnet.R"
    if model.fit.minimum_norm or (alpha == 0 and features >= rows):
        solver, facts["L2"] = "fit_exactly.R", factor_scale(model) * penalties(model)[1]
    lines = (f"{name} <- {_spread(value, _r_literal)}\n" for name, value in facts.items())
    reader = _template(f"{_reader(model)}.R")
    return _template("rebuild.R", facts="".join(lines), reader=reader, solver=_template(solver))


def _reader(model: Model) -> str:
    return "read_sheet" if model.study.table.sheets else "read_text"


def _template(name: str, **parts: str) -> str:
    """A template with each line `# <part>` replaced by that part."""
    text = (_TEMPLATES / f"{name}.txt").read_text("utf-8")
    return re.sub(r"(?m)^# <(\w+)>\n", lambda line: parts[line[1]], text)


def _spread(value: Any, literal: Callable[[Any], str]) -> str:
    """A literal, over several lines if it is a list of columns or of row numbers."""
    text = literal(value)
    if value and isinstance(value, list) and isinstance(value[0], dict):
        opening = text[: text.index(literal(value[0]))]
        return opening + ",".join(f"\n    {literal(item)}" for item in value) + "\n" + text[-1]
    if value and isinstance(value, list) and isinstance(value[0], int):
        return textwrap.fill(text, 88, subsequent_indent="    ")
    return text


def _facts(model: Model, first: int) -> dict[str, Any]:
    """`first` is the number from which the language counts."""
    table, design, spec = model.study.table, model.design, model.study.spec
    read = table.understood

    def described(column: Column, **more: Any) -> dict[str, Any]:
        spelling, rows = column.spelling, column.spelling.odd_rows
        facts = {
            "name": column.name,
            "position": spelling.position + first,
            "decimal": spelling.decimal if column.numeric else None,
            "odd_rows": (rows + first).tolist(),
            "odd_values": column.values[rows].tolist(),
            "written": [*spelling.variants],
            "meant": [level or MISSING_LEVEL for level in spelling.variants.values()],
        } | more
        return {key: value for key, value in facts.items() if value or key == "position"}

    def cells(column: Column, levels: list[str]) -> list[Any]:
        if not column.numeric:
            return levels
        return [math.nan if level == MISSING_LEVEL else float(level) for level in levels]

    columns = []
    for name, features in groupby(design.features, lambda feature: feature.column):
        column = table.columns[name]
        levels = [feature.level for feature in features if feature.level is not None]
        free = design.roles[name] is Role.UNPENALISED
        columns.append(described(column, levels=cells(column, levels), unpenalised=free))
    target = table.columns[design.target]
    weights = [table.columns[name] for name, role in design.roles.items() if role is Role.WEIGHT]
    held = np.empty(0, np.intp) if design.held_out is None else design.held_out.rows
    source = {"SEPARATOR": read.separator, "ENCODING": read.encoding}
    return {
        "FILE": table.name,
        **({"SHEET": read.sheet} if table.sheets else source),
        "SKIP": table.first_line - 1,
        "NOT_DATA": [row + first for row in table.skipped],
        "ROWS": table.n_rows,
        "MISSING": [*MISSING],
        "TARGET": described(target, levels=cells(target, [*(design.target_levels or ())][1:])),
        "WEIGHT": described(weights[0]) if weights else None,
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


def _python_literal(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{k!r}: {_python_literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_python_literal, value)) + "]"
    if isinstance(value, float):
        return "np.nan" if math.isnan(value) else repr(float(value))
    return repr(value)


def _r_literal(value: Any) -> str:
    if isinstance(value, dict):
        return "list(" + ", ".join(f"{k} = {_r_literal(v)}" for k, v in value.items()) + ")"
    if isinstance(value, list):
        opening = "list(" if any(isinstance(item, dict) for item in value) else "c("
        return opening + ", ".join(map(_r_literal, value)) + ")"
    if isinstance(value, str):
        # Escaped down to ASCII, the script means the same in every locale.
        return '"' + "".join(map(_r_character, value)) + '"'
    if value is None or isinstance(value, bool):
        return "NULL" if value is None else str(value).upper()
    return "NA" if math.isnan(value) else str(value)


def _r_character(character: str) -> str:
    if " " <= character <= "~":
        return "\\" + character if character in '"\\' else character
    return {"\0": "", "\t": "\\t"}.get(character, f"\\U{{{ord(character):x}}}")
