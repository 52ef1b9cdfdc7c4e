"""Leaks in every outcome, rows that a fit hangs on, logs, and answers that are not unique."""

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from shrinklab.analysis.diagnosis.checks import diagnose
from shrinklab.analysis.diagnosis.influence import cooks_distances, influences
from shrinklab.analysis.diagnosis.leak_search import find_leaks
from shrinklab.analysis.diagnosis.leaks import leaks
from shrinklab.analysis.diagnosis.logs import better_logs
from shrinklab.analysis.model import Model
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Study
from shrinklab.analysis.validation.folds import Scheme
from shrinklab.analysis.validation.scores import honest_score
from shrinklab.datasets import DataError, load_builtin, read_table
from tests.patients import OUTCOMES, as_csv, patients
from tests.studies import changed, public_study, sparse_data, study_of, study_of_columns


def study_on(frame, **settings):
    return Study(read_table(as_csv(frame), "t.csv"), Spec(**settings))


def found(study):
    return {finding.check: finding for finding in diagnose(study)}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("bad", [0, 1, 4])
@pytest.mark.parametrize("kind", ["share", "parts", "log", "product"])
def test_a_leak_survives_noise_and_a_few_bad_cells(kind, bad, seed):
    rng = np.random.default_rng(seed)
    X = np.exp(rng.normal(size=(300, 12)) / 2)
    y = X[:, 3] * X[:, 7] if kind == "product" else X[:, 3] + X[:, 7]
    if kind in ("share", "log"):
        y = y + rng.uniform(0, 3, 300)
        X[:, 5] = 0.03 * y if kind == "share" else np.log(y**4) ** 5
    wanted = (5,) if kind in ("share", "log") else (3, 7)
    X[:, wanted[0]] *= 1 + 0.01 * rng.normal(size=300)
    X[rng.choice(300, bad), wanted[0]] = 99999
    assert wanted in [leak.features for leak in find_leaks(X, y)]


def test_a_leak_is_found_behind_a_log():
    frame = patients("gaussian").assign(tax=lambda f: (0.2 * f["cost"]).round())
    (leak,) = leaks(study_on(frame, target="cost", logs=("cost", "tax")))
    assert "“tax” gives the target away" in leak.title


@pytest.mark.parametrize(
    "giveaway",
    [
        lambda ill, rng: ill ^ (np.arange(len(ill)) % 60 == 0),
        lambda ill, rng: np.where(ill, rng.uniform(1, 9, len(ill)), 0).round(1),
        lambda ill, rng: np.where(
            ill, rng.choice(["u", "v"], len(ill)), rng.choice(["w", "x", "z"], len(ill))
        ),
        lambda ill, rng: np.where(ill, rng.normal(size=len(ill)).round(2), np.nan),
    ],
)
def test_a_column_that_tells_yes_from_no_is_a_leak(giveaway):
    frame = patients("binomial")
    frame.insert(0, "after", giveaway(frame["ill"].eq("Yes").to_numpy(), np.random.default_rng(0)))
    study = study_on(frame, target="ill")
    (leak,) = leaks(study)
    assert "“after”" in leak.title
    assert leaks(Study(study.table, leak.remedy.applied_to(study.spec))) == []


def test_a_copy_of_the_survival_time_is_a_leak_and_honest_data_have_none():
    frame = patients("cox").assign(stay=lambda f: (f["days"] / 7).round(2))
    assert "“stay”" in leaks(study_on(frame, **OUTCOMES["cox"]))[0].title
    for name in ("breast-cancer", "brain-cancer", "credit", "hitters"):
        assert leaks(Study(load_builtin(name), Spec())) == []


def test_separation_and_few_events_are_reported():
    X, _ = sparse_data(60, 3)
    study = study_of(X, 1.0 * (X[:, 0] + X[:, 1] > 1.2))
    assert {"separation", "events"} <= found(study).keys()
    assert np.isnan(Model(study, study.cv.lam_min).relaxed.intercept)
    assert not {"separation", "events"} & found(study_on(patients("binomial"))).keys()


def test_overdispersion_is_reported_and_counts_are_offered_poisson():
    frame = patients("poisson")
    assert "dispersion" not in found(
        study_on(frame.dropna(), **OUTCOMES["poisson"], logs=("marker",))
    )
    assert found(study_on(frame, target="visits"))["counts"].remedy.changes["family"] == "poisson"
    frame["visits"] *= 5
    assert "dispersion" in found(study_on(frame, **OUTCOMES["poisson"]))


def test_cook_s_distances_are_those_of_refitting_without_each_row():
    X, y = sparse_data(40, 3)
    A = np.c_[np.ones(40), X]
    fitted = A @ np.linalg.lstsq(A, y)[0]
    moved = [
        A @ np.linalg.lstsq(np.delete(A, i, 0), np.delete(y, i))[0] - fitted for i in range(40)
    ]
    expected = np.sum(np.square(moved), axis=1) / (4 * np.sum((y - fitted) ** 2) / 36)
    assert cooks_distances(Model(study_of(X, y), 0.0)) == pytest.approx(expected)


def test_the_rows_and_rare_levels_that_a_fit_hangs_on_are_named():
    X, y = sparse_data(80, 3)
    assert influences(Model(study_of(X, y), 0.05)) == []
    X[11, 0], y[30] = 9, 60
    kinds = np.where(np.arange(80) == 30, "lift", np.resize(["shed", "none"], 80))
    study = study_of_columns({"a": X[:, 0], "b": X[:, 1], "extra": kinds, "y": y})
    rare, rows = influences(Model(study, 0.05))
    assert "“extra=lift”" in rare.detail and "from row 31" in rare.detail
    assert rows.title.startswith("The fit hangs on row")
    assert "12" in rows.title


def test_ames_hangs_on_one_lift():
    study = public_study("AmesHousing.txt")
    assert "Misc Feature=Elev" in influences(Model(study, study.cv.lam_min))[0].detail


def test_logs_are_offered_where_they_predict_better_and_not_otherwise():
    study = study_on(patients("gaussian"), target="cost")
    assert found(study)["logs"].remedy.changes == {"logs": ("cost", "marker")}
    assert better_logs(changed(study, logs=("cost", "marker"))) is None
    frame = patients("gaussian").dropna().assign(cost=lambda f: 50 + 10 * f["marker"] + f.index % 7)
    assert better_logs(study_on(frame, target="cost")) is None


def test_on_ames_the_automatic_logs_gain_what_is_published():
    def error(logs):
        return honest_score(changed(study, logs=logs), "min").measures()["rmse_log"].value

    shares = []
    for seed in range(4):
        study = changed(public_study("AmesHousing.txt"), holdout=0.5, holdout_seed=seed)
        columns = better_logs(study).columns
        automatic = error(columns)
        shares.append(automatic / error(("SalePrice",)))
    # Over such splits, against the price's log alone, that is from 0.130 to 0.118.
    assert np.mean(shares) < 0.118 / 0.130

    logged = changed(study, logs=columns)
    train, test, lam = study.design, study.design.held_out, logged.cv.lam_min
    X = np.vstack([train.X, test.X])
    for j in np.flatnonzero(np.isin(train.names, columns)):
        X[:, j] = np.log(X[:, j] + (np.nanmin(X[:, j]) == 0))
    peer = make_pipeline(
        SimpleImputer(), StandardScaler(), Lasso(lam, precompute=True, tol=1e-8, max_iter=10**5)
    )
    old, new = X[: len(train.y)], X[len(train.y) :]
    # Levels that coincide in training make only the fitted values unique.
    fitted, expected = logged.fit_at(lam), peer.fit(old, np.log(train.y)).predict(old)
    assert fitted.predict(old) == pytest.approx(expected, abs=1e-4)
    misses = fitted.predict(new) - np.log(test.y)
    assert automatic == pytest.approx(np.sqrt(np.mean(misses**2)))


def test_labels_give_the_folds_that_ran_and_one_split_is_refused():
    X, y = sparse_data(40, 2)
    columns = {"a": X[:, 0], "site": np.arange(40) % 4, "half": np.arange(40) // 20, "y": y}
    study = study_of_columns(columns, fold_by=Scheme.GROUP, fold_column="site")
    assert study.plan.describe(ran=study.folds_run) == "4 by “site”"
    with pytest.raises(DataError, match="one split only"):
        _ = study_of_columns(columns, fold_by=Scheme.TIME, fold_column="half").cv


@pytest.mark.parametrize("yes_no", [False, True])
def test_copies_share_a_fold_and_a_side_of_the_hold_out_by_default(yes_no):
    X, y = sparse_data(100)
    y = 1.0 * (y > 3) if yes_no else y
    study = study_of(np.r_[X, X[:40]], np.r_[y, y[:40]], holdout=0.3)
    assert "copies together" in study.plan.describe()
    assert set(study.design.rows % 100).isdisjoint(study.design.held_out.rows % 100)
    assert not study_of(X, y).plan.copies_together


def stand_ins(study, lam):
    return [{study.design.names[j] for j in group} for group in Model(study, lam).stand_ins]


def test_features_that_can_stand_in_for_each_other_are_named():
    rng = np.random.default_rng(0)
    quarter, metres = np.arange(48) % 4, rng.uniform(1, 3, 48)
    y = 10 * quarter + 5 * metres + rng.normal(size=48)
    frame = pd.DataFrame(
        {"q": np.array([*"abcd"])[quarter], "m": metres, "cm": 100 * metres, "y": y}
    )
    study = study_on(frame)
    assert stand_ins(study, 0.1) == [{"q=a", "q=b", "q=c", "q=d"}, {"m", "cm"}]
    assert "can stand in for each other" in Model(study, 0.1).notes[0]
    assert stand_ins(changed(study, l1_ratio=0.5), 0.1) == []
    assert stand_ins(study_on(frame.drop(columns="cm").query("q != 'd'")), 0.1) == []
    assert stand_ins(study_of(*sparse_data(30, 200)), 0.01) == []
