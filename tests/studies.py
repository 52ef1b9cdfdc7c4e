"""Studies for tests: of arrays, of built-in data, and of the public files."""

import os
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from shrinklab.analysis.result import Result
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Analysis, Study
from shrinklab.datasets import (
    BUILTINS,
    Simulation,
    load_builtin,
    read_table,
    simulate,
    table_from_arrays,
)
from shrinklab.datasets.outcome import OutcomeKind

PUBLIC_TARGETS = {
    "diabetes.data": "Y",
    "prostate.data": "lpsa",
    "Hitters.csv": "Salary",
    "Auto.csv": "mpg",
    "winequality-red.csv": "quality",
    "day.csv": "cnt",
    "longley.csv": "TOTEMP",
    "gasoline.csv": "octane",
    "AmesHousing.txt": "SalePrice",
}


def sparse_data(n=80, p=12, noise=1.5, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p))
    return X, 3 * X[:, 0] - 2 * X[:, min(1, p - 1)] + noise * rng.normal(size=n)


def spec_of(target, roles=(), **settings):
    return respecified(Spec(target=target), roles=roles, **settings)


def respecified(spec, l1_ratio=None, folds=None, hold_out=None, roles=None, **settings):
    spec = spec if l1_ratio is None else spec.with_l1_ratio(l1_ratio)
    spec = spec if folds is None else spec.with_fold_plan(folds)
    spec = spec if hold_out is None else spec.with_hold_out(hold_out)
    return spec.replace(roles=spec.roles if roles is None else dict(roles), **settings)


def study_of(X, y, **settings):
    return Study(table_from_arrays("made.csv", X, y), spec_of("y", **settings))


def study_of_columns(columns, **settings):
    text = pd.DataFrame(columns).to_csv(index=False)
    return Study(read_table(text.encode(), "made.csv"), spec_of("y", **settings))


def builtin_study(name="diabetes", **settings):
    return Study(load_builtin(name), spec_of(BUILTINS[name].target, **settings))


@cache
def public_study(name):
    folder = os.environ.get("SHRINKLAB_TEST_DATA")
    if not folder:
        pytest.skip("SHRINKLAB_TEST_DATA names no folder of public files.")
    table = read_table((Path(folder) / name).read_bytes(), name)
    return Study(table, spec_of(PUBLIC_TARGETS[name]))


def changed(study, **settings):
    return Study(study.table, respecified(study.spec, **settings))


@cache
def family_study(family, n=120, p=6, **settings):
    """Simulated data of each kind of outcome, with three true features."""
    table = simulate(Simulation(n, p, 3, outcome=OutcomeKind(family)))
    return Study(table, spec_of("y", **settings))


def result_of(study, lam="min", **settings):
    return Result(Analysis(study.table, study.spec.replace(lam=lam, **settings)))
