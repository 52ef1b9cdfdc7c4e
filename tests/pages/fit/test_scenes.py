"""The scenes of the path, cross-validation and stability pages, even at extreme settings."""

import json
import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from shrinklab.analysis.groups import correlated_groups
from shrinklab.analysis.study import Study
from shrinklab.datasets import DataError, Role, Simulation, simulate
from shrinklab.datasets.outcome import OutcomeKind
from shrinklab.figures.path import path_scene
from shrinklab.figures.validation import validation_scene
from shrinklab.pages.fit.cross_validation.criteria import information_criteria
from shrinklab.pages.fit.cross_validation.criteria_scene import criteria_scene
from shrinklab.pages.fit.cross_validation.mix_scene import mix_scene
from shrinklab.pages.fit.cross_validation.mixes import mix_curves
from shrinklab.pages.fit.path.entries import find_entries, first_entrants
from shrinklab.pages.fit.path.entries_scene import entries_scene
from shrinklab.pages.fit.path.zero_scene import zero_scene
from shrinklab.pages.fit.stability.frequencies import tally
from shrinklab.pages.fit.stability.scenes import stability_scene
from shrinklab.pages.fit.stability.selection import Resampling, select
from tests.studies import (
    builtin_study,
    public_study,
    sparse_data,
    spec_of,
    study_of,
    study_of_columns,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def simulated(l1_ratio=1.0, **simulation):
    return Study(simulate(Simulation(**simulation)), spec_of("y", l1_ratio=l1_ratio))


def scenes_of(study, lam):
    yield path_scene(study, lam)
    yield path_scene(study, lam, "dof", 0, in_column_order=True)
    yield path_scene(study, lam, "norm")
    yield validation_scene(study, lam, each_fold=True)
    yield mix_scene(study, mix_curves(study), lam)
    with suppress(DataError):
        yield criteria_scene(study, information_criteria(study, lam))
    if study.spec.l1_ratio:
        yield entries_scene(study, find_entries(study, first_entrants(study.path, 20)), lam)
        yield zero_scene(study, find_entries(study, np.array([0])), 0, lam)
        runs = [select(study, Resampling(4), one) for one in {None, lam}]
        for groups in ([], correlated_groups(study.design.X, 0.8)):
            yield stability_scene(study, tally(study, runs, groups), 0.8, 0.5, bool(groups))


def readout(scene, lam):
    text = json.loads(scene.json)["readout"]["rows"][scene.frame_of(lam)]
    return re.sub("<[^>]+>", "", text)


def axis(scene, name, panel=0):
    return json.loads(scene.json)["rows"][0][panel]["figure"]["layout"][name]


EXTREMES = {
    "least squares": (builtin_study, 0.0),
    "far above λ max": (lambda: builtin_study("twins", l1_ratio=0.01), 1e100),
    "tiny λ": (lambda: builtin_study("credit", standardize=False, intercept=False), 1e-300),
    "unpenalised": (lambda: builtin_study(roles=(("AGE", Role.UNPENALISED),)), None),
    "one feature": (lambda: simulated(n=10, p=1), 0.0),
    "no signal": (lambda: simulated(nonzero=0), None),
    "no noise": (lambda: simulated(noise=0), 0.0),
    "nothing enters": (
        lambda: study_of(np.c_[[1, -1] * 4], np.array([1, 1, 3, 3] * 2), family=OutcomeKind.NUMBER),
        None,
    ),
    "no odds move": (lambda: study_of(np.c_[[1, -1] * 4], np.array([1, 1, 3, 3] * 2)), None),
    "wide ridge": (lambda: simulated(0.0, n=40, p=1000), 0.0),
    "wide net": (lambda: simulated(0.05, n=40, p=450, pattern="blocks", correlation=0.9), None),
    "gasoline": (lambda: public_study("gasoline.csv"), 0.0),
    "Ames": (lambda: public_study("AmesHousing.txt"), None),
}


@pytest.mark.parametrize("case", EXTREMES)
def test_scenes_stay_light_and_finite(case):
    make, lam = EXTREMES[case]
    for scene in scenes_of(make(), lam):
        assert scene.nbytes < 1_000_000, scene.title
        content = json.loads(scene.json, parse_constant=pytest.fail)
        assert not re.search("undefined|∞", " ".join(content["readout"]["rows"])), scene.title
        assert lam is None or np.isclose(scene.values, lam, rtol=1e-9, atol=0).any()
        for panel in content["rows"][0]:
            for name in ("xaxis", "yaxis"):
                assert np.ptp(panel["figure"]["layout"][name]["range"]) > 0, scene.title


@pytest.mark.parametrize(("lam", "tick"), [(0.0, "0"), (1e50, "1e50")])
def test_a_lam_far_from_the_grid_gets_its_own_tick_and_does_not_squash_the_axis(lam, tick):
    study = builtin_study()
    for build in (path_scene, validation_scene):
        usual, far = axis(build(study), "xaxis"), axis(build(study, lam), "xaxis")
        assert far["ticktext"] == [*usual["ticktext"], tick]
        assert np.ptp(far["range"]) < 1.1 * np.ptp(usual["range"])


def test_the_minimum_stays_visible_when_the_error_explodes():
    study = simulated(n=50, p=44, noise=3)
    scene = validation_scene(study, 0.0)
    assert study.cross_validate_at([0.0]).val_error[0] > 10 * study.cv.val_error[0]
    assert axis(scene, "yaxis")["range"][1] < 3 * study.cv.val_error[0]
    assert "off the top" in json.loads(scene.json)["note"]
    low, high = axis(scene, "yaxis", panel=1)["range"]
    best = study.cv.index_min
    assert low < 0 < high < 101 * study.cv.val_se[best] / study.cv.val_error[best]


def test_s3_leaves_and_returns_in_words():
    study = builtin_study()
    entries = find_entries(study, np.arange(10))
    scene = entries_scene(study, entries)
    assert "keeps 9 of 10 features. This is a knot: as λ falls, S3 leaves" in readout(scene, 0.1038)
    assert "S3 returns with the other sign here" in readout(scene, 0.06233)
    why = zero_scene(study, entries, study.design.names.index("S3"))
    assert re.search("S3 is zero.* under .*S5 and BMI.* enters at λ = 0.06233", readout(why, 0.08))
    assert "is over the threshold" in readout(why, 1)


def test_uncertified_fits_say_so():
    study = builtin_study()
    failed = np.zeros(len(study.cv.lams), bool)
    study.cv = replace(study.cv, converged=failed, path=replace(study.path, converged=failed))
    for scene in scenes_of(study, None):
        if scene.title != "Stability selection":  # its fits are its own
            assert readout(scene, study.cv.lam_min).startswith("Not certified"), scene.title


def test_column_names_stay_text():
    X, y = sparse_data(40, 2)
    study = study_of_columns({"<i>a": X[:, 0], "<u>b": X[:, 0] + X[:, 1] / 9, "y": y})
    for scene in scenes_of(study, None):
        content = json.loads(scene.json)
        markup = [content["readout"], [panel["figure"] for panel in content["rows"][0]]]
        assert not re.search("<[iu]>", json.dumps(markup)), scene.title
