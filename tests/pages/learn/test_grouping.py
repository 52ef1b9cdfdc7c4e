import json
import re

import numpy as np
import pytest

from shrinklab.analysis.study import Study
from shrinklab.datasets import Simulation, load_builtin, simulate
from shrinklab.pages.learn.grouping.cloud_scene import cloud_scene
from shrinklab.pages.learn.grouping.corners_scene import corners_scene
from shrinklab.pages.learn.grouping.division import matched_paths, named_groups
from shrinklab.pages.learn.grouping.division_scene import division_scene
from shrinklab.pages.learn.grouping.marks import nearest_penalties, place
from shrinklab.pages.learn.grouping.selection import SHARES, compare_selections, draw_groups
from shrinklab.pages.learn.grouping.selection_scene import selection_scene
from shrinklab.pages.learn.grouping.twins import (
    L1S,
    L2S,
    Twins,
    along_l2,
    cut_short,
    over_fresh_samples,
    over_the_plane,
)
from shrinklab.pages.learn.grouping.twins_scene import twins_scene
from shrinklab.solvers import fit
from tests.studies import spec_of

AT = [L2S.tolist().index(l2) for l2 in (0, 5, 20)]


def readouts(scene):
    return [re.sub("<.*?>", "", row) for row in json.loads(scene.json)["readout"]["rows"]]


def test_the_twin_example_has_its_known_answers():
    X, y = Twins().draw()
    coefs, converged = along_l2(X, y, 1.0)
    assert converged.all()
    expected = [[0.592344, 1.485956], [0.991325, 1.014137], [0.914747, 0.912449]]
    np.testing.assert_allclose(coefs[AT, :2], expected, atol=1e-6)
    early = [cut_short(X, y, 1.0, "cyclic", 600)[i].coef[:2] for i in AT]
    np.testing.assert_allclose(early, [[0.649, 1.429], [0.991, 1.014], [0.915, 0.912]], atol=5e-4)


def test_600_reversed_sweeps_equal_a_textbook_loop():
    X, y = Twins().draw()
    coef = np.zeros(4)
    for j in [3, 2, 1, 0] * 600:
        z = X[:, j] @ (y - X @ coef + X[:, j] * coef[j])
        coef[j] = np.sign(z) * max(abs(z) - 1, 0) / (X[:, j] @ X[:, j])
    np.testing.assert_allclose(cut_short(X, y, 1.0, "reversed", 600)[0].coef, coef, atol=1e-9)
    np.testing.assert_allclose(coef[:2], [0.5695, 1.5091], atol=5e-5)


def test_the_readout_tells_a_run_cut_short_from_a_converged_one():
    said = readouts(twins_scene(Twins(), 1.0, 600))
    assert "lasso gives the twins 0.5923 and 1.486" in said[0]
    assert "After 600 sweeps, descent is still" in said[0]
    assert "Both orders get there" in said[AT[1]]


@pytest.mark.parametrize("l1", [0.0, 1.0])
def test_descent_gives_everything_to_the_first_exact_copy_that_it_visits(l1):
    X, y = Twins(1.0, 3).draw()
    for order, first in (("cyclic", 0), ("reversed", 2)):
        coef = cut_short(X, y, l1, order, 600)[0].coef[:3]
        assert coef[first] == pytest.approx(np.abs(coef).sum())


def test_a_negative_correlation_only_flips_a_sign():
    plain, flipped = (along_l2(*Twins(r).draw(), 1.0)[0] for r in (0.999, -0.999))
    np.testing.assert_allclose(flipped, plain * [1, -1, 1, 1], atol=1e-9)


def test_the_lasso_is_smeared_along_the_diagonal_and_the_elastic_net_is_tight():
    coefs, converged = over_fresh_samples(Twins(), 1.0)
    lasso, mixed = coefs[AT[:2]]
    assert converged.all()
    assert np.corrcoef(lasso.T)[0, 1] < -0.99
    assert mixed.std(axis=0).max() < lasso.std(axis=0).min() / 10


def test_only_with_l2_are_more_features_kept_than_there_are_rows():
    coefs, converged = over_the_plane(*Twins(rows=20).draw(60), L1S)
    kept = np.count_nonzero(coefs, axis=2)
    assert converged.all()
    assert kept[0, 1:].max() == 20 < kept[1:, 1:].max()
    assert (kept[:, 0] == 60).all()


def test_a_click_on_the_plane_finds_the_penalties_drawn_there():
    assert nearest_penalties((place(3), place(0))) == (3, 0)
    assert nearest_penalties((-9, 9)) == (0, 1000)


def test_only_the_group_lasso_never_splits_a_group():
    lasso, mixed, grouped = compare_selections(*draw_groups(0.6, 4, 80, 9), 20.0)
    assert set(grouped.kept.flat) == {0, 4}
    for selection in (lasso, mixed):
        assert set(selection.kept.flat) > {0, 4}
    for selection in (lasso, mixed, grouped):
        assert selection.converged.all()
        assert (SHARES[-1], selection.kept[-1].sum()) == (100, 0)
        assert selection.kept[-2].any()


def test_on_real_data_each_penalty_is_a_real_fit_that_explains_as_much():
    study = Study(load_builtin("diabetes"), spec_of("Y"))
    groups = named_groups(study, 0.7)
    assert {name: group.tolist() for name, group in groups.items()} == {"S1": [4, 5], "S3": [6, 7]}
    matched = matched_paths(study, None, 0.5)
    for each in matched:
        alone = fit(study.design.X, study.design.y, each.lams[60], each.penalty.l1_ratio())
        np.testing.assert_allclose(each.coefs[60], alone.std_coef, atol=1e-5)
        np.testing.assert_allclose(each.explained, matched[0].explained, atol=0.03)


def own_data(l1_ratio, extra_lam, **simulation):
    study = Study(simulate(Simulation(**simulation)), spec_of("y", l1_ratio=l1_ratio))
    groups = tuple(map(tuple, named_groups(study, 0.7).values()))
    return division_scene(study, extra_lam, 0.5, groups)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "build",
    [
        lambda: twins_scene(Twins(1.0, 8, 10), 0.0, 1),
        lambda: twins_scene(Twins(-0.999, 3), 100.0, 600),
        lambda: cloud_scene(Twins(1.0, 8, 10), 0.0),
        lambda: cloud_scene(Twins(0.9999, 2, 10), 100.0),
        lambda: corners_scene(Twins(1.0, 8, 10), 10, 0.0),
        lambda: corners_scene(Twins(0.0, 2, 10), 80, 0.0123),
        lambda: selection_scene(0.999, 6, 10, 0, 0.01),
        lambda: own_data(0, 0.0, n=30, p=420, pattern="equal", correlation=0.95),
        lambda: own_data(1, 1e9, n=30, p=420, correlation=0.99),
    ],
)
def test_extreme_settings_give_small_certified_scenes(build):
    scene = build()
    assert scene.nbytes < 1_000_000
    assert not re.search("undefined|NaN|nan%|ot certified", " ".join(readouts(scene)))
    for panel in json.loads(scene.json)["rows"][0]:
        assert np.isfinite([panel["figure"]["layout"][f"{a}axis"]["range"] for a in "xy"]).all()
