import numpy as np
import pandas as pd
import pytest

from shrinklab.analysis.outcome_choice import OutcomeQuestion
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Study
from shrinklab.datasets import DataError, Role, Simulation, guess_target, read_table, simulate
from shrinklab.datasets.outcome import Outcome, OutcomeKind
from tests.patients import as_csv, patients
from tests.tables import public_table

YES_NO, COUNT, SURVIVAL, NUMBER = map(OutcomeKind, ["binomial", "poisson", "cox", "gaussian"])


def table_with(**columns):
    rows = len(next(iter(columns.values())))
    frame = pd.DataFrame({"x": np.random.default_rng(0).normal(size=rows).round(6), **columns})
    return read_table(as_csv(frame), "t.csv")


@pytest.mark.parametrize(
    ("common", "rare", "event"),
    [
        ("Yes", "no", "Yes"),
        ("TRUE", "FALSE", "TRUE"),
        (1, 0, "1"),
        (1, -1, "1"),
        ("dead", "alive", "dead"),
        ("阳性", "阴性", "阳性"),
        ("positive", "negative", "positive"),
        ("cancer", "healthy", "cancer"),
        ("cat", "dog", "dog"),
        ("dog", "cat", "cat"),
    ],
)
def test_two_values_are_yes_or_no_with_the_natural_event_or_else_the_rarer(common, rare, event):
    table = table_with(result=[common, common, rare] * 10)
    design = Study(table, Spec()).design
    assert design.outcome == Outcome("result", YES_NO, event)
    assert design.y[:3].tolist() == ([1, 1, 0] if str(common) == event else [0, 0, 1])


def test_least_squares_on_two_values_stays_on_request():
    study = Study(table_with(y=["Yes", "no", "no"] * 10), Spec(family=NUMBER))
    assert (study.quadratic, study.design.target_levels) == (True, ("no", "Yes"))


def test_one_class_is_fitted_against_the_rest_once_it_is_chosen():
    table = table_with(kind=["a", "b", "c"] * 10)
    with pytest.raises(OutcomeQuestion, match="--event") as asked:
        Study(table, Spec(target="kind"))
    answer = [*asked.value.answers.values()][1]
    assert Study(table, Spec(target="kind", **answer)).design.y[:4].tolist() == [0, 1, 0, 0]


@pytest.mark.parametrize(
    ("time", "status"),
    [
        ("time", "status"),
        ("OS_MONTHS", "OS_STATUS"),
        ("futime", "death"),
        ("followUpDays", "Event"),
        ("生存时间", "生存状态"),
    ],
)
def test_a_time_beside_a_status_is_never_fitted_unasked(time, status):
    table = table_with(**{time: np.arange(30) * 7 % 41 + 1.5, status: [1, 2, 2] * 10})
    assert guess_target(table) == status
    for target in (time, status):
        with pytest.raises(OutcomeQuestion, match="--time") as asked:
            Study(table, Spec(target=target))
        proposed = Spec(target=target).replace(**asked.value.answers["Fit survival"])
        assert proposed.outcome(table) == Outcome(status, SURVIVAL, "2", time)
    assert Study(table, Spec(target=time, family=NUMBER)).quadratic
    assert Study(table, Spec(target="x")).quadratic


def test_other_kinds_of_status_ask_nothing():
    table = table_with(marital_status=["single", "married"] * 15, years=np.arange(30) % 11)
    assert Study(table, Spec(target="years")).quadratic


@pytest.mark.parametrize(
    ("name", "values"),
    [("status", [0, 1, 2]), ("censored", [0, 1, 1]), ("status", ["left", "right", "left"])],
)
def test_an_unclear_event_is_asked_for(name, values):
    table = table_with(time=np.arange(30) % 13 + 0.5, **{name: values * 10})
    with pytest.raises(OutcomeQuestion, match="--event"):
        Study(table, Spec(target=name, family=SURVIVAL))


def test_the_public_files():
    assert Spec().outcome(public_table("Heart.csv")) == Outcome("AHD", YES_NO, "Yes")
    lung = Study(public_table("lung.csv"), Spec(family=SURVIVAL))
    assert (lung.outcome, lung.design.y[:, 1].sum()) == (
        Outcome("status", SURVIVAL, "2", "time"),
        165,
    )
    pbc = Study(public_table("pbc.csv"), Spec(family=SURVIVAL, event="2"))
    assert (pbc.design.y[:, 1].sum(), "time" in pbc.design.names) == (161, False)
    for name, target in {
        "prostate.data": "lpsa",
        "Hitters.csv": "Salary",
        "day.csv": "cnt",
    }.items():
        assert guess_target(public_table(name)) == target


def test_few_events_get_fewer_stratified_folds_and_too_few_a_refusal():
    study = Study(table_with(y=[1] * 3 + [0] * 117), Spec())
    assert study.folds_run == len(study.cv.fold_errors) == 3
    assert study.plan.describe(ran=study.folds_run) == "3 shuffled"
    with pytest.raises(DataError, match="Too few events: “y” is “1” in 2 training rows"):
        Study(table_with(y=[1] * 2 + [0] * 118), Spec())


def test_a_hold_out_takes_its_share_of_the_events():
    table = table_with(y=[1] * 10 + [0] * 110)
    for seed in range(5):
        held = Study(table, Spec(holdout=0.3, holdout_seed=seed)).design.held_out
        assert (len(held.y), held.y.sum()) == (36, 3)


def test_a_row_with_no_exposure_is_named():
    spec = Spec(target="y", exposure="years")
    design = Study(table_with(years=[1, 2, 0, 4, 2], y=[1, 3, 0, 2, 5]), spec).design
    assert "Left out row 3, where the exposure “years” is 0." in design.notes
    assert design.offset == pytest.approx(np.log([1, 2, 4, 2]))
    with pytest.raises(DataError, match="Row 3 has a count"):
        Study(table_with(years=[1, 2, 0, 4, 2], y=[1, 3, 7, 2, 5]), spec)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"target": "marker", "family": COUNT}, "is no count"),
        ({"target": "marker", "family": YES_NO}, "has over 30 values"),
        ({"target": "ill", "event": "maybe"}, "has no value “maybe”"),
        ({"target": "ill", "time": "ward"}, "cannot be the time"),
        ({"target": "ill", "family": YES_NO, "exposure": "age"}, "is for counts"),
        ({"target": "ill", "logs": ("ill",)}, "only if fitted as a number"),
        ({"target": "ill", "logs": ("ward",)}, "is a category"),
        ({"target": "ill", "powers": {"age": 9}}, "from 2 to 5"),
    ],
)
def test_an_impossible_outcome_or_transform_is_refused(changes, cause):
    with pytest.raises(DataError, match=cause):
        Study(read_table(as_csv(patients("binomial")), "t.csv"), Spec(**changes))


def test_logs_and_powers_are_features():
    frame = patients("gaussian").assign(kids=np.arange(150) % 5)
    spec = Spec(target="cost", logs=("cost", "marker", "kids"), powers={"age": 3})
    design = Study(read_table(as_csv(frame), "t.csv"), spec).design
    X, centre = dict(zip(design.names, design.X.T, strict=True)), round(frame["age"].mean())
    np.testing.assert_allclose(design.y, np.log(frame["cost"]))
    np.testing.assert_allclose(X["log(marker)"], np.log(frame["marker"]))
    np.testing.assert_allclose(X["log(1 + kids)"], np.log1p(frame["kids"]))
    np.testing.assert_allclose(X[f"(age − {centre})³"], (frame["age"] - centre) ** 3)


def test_an_unpenalised_category_has_a_baseline_and_survives_any_lambda():
    table = read_table(as_csv(patients("binomial")), "t.csv")
    study = Study(table, Spec(roles={"size": Role.UNPENALISED_CATEGORY}))
    kept = np.flatnonzero(study.fit_at(1e3).coef)
    assert [study.design.names[j] for j in kept] == ["size=2", "size=3"]


def test_a_level_called_missing_is_not_a_blank():
    design = Study(
        table_with(g=["a", "(missing)", None, "b"] * 5, y=np.arange(20.0) ** 2), Spec()
    ).design
    assert design.X[:4, 1:].sum(axis=0).tolist() == design.X[:4, 1:].sum(axis=1).tolist() == [1] * 4


@pytest.mark.parametrize("kind", [YES_NO, COUNT, SURVIVAL])
def test_the_simulator_s_truth_is_what_a_large_sample_finds(kind):
    table = simulate(Simulation(8000, 4, 3, outcome=kind))
    study = Study(table, Spec(folds=2))
    assert study.outcome.kind is kind
    assert study.fit_at(0.0).coef == pytest.approx(study.truth, abs=0.15)
    assert Study(table, Spec(family=NUMBER)).truth is None
