"""Studies for the lessons' tests, and what a scene shows as the browser would get it."""

import json
from base64 import b64decode

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.lessons.fitted import fitted_at, stops
from shrinklab.analysis.study import Study
from shrinklab.datasets import Role, load_builtin, table_from_arrays
from tests.studies import spec_of


def diabetes(**settings):
    return Study(load_builtin("diabetes"), spec_of("Y", **settings))


def awkward(kind, **settings):
    random = np.random.default_rng(4)
    X = random.normal(size=(30, 500 if kind == "wide" else 3))
    y = 3 * X[:, 0] - X[:, 1] + random.normal(size=30)
    if kind == "one feature":
        X = X[:, :1]
    if kind == "duplicate":
        X[:, 1] = X[:, 0]
    if kind == "units":
        X, settings = X * (1e-6, 1, 1e5), {**settings, "standardize": False}
    if kind == "unpenalised":
        settings = {**settings, "roles": (("x1", Role.UNPENALISED),)}
    return Study(table_from_arrays(kind, X, y), spec_of("y", **settings))


AWKWARD = ["one feature", "duplicate", "units", "unpenalised", "wide"]


def fits_of(study, lam, most=101, l1_ratio=None):
    ratio = study.spec.l1_ratio if l1_ratio is None else l1_ratio
    return fitted_at(study, ratio, stops(study.path.lams, lam, most))


def readouts(scene):
    rows = json.loads(scene.json)["readout"]["rows"]
    return [Markup(row).striptags() for row in rows]


def solution_dots(scene, panel=0):
    """The places (frames, 2) of the last rimmed dot of a panel."""
    marks = json.loads(scene.json)["rows"][0][panel]["marks"]
    dot = [mark for mark in marks if mark["kind"] == "dots" and mark["colour"] == "paper"][-1]
    return places_of(dot)


def places_of(mark):
    x, y = (np.frombuffer(b64decode(mark[axis]["bdata"]), "<f4") for axis in "xy")
    return np.column_stack(np.broadcast_arrays(x, y))


def assert_sensible(scene):
    """Small, in words and finite numbers, and with the main dot always in the picture."""
    assert scene.nbytes < 1_000_000
    assert "NaN," not in scene.json and "Infinity," not in scene.json
    assert not [text for text in readouts(scene) if "undefined" in text]
    layout = json.loads(scene.json)["rows"][0][0]["figure"]["layout"]
    for axis, places in zip(("xaxis", "yaxis"), solution_dots(scene).T, strict=True):
        low, high = layout[axis]["range"]
        assert low <= places.min() <= places.max() <= high
