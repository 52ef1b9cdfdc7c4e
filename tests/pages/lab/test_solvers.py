import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import ElasticNet

from shrinklab.analysis.lessons.refits import draw_samples
from shrinklab.datasets import Simulation
from shrinklab.pages.lab.solvers import ladder, race
from shrinklab.solvers import objective
from shrinklab.solvers.reference import implementations, proximal

PROBLEM = Simulation(n=40, p=12, nonzero=3, correlation=0.7)
X, Y = draw_samples(PROBLEM, 1)[0]
COLUMNS = np.ascontiguousarray(X.T)

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def scikit_learn(l1, l2, sweeps=5000):
    model = ElasticNet(l1 + l2, l1_ratio=l1 / (l1 + l2), fit_intercept=False, tol=0)
    return model.set_params(max_iter=sweeps).fit(X, Y).coef_


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.floats(0.01, 1), st.sampled_from([0.0, 0.3]), st.integers(1, 60))
def test_proximal_methods_keep_their_proven_rates(l1, l2, sweeps):
    optimum, step = scikit_learn(l1, l2), proximal.safe_step(X, l2)

    def excess(method):
        coef = method(COLUMNS, Y, l1, l2, step, sweeps)
        return objective(X, Y, coef, l1, l2) - objective(X, Y, optimum, l1, l2)

    # The bounds of Beck and Teboulle (2009).
    assert -1e-12 <= excess(proximal.ista) <= optimum @ optimum / (2 * step * sweeps)
    assert -1e-12 <= excess(proximal.fista) <= 2 * optimum @ optimum / (step * (sweeps + 1) ** 2)


def test_the_first_steps_are_those_of_the_formulas():
    l1, l2, n = 0.2, 0.1, len(Y)
    step = 1 / np.linalg.eigvalsh(X.T @ X / n + l2 * np.eye(12))[-1]
    assert proximal.safe_step(X, l2) == pytest.approx(step)

    def gradient(coef):
        return X.T @ (X @ coef - Y) / n + l2 * coef

    def prox(coef):
        moved = coef - step * gradient(coef)
        return np.sign(moved) * np.maximum(np.abs(moved) - step * l1, 0)

    first = prox(np.zeros(12))
    second, t2 = prox(first), (1 + 5**0.5) / 2
    momentum = (t2 - 1) / ((1 + (1 + 4 * t2**2) ** 0.5) / 2)
    problem = COLUMNS, Y, l1, l2, step
    assert proximal.ista(*problem, 3) == pytest.approx(prox(second))
    assert proximal.fista(*problem, 3) == pytest.approx(prox(second + momentum * (second - first)))
    plain = -step * gradient(np.zeros(12))
    plain -= step / 2**0.5 * (gradient(plain) + l1 * np.sign(plain))
    assert proximal.subgradient_descent(*problem, 2) == pytest.approx(plain)


def test_all_reach_the_optimum_but_a_subgradient_gives_no_zeros():
    optimum, problem = scikit_learn(0.2, 0.0), (COLUMNS, Y, 0.2, 0.0, proximal.safe_step(X, 0.0))
    for method in (proximal.ista, proximal.fista):
        assert method(*problem, 3000) == pytest.approx(optimum, abs=1e-9)
    coef = proximal.subgradient_descent(*problem, 100_000)
    assert coef == pytest.approx(optimum, abs=1e-3)
    assert coef.all()
    assert not optimum.all()


@pytest.mark.parametrize("sweeps", [1, 4, 500])
@pytest.mark.parametrize("l2", [0.0, 0.3])
def test_every_implementation_makes_scikit_learns_sweeps(sweeps, l2):
    expected, rule = scikit_learn(0.05, l2, sweeps), (0.05, l2, 0.0, sweeps)
    for method in (implementations.recomputing, implementations.updating):
        assert method(X, Y, *rule) == pytest.approx(expected, abs=1e-11)
    assert implementations.compiled(COLUMNS, Y, *rule) == pytest.approx(expected, abs=1e-11)
    single = implementations.compiled(COLUMNS.astype(np.float32), Y.astype(np.float32), *rule)
    assert single.dtype == np.float32
    assert 1e-9 < np.abs(single - expected).max() < 1e-4


def test_the_implementations_stop_at_the_same_sweep():
    rule = 0.05, 0.0, 1e-2, 500
    coef = implementations.compiled(COLUMNS, Y, *rule)
    assert coef != pytest.approx(scikit_learn(0.05, 0.0), abs=1e-4)
    assert implementations.recomputing(X, Y, *rule) == pytest.approx(coef)
    assert implementations.updating(X, Y, *rule) == pytest.approx(coef)


@pytest.mark.parametrize("l1_ratio", [1.0, 0.5, 0.0])
def test_the_race_is_measured_from_the_true_optimum(l1_ratio):
    result = race.race(PROBLEM, l1_ratio, 0.05)
    l1, l2 = result.lam * l1_ratio, result.lam * (1 - l1_ratio)
    optimum = scikit_learn(l1, l2)
    assert result.optimum == pytest.approx(optimum, abs=1e-10)
    run = result.runs["Coordinate descent"]
    miss = np.linalg.norm(scikit_learn(l1, l2, int(run.sweeps[3])) - optimum)
    assert run.distance[3] == pytest.approx(miss / np.linalg.norm(optimum))
    assert run.finished
    assert not result.runs["Subgradient"].finished
    assert ("LARS" in result.exact) == (l1_ratio > 0)
    assert all(mark.distance < 1e-10 for mark in result.exact.values())


@pytest.fixture
def small_ladder(monkeypatch):
    monkeypatch.setattr(ladder, "FEATURES", (10, 20, 40))
    monkeypatch.setattr(ladder, "PROBLEM", Simulation(n=200, correlation=0.7))


@pytest.mark.usefixtures("small_ladder")
def test_fixed_sweeps_cost_accuracy_and_the_others_do_not():
    result = ladder.time_ladder(3, budget=1e6)
    limits = {ladder.SINGLE: 1, ladder.OWN: 1e-10, "scikit-learn": 1e-2}
    assert len(result.distance) == 7
    for name, distances in result.distance.items():
        assert (distances < limits.get(name, 1e-6)).all()
    assert (result.distance[ladder.SINGLE] > 1e-2).all()
    assert ((result.rounding > 0) & (result.rounding < 1e-5)).all()


@pytest.mark.usefixtures("small_ladder")
def test_the_ladder_keeps_to_its_budget_without_scikit_learn(monkeypatch):
    laps = []

    def one_second(run):
        laps.append(1)
        return run(), 1

    monkeypatch.setattr(ladder, "timed", one_second)
    monkeypatch.setattr(ladder, "perf_counter", lambda: 2 * sum(laps))
    monkeypatch.setattr(ladder, "find_spec", lambda _: None)
    result = ladder.time_ladder(3, budget=20)
    assert "scikit-learn" not in result.seconds
    assert list(result.features) == [10, 20]
    assert np.isnan(result.seconds[ladder.RECOMPUTED][1])
    assert result.seconds[ladder.OWN][1] == 1
    assert 2 * sum(laps) <= 20


FRESH_START = """
import sys
from numba.core import event
from shrinklab.pages.lab.solvers import ladder, race
from shrinklab.datasets import Simulation
from shrinklab.solvers.reference import implementations

def watched(run):
    with event.install_recorder("numba:compiler_lock") as compiling:
        result = run()
    assert not compiling.buffer, run
    return result, 1e-6

ladder.timed = race.timed = watched
race.race(Simulation(), 0.5, 0.05)
assert "sklearn" not in sys.modules
implementations.recomputing = implementations.updating  # the same kernel, without the wait
ladder.time_ladder(5, budget=1e6)
assert "sklearn" in sys.modules
"""


def test_no_kernel_loads_inside_a_timing_and_scikit_learn_waits_for_the_ladder():
    subprocess.run([sys.executable, "-c", FRESH_START], check=True, cwd=Path(__file__).parents[3])
