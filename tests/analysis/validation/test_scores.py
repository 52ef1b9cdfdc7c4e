import json

import numpy as np
import pytest
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from shrinklab.analysis.study import Study
from shrinklab.analysis.validation.folds import FoldPlan, Scheme, make_folds
from shrinklab.analysis.validation.holdout import HoldOut
from shrinklab.analysis.validation.scores import compare, honest_score, nested_score
from shrinklab.datasets import DataError, Simulation, load_builtin, simulate, table_from_arrays
from shrinklab.figures.model.fit import fit_scene
from shrinklab.figures.model.scores import scores_scene
from shrinklab.solvers import lambda_grid
from tests.studies import spec_of
from tests.tables import houses, table_of

DIABETES = load_builtin("diabetes")


def lasso(lam):
    return make_pipeline(StandardScaler(), Lasso(lam, tol=1e-12, max_iter=10**6))


def with_column(name, cells):
    return table_of([[*row, cell] for row, cell in zip(houses(), [name, *cells], strict=True)])


def test_all_contenders_are_scored_on_the_same_folds():
    study = Study(DIABETES, spec_of("Y", folds=FoldPlan(5, seed=3)))
    X, y = study.design.X, study.design.y
    split = PredefinedSplit(make_folds(study.spec.fold_plan, DIABETES, study.design))
    found = {one.name: one for one in compare(study, 0.5)}
    assert list(found) == ["Lasso", "Ridge", "Elastic net", "Least squares", "The mean"]
    for name, model, columns in [
        ("Lasso", lasso(found["Lasso"].lam), X),
        ("Least squares", LinearRegression(), X),
        ("The mean", LinearRegression(), 0 * X),
    ]:
        predicted = cross_val_predict(model, columns, y, cv=split)
        assert found[name].error == pytest.approx(np.mean((y - predicted) ** 2), rel=1e-7)


def test_nested_folds_agree_with_scikit_learn():
    plan = FoldPlan(3)
    study = Study(simulate(Simulation(45, 4, 2)), spec_of("y", folds=plan))
    design, score = study.design, nested_score(study, "min")
    outer = make_folds(plan, study.table, design) == 0
    inner = design.take(np.flatnonzero(~outer))
    split = PredefinedSplit(make_folds(plan, study.table, inner))
    best = min(
        lambda_grid(inner.X, inner.y),
        key=lambda lam: np.sum(
            (inner.y - cross_val_predict(lasso(lam), inner.X, inner.y, cv=split)) ** 2
        ),
    )
    expected = lasso(best).fit(inner.X, inner.y).predict(design.X[outer])
    np.testing.assert_allclose(score.predicted[outer[score.rows]], expected, rtol=1e-6)


@pytest.mark.parametrize("hold_out", [HoldOut(), HoldOut(0.3)])
def test_a_rows_own_target_never_reaches_its_honest_prediction(hold_out):
    X, y = Simulation(60, 30).draw(np.random.default_rng(0))

    def score(y):
        settings = spec_of("y", folds=FoldPlan(4), hold_out=hold_out)
        return honest_score(Study(table_from_arrays("t", X, y), settings), "min")

    before = score(y)
    y[before.rows[0]] += 1000
    assert score(y).predicted[0] == before.predicted[0]


def test_a_share_is_seeded_and_keeps_groups_and_times_apart():
    table = with_column("shop", [f"s{row // 3}" for row in range(60)])

    def split(seed=0, **plan):
        design = Study(
            table, spec_of("price", folds=FoldPlan(**plan), hold_out=HoldOut(0.25, seed))
        ).design
        assert len(design.rows) + len(design.held_out.rows) == 58
        return set(design.rows), set(design.held_out.rows)

    assert split() == split() != split(seed=1)
    training, held = split(scheme=Scheme.GROUP, column="shop")
    assert {row // 3 for row in training}.isdisjoint(row // 3 for row in held)
    training, held = split(scheme=Scheme.TIME)
    assert max(training) < min(held)


@pytest.mark.parametrize(
    ("name", "cells", "held"),
    [
        ("train", ["T", "F", "F"], "F"),
        ("is_test", [1, 1, 0], "1"),
        ("split", ["train", "test", "test", "valid"], "test"),
        ("part", ["a", "a", "b"], "b"),
    ],
)
def test_the_held_out_value_is_guessed(name, cells, held):
    table, hold_out = with_column(name, (cells * 20)[:60]), HoldOut(column=name)
    assert hold_out.marker(table) == held
    design = Study(table, spec_of("price", hold_out=hold_out)).design
    assert design.left_out == {name: "it marks the held-out rows"}


@pytest.mark.parametrize(
    "hold_out",
    [
        HoldOut(0.99),
        HoldOut(-1),
        HoldOut(column="area"),
        HoldOut(column="price"),
        HoldOut(column="town", value="Oslo"),
    ],
)
def test_an_impossible_hold_out_is_refused(hold_out):
    with pytest.raises(DataError):
        Study(table_of(houses()), spec_of("price", hold_out=hold_out))


@pytest.mark.parametrize(
    ("simulation", "changes"),
    [
        (Simulation(4, 1), {}),
        (Simulation(12, 200), {"l1_ratio": 0.0, "intercept": False}),
        (Simulation(40, 3, noise=0), {"folds": FoldPlan(scheme=Scheme.LEAVE_ONE_OUT)}),
        (Simulation(80, 3, 0), {"folds": FoldPlan(scheme=Scheme.TIME)}),
        (Simulation(30_000, 2), {"hold_out": HoldOut(0.5), "l1_ratio": 0.5}),
    ],
)
@pytest.mark.parametrize("choice", ["1se", 0.0, 1e9])
def test_scenes_stand_at_extreme_settings(simulation, changes, choice):
    study = Study(simulate(simulation), spec_of("y", **changes))
    score = honest_score(study, choice)
    scenes = (
        fit_scene(study, study.resolve(choice)),
        scores_scene(study, choice, compare(study, 0.5), score),
    )
    for scene in scenes:
        assert scene.nbytes < 2**20
        assert "NaN" not in scene.json
    readout = json.loads(scenes[1].json)["readout"]["rows"][0]
    assert ("no honest score" in readout) == (simulation.n == 4)
    nested_by_hand = choice != "1se" and simulation.n not in (4, 30_000)
    assert ("not your own λ" in readout) == nested_by_hand
