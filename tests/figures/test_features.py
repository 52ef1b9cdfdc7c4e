import json
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shrinklab.figures.features import OTHER_FEATURES, feature_colours, short_names, whole_name
from shrinklab.figures.path import path_scene
from shrinklab.figures.theme import FEATURE_COLOURS, PALETTE
from tests.shown import awkward, diabetes, readouts

# On linear RGB, at full severity (Machado, Oliveira and Fernandes 2009).
VISION = {
    "normal": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def cielab(colour, vision):
    rgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    xyz = TO_XYZ @ np.clip(np.dot(vision, linear), 0, 1) / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("vision", VISION)
@pytest.mark.parametrize("dark", [0, 1])
def test_the_features_colours_stay_apart_for_every_eye(vision, dark):
    names = [*FEATURE_COLOURS, OTHER_FEATURES, "paper"]
    seen = [cielab(PALETTE[name][dark], VISION[vision]) for name in names]
    assert min(np.linalg.norm(a - b) for a, b in combinations(seen, 2)) > 15


def test_the_leading_features_have_one_colour_each():
    study = diabetes()
    colours = dict(zip(study.design.names, feature_colours(study), strict=True))
    assert {colours["BMI"], colours["S5"]} == set(FEATURE_COLOURS[:2])
    assert colours["AGE"] == OTHER_FEATURES
    assert sorted(c for c in colours.values() if c != OTHER_FEATURES) == FEATURE_COLOURS


@pytest.mark.parametrize("make", [diabetes, lambda: awkward("wide")])
def test_curves_and_bars_colour_a_feature_alike(make):
    study = make()
    expected = dict(zip(study.design.names, feature_colours(study), strict=True))
    for panel in json.loads(path_scene(study).json)["rows"][0]:
        drawn = {
            (name, (series["colours"] or [mark["colour"]] * len(series["names"]))[i].split("/")[0])
            for mark in panel["marks"]
            if (series := mark.get("series"))
            for i, name in enumerate(series["names"])
        }
        assert drawn <= expected.items()
        assert {colour for _, colour in drawn} >= set(FEATURE_COLOURS)


@pytest.mark.parametrize(("standardize", "unit"), [(True, "per SD"), (False, "per unit")])
def test_a_coefficient_keeps_its_sign_and_says_its_unit(standardize, unit):
    study = diabetes(standardize=standardize)
    scene = path_scene(study, feature=study.design.names.index("SEX"))
    assert "SEX is −" in readouts(scene)[0]
    assert readouts(scene)[0].endswith(f" {unit}.")
    curves, bars = (panel["figure"]["layout"] for panel in json.loads(scene.json)["rows"][0])
    assert unit in curves["yaxis"]["title"]["text"]
    assert unit in bars["xaxis"]["title"]["text"]


def test_short_names_keep_the_words_that_tell_them_apart():
    names = [f"Monthly {word} in thousands of EUR" for word in ("revenue", "cost", "profit")]
    assert short_names([*names, "Neighborhood=NoRidge", "age"]) == [
        "Monthly revenue…",
        "Monthly cost…",
        "Monthly profit…",
        "Neigh…hood=NoRidge",
        "age",
    ]


pieces = st.sampled_from(["Monthly ", "cost", "a", "b", " in thousands of EUR", "…", " #2", "1"])


@settings(derandomize=True, max_examples=150)
@given(st.lists(st.lists(pieces, max_size=9).map("".join), unique=True), st.integers(10, 30))
def test_short_names_are_short_distinct_and_remember_the_whole(names, most):
    short = short_names(names, most)
    assert len(set(short)) == len(names)
    assert all(len(name) <= most for name in short)
    assert all(a == b for a, b in zip(short, names, strict=True) if len(b) <= most)
    assert [whole_name(name) for name in short_names(short, most)] == names
