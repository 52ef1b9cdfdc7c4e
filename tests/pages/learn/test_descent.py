import json
from base64 import b64decode

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shrinklab.analysis.study import Study
from shrinklab.datasets import Role, Simulation, simulate, table_from_arrays
from shrinklab.pages.learn.descent.playback import Playback
from shrinklab.pages.learn.descent.replay import WHOLE, Replay, plan_timeline
from shrinklab.pages.learn.descent.runs import OnData, Runner, Toy, telling_pair
from shrinklab.pages.learn.descent.scenes import descent_lesson
from shrinklab.solvers import fit, kkt_violations, objective
from tests.shown import diabetes
from tests.studies import spec_of

STEPS = ["part", "coordinate", "sweep"]


def playback_of(source, runner=Runner(), step="coordinate", sweeps=10_000):  # noqa: B008
    task = source.task()
    return Playback([runner], [Replay(task, runner.run(task, sweeps))], step, 0, 400)


def text_at(packed, frame):
    return packed["rows"][packed["index"][frame] if packed["index"] else frame]


def numbers_at(packed, frame):
    values = np.frombuffer(b64decode(packed["bdata"]), "<f4").reshape(-1, packed["width"])
    if "frames" not in packed:
        return values[0]
    return values[packed["index"][frame] if packed["index"] else frame]


def panel_titled(content, title):
    return next(panel for panel in content["rows"][0] if panel["title"].startswith(title))


def content_of(*arguments):
    return json.loads(descent_lesson(*arguments).scene.json)


@pytest.mark.parametrize("l1_ratio", [1, 0.5, 0])
@pytest.mark.parametrize(
    "runner", [Runner(), Runner("reversed", "warm"), Runner("random"), Runner("greedy")]
)
def test_the_last_frame_of_a_converged_run_equals_fit(l1_ratio, runner):
    study = diabetes(l1_ratio=l1_ratio)
    content = content_of(OnData(study, 3.0), (runner,))
    bars = next(m for m in panel_titled(content, "Coefficients")["marks"] if m["kind"] == "bars")
    expected = fit(study.design.X, study.design.y, 3.0, l1_ratio).std_coef
    np.testing.assert_allclose(numbers_at(bars["x"], -1), expected, atol=1e-4)
    assert "Converged" in text_at(content["readout"], -1)


def test_by_default_a_frame_is_one_update():
    study = diabetes()
    lesson = descent_lesson(OnData(study, study.resolve("min")))
    assert not lesson.thinned
    np.testing.assert_array_equal(lesson.scene.values, np.arange(len(lesson.scene.values)))


@pytest.mark.parametrize("roles", [(), (("AGE", Role.WEIGHT), ("S2", Role.UNPENALISED))])
def test_distances_and_checks_agree_with_the_solver(roles):
    playback = playback_of(OnData(diabetes(l1_ratio=0.5, roles=roles), 3.0))
    task, standing = playback.task, playback.standing
    arguments = task.l1, task.l2, task.factors
    values = [objective(task.X, task.y, coef, *arguments) for coef in standing.coefs]
    np.testing.assert_allclose(playback.replay.minimum + standing.gaps, values, rtol=1e-12)
    misses = np.array([kkt_violations(task.X, task.y, coef, *arguments) for coef in standing.coefs])
    np.testing.assert_array_equal(standing.passing, misses <= 1e-7 * task.l1)
    assert standing.failing[0] > 0 == standing.failing[-1]


def test_each_part_lights_its_line_and_the_scatter_has_the_slope_in_the_formula():
    source = Toy(0.8, 0.3, 0.5)
    content, playback = content_of(source, (Runner(),), "part"), playback_of(source, step="part")
    for frame in range(11, 16):
        lit = ["lit" in text_at(cell["text"], frame) for cell in content["rows"][1]]
        assert lit == [line == frame - 11 for line in range(5)]
    dots, update = panel_titled(content, "Residual")["marks"][0], playback.updates[2]
    column = numbers_at(dots["x"], 11) / numbers_at(dots["x"], 11).std()
    before, after = (np.mean(column * numbers_at(dots["y"], frame)) for frame in (11, 15))
    assert before == pytest.approx(update.z, rel=1e-5)
    assert after == pytest.approx(update.z - update.new, rel=1e-5)
    assert update.new == pytest.approx((update.z - 0.15) / 1.15)


def test_the_staircase_on_two_real_features_ends_at_the_real_fit():
    study = diabetes()
    pair = telling_pair(study, 1.0)
    playback = playback_of(OnData(study, 1.0, pair))
    expected = study.fit_at(1.0).std_coef[[study.design.names.index(name) for name in pair]]
    np.testing.assert_allclose(playback.standing.coefs[-1], expected, atol=1e-5)
    assert playback.replay.minimum == pytest.approx(playback_of(OnData(study, 1.0)).replay.minimum)
    assert (np.count_nonzero(np.diff(playback.standing.coefs, axis=0), axis=1) <= 1).all()


def test_a_run_that_ends_at_another_optimum_says_so():
    wide = Study(simulate(Simulation(n=10, p=30)), spec_of("y"))
    assert "Other answers" in text_at(content_of(OnData(wide, 0.0))["readout"], -1)
    assert "Other answers" not in text_at(content_of(OnData(wide, 0.1))["readout"], -1)


def test_balanced_categories_end_at_the_models_answer_or_say_that_they_did_not():
    levels = np.eye(4)[np.arange(80) % 4]
    y = levels @ [-30, 0, 5, 40] + np.random.default_rng(0).normal(size=80)
    source = OnData(Study(table_from_arrays("quarters", levels, y), spec_of("y")), 0.03)
    for runner in Runner(), Runner("reversed"):
        playback = playback_of(source, runner)
        same = np.allclose(playback.trace.coef, playback.task.best, atol=1e-3)
        verdict = text_at(content_of(source, (runner,))["readout"], -1)
        assert ("not the one that the Fit pages report" in verdict) != same
    ends = [playback_of(source, Runner(order)).trace.coef for order in ("cyclic", "reversed")]
    assert not np.allclose(*ends, atol=0.1)


def test_a_run_cut_short_says_so():
    content = content_of(Toy(0.99, 0.1, 1), (Runner(), Runner("reversed")), "coordinate", 3)
    assert "Stopped unconverged" in text_at(content["readout"], -1)
    assert "stopped unconverged after 3 sweeps" in content["note"]
    assert not any("Converged" in text for text in content["readout"]["rows"])


@settings(derandomize=True, max_examples=80, deadline=None)
@given(
    st.lists(st.integers(1, 5000), min_size=1, max_size=2),
    st.integers(1, 500),
    st.sampled_from(STEPS),
    st.integers(0, 10**7),
)
def test_a_timeline_is_short_and_reaches_any_update(sweeps, features, step, focus):
    lengths = [count * features for count in sweeps]
    timeline = plan_timeline(lengths, features, step, focus, 200)
    assert len(timeline.values) <= 205
    assert (np.diff(timeline.values) > 0).all()
    assert {0, *lengths} <= set(timeline.values)
    if step != "sweep":
        wanted = min(focus + 1, lengths[0])
        assert wanted in timeline.updates or focus >= lengths[0]
        if step == "part" and focus < lengths[0]:
            assert WHOLE not in timeline.parts[timeline.updates == wanted]


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize(("n", "p"), [(60, 450), (5000, 24)])
def test_large_runs_stay_small_and_say_what_was_thinned(step, n, p):
    X, y = Simulation(n=n, p=p, correlation=0.998).draw(np.random.default_rng(0))
    study = Study(table_from_arrays("a.csv", X, y), spec_of("y", l1_ratio=0.1))
    lesson = descent_lesson(OnData(study, 0.002), (Runner(), Runner("random")), step, 1500)
    note = json.loads(lesson.scene.json)["note"]
    assert lesson.scene.nbytes < 1_000_000
    assert "Thinned" in note
    assert ("largest of 450" in note) == (p == 450)
    assert ("100 of 5,000 rows" in note) == (n == 5000 and step == "part")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize(
    "source",
    [
        lambda: Toy(0.999, 0.0, 1),
        lambda: Toy(-0.999, 0.3, 0),
        lambda: Toy(0.0, 100.0, 1),
        lambda: OnData(diabetes(), 1e100),
        lambda: OnData(diabetes(standardize=False, intercept=False), 0.0, ("S1", "S5")),
        lambda: OnData(Study(simulate(Simulation(p=1)), spec_of("y")), 0.1),
        lambda: OnData(Study(simulate(Simulation(n=10, p=30)), spec_of("y")), 0.0),
    ],
)
def test_extreme_settings_draw_finite_axes_and_numbers(source, step):
    content = content_of(source(), (Runner(), Runner(start="warm")), step, 300)
    for panel in content["rows"][0]:
        for axis in ("xaxis", "yaxis"):
            low, high = panel["figure"]["layout"][axis]["range"]
            assert np.isfinite([low, high]).all()
            assert low != high
    assert "undefined" not in json.dumps(content)


def test_stepping_by_part_opens_where_there_is_something_to_add_back():
    lesson = descent_lesson(OnData(diabetes(), 1.0), step="part")
    opening = text_at(
        json.loads(lesson.scene.json)["readout"], lesson.scene.frame_of(lesson.opening)
    )
    assert opening.startswith("Sweep 2. Add 41.")
