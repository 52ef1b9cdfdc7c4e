import json
import re
import subprocess

import numpy as np
import pytest

from shrinklab.datasets import Simulation, sparse_example
from shrinklab.figures.lessons.marks import compared, percent
from shrinklab.pages.lab.pitfalls import mistakes
from shrinklab.pages.lab.pitfalls.catalogue import PITFALLS
from shrinklab.pages.lab.solvers.clock import duration
from shrinklab.pages.lab.solvers.ladder import OWN, SINGLE, Ladder
from shrinklab.pages.lab.solvers.ladder_scene import ladder_scene
from shrinklab.pages.lab.solvers.race_scene import race_scene
from shrinklab.pages.learn.bias_variance.regime_scenes import density_scene, width_scene
from shrinklab.pages.learn.bias_variance.tradeoff_scenes import selection_scene, tradeoff_scene
from tests.programs import require

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def readouts(made):
    """Each frame's sentence, from a scene that is light, certified and free of non-numbers."""
    scene, start = made
    assert scene.nbytes < 1e6
    assert len(set(scene.values)) == len(scene.values)
    assert scene.values.min() <= start <= scene.values.max()
    content = json.loads(scene.json, parse_constant=pytest.fail)
    texts = [re.sub("<.*?>", "", row) for row in content["readout"]["rows"]]
    assert not re.search(r"undefined|\bnan\b|∞|Not certified", " ".join(texts))
    return texts


def numbers(text):
    found = re.findall(r"(?<![\w.])−?\d[\d,]*(?:\.\d+)?(?:e−?\d+)?", text)
    return [float(each.replace("−", "-").replace(",", "")) for each in found]


@pytest.mark.parametrize(
    ("simulation", "l1_ratio"),
    [
        (Simulation(10, 2, 1, "ar1", 0.0, 10.0), 1.0),
        (Simulation(10, 10, 100, "ar1", 0.95, 0.5), 0.0),
        (Simulation(11, 40, 5, "ar1", 0.95, 0.5, seed=7), 0.5),
    ],
)
def test_bias_and_variance_at_extreme_settings(simulation, l1_ratio):
    for text in readouts(tradeoff_scene(simulation, l1_ratio)):
        _, *parts, total = numbers(text)[:5]
        assert sum(parts) == pytest.approx(total, rel=0.01)
        assert ("minimum-norm" in text) == (simulation.p > simulation.n)
    for text in readouts(selection_scene(simulation, l1_ratio)):
        _, true, real, false, useless = numbers(text)[:5]
        assert (true <= real, false <= useless, real + useless) == (True, True, simulation.p)
    for text in readouts(density_scene(simulation, l1_ratio)):
        errors = numbers(text.split(". ")[0])
        if "too close" not in text:
            assert errors[2] <= errors[-1] if "Lasso’s is" in text else errors[-1] <= errors[2]
    for text in readouts(width_scene(simulation, l1_ratio)):
        p, n = numbers(text)[:2]
        assert ("infinite" in text) == (abs(p - n) <= 1)


@pytest.mark.parametrize("key", PITFALLS)
@pytest.mark.parametrize(("l1_ratio", "seed"), [(1.0, 0), (0.5, 1), (0.0, 999_999)])
def test_every_pitfall_words_its_cost_as_its_numbers_say(key, l1_ratio, seed):
    for text in readouts(PITFALLS[key].scene(l1_ratio, seed)):
        if cost := re.search(r"error is (\S+), (.*) the right way’s (\S+)\.( |$)", text):
            wrong, right = numbers(f"{cost[1]} {cost[3]}")
            if "within" in cost[2]:
                assert wrong == pytest.approx(right, rel=0.01)
            else:
                assert wrong <= right if "below" in cost[2] else wrong >= right
        elif "R²" in text:
            _, wrong, right, *_ = numbers(text)
            assert wrong >= right if "flatters" in text else wrong <= right + 0.0011


@pytest.mark.parametrize(
    ("n", "p", "correlation", "strength", "l1_ratio"),
    [(20, 200, 0.99, 0.001, 1.0), (300, 5, 0.0, 0.9, 1.0), (20, 60, 0.99, 0.001, 0.0)],
)
def test_the_race_at_extreme_settings(n, p, correlation, strength, l1_ratio):
    texts = readouts(race_scene(Simulation(n, p, 10, "ar1", correlation), l1_ratio, strength))
    assert all(("exactly zero" in text) == (l1_ratio > 0) for text in texts)


def test_glmnet_gives_the_same_model_at_the_settings_that_the_readout_names(tmp_path):
    rscript = require("Rscript")
    i = np.flatnonzero(np.isclose(mistakes.ALPHAS, 0.1))[0]
    *_, lam, mix = numbers(readouts(PITFALLS["alpha"].scene(0.5, 0))[i])
    X, y, _ = sparse_example()
    np.savetxt(tmp_path / "rows.txt", np.c_[y, X])
    script = (
        "d <- as.matrix(read.table('rows.txt')); cat(as.vector(glmnet::glmnet(d[, -1], d[, 1], "
        f"alpha={mix}, lambda={lam}, standardize=FALSE, intercept=FALSE)$beta))"
    )
    printed = subprocess.check_output([rscript, "-e", script], cwd=tmp_path, text=True)
    expected = mistakes.copied_alpha(0.5)[1][i]
    assert np.array(printed.split(), float) == pytest.approx(expected, abs=3e-3)


def test_the_ladder_names_the_quickest_of_those_that_ran():
    seconds = {"Slow": np.array([1, np.nan]), SINGLE: np.array([0.01, np.nan]), OWN: np.r_[0.1, 2]}
    made = ladder_scene(Ladder(np.array([10, 20]), 5, seconds, seconds, np.full(2, 1e-7)))
    first, second = readouts(made)
    assert made[1] == 10
    assert "100 times" in first
    assert "off by 0.01" in first
    assert second == "At p = 20, only “Shrinklab” had time to run."


def test_small_costs_are_worded_as_small():
    assert compared(1.0001, 1) == "within 0.05% of"
    assert compared(1.003, 1) == "0.3% above"
    assert compared(0.8, 1) == "20% below"
    assert compared(31, 10) == "3.1 times"
    assert list(map(percent, (0, 1e-9, 0.999, 1))) == ["0%", "under 0.01%", "over 99%", "100%"]
    assert list(map(duration, (3.21e-6, 9.99e-4, 0.1234))) == ["3.2 µs", "1 ms", "120 ms"]
