from dataclasses import replace

import numpy as np
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from shrinklab.analysis.diagnosis.checks import CHECKS, diagnose, passed_checks
from shrinklab.analysis.diagnosis.leak_search import find_leaks
from shrinklab.analysis.study import Study
from shrinklab.analysis.validation.folds import FoldPlan, Scheme
from shrinklab.datasets import Simulation, simulate
from shrinklab.solvers import assign_folds
from tests.studies import PUBLIC_TARGETS, changed, public_study, sparse_data, spec_of, study_of


def found(study):
    return {finding.check: finding for finding in diagnose(study)}


def noise(seed=1, n=80, p=12):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, p)), rng.normal(size=n)


def test_every_check_is_silent_on_healthy_data():
    study = study_of(*sparse_data(200))
    assert diagnose(study) == []
    assert len(passed_checks(study, [])) == len(CHECKS) - 3  # those of the other families


def test_pure_noise_has_its_minimum_at_the_largest_lam_and_no_gain():
    X, y = noise()
    findings = found(study_of(X, y))
    assert "largest λ" in findings["edge"].text
    split = PredefinedSplit(assign_folds(80, 10))
    baseline = np.mean((y - cross_val_predict(DummyRegressor(), X, y, cv=split)) ** 2)
    assert f"scores {baseline:.4g}." in findings["no-gain"].text
    assert not {"rises", "leak"} & set(findings)


@pytest.mark.parametrize("seed", range(5))
def test_a_lucky_dip_on_wide_noise_is_no_gain(seed):
    assert "no-gain" in found(Study(simulate(Simulation(p=90, nonzero=0, seed=seed)), spec_of("y")))


def test_no_gain_works_in_time_order_and_spares_a_weak_but_certain_signal():
    assert "no-gain" in found(study_of(*noise(), folds=FoldPlan(scheme=Scheme.TIME)))
    assert "no-gain" not in found(study_of(*sparse_data(20_000, 3, noise=20)))


def test_a_model_that_needs_no_shrinking_only_rises_from_the_edge():
    study = Study(simulate(Simulation(p=5, noise=0)), spec_of("y"))
    findings = found(study)
    assert set(findings) == {"edge", "rises"}
    assert "smallest λ" in findings["edge"].text
    assert findings["edge"].remedy.changes == {"lam": 0}
    assert len(study.cv.lams) > 100  # the grid extended itself first


def test_a_column_in_huge_units_flattens_the_training_error_until_standardised():
    X, y = sparse_data(2000)
    X[:, 5] *= 1e8
    study = study_of(X, y, standardize=False)
    assert found(study)["flat"].remedy.changes == {"standardize": True}
    assert "flat" not in found(changed(study, standardize=True))


def test_a_sum_that_gives_the_target_away_is_written_out_and_can_be_left_out():
    X, y = sparse_data(300, 40)
    X[:, 7] = y + 2 * X[:, 20] - 50
    X[::9, 7] = np.nan
    study = study_of(X, y)
    leak = diagnose(study)[0]
    assert "x8 − 2 × x21 + 50 = y" in leak.text
    mended = Study(study.table, leak.remedy.applied_to(study.spec))
    assert "leak" not in found(mended)


@pytest.mark.parametrize(
    "disguise", [lambda y: y, lambda y: np.round(1.19 * y, 2), lambda y: -np.log(y + 20)]
)
@pytest.mark.parametrize("shape", [(5000, 8), (60, 3000)])
def test_the_target_in_disguise_is_a_leak(disguise, shape):
    X, y = sparse_data(*shape)
    X[:, 4] = disguise(y)
    assert [leak.features for leak in find_leaks(X, y)] == [(4,)]


def test_a_very_good_predictor_is_no_leak_and_neither_is_luck():
    assert find_leaks(*sparse_data(noise=0.05)) == []
    for seed in range(10):
        assert find_leaks(*sparse_data(50, 3000, noise=0.05, seed=seed)) == []
    for rows in (4, 6, 10, 30):
        assert find_leaks(*noise(n=rows, p=5000)) == []


def test_duplicated_rows_are_reported_until_they_share_a_fold():
    X, y = sparse_data(100)
    study = study_of(np.r_[X, X[:40]], np.r_[y, y[:40]], fold_copies=False)
    finding, folds = found(study)["copies"], assign_folds(140, 10)
    assert f"{2 * np.count_nonzero(folds[:40] != folds[100:])} rows of 140" in finding.text
    assert "copies" not in found(Study(study.table, finding.remedy.applied_to(study.spec)))
    assert "copies" in found(changed(study, folds=FoldPlan(scheme=Scheme.TIME)))


def test_rows_that_repeat_by_chance_are_not_reported():
    X = np.random.default_rng(0).integers(0, 2, (400, 4)).astype(float)
    assert "copies" not in found(study_of(X[:, :3], X[:, 0] + X[:, 3]))


def test_a_choice_that_jumps_is_reported_with_the_range_that_other_seeds_give():
    study = study_of(*sparse_data(30, 60, noise=4, seed=0), folds=FoldPlan(3))
    lams = [
        changed(study, folds=FoldPlan(3, seed)).cross_validate_at(study.cv.lams).lam_min
        for seed in range(5)
    ]
    finding = found(study)["seed"]
    assert f"from {min(lams):.4g} to {max(lams):.4g}" in finding.text
    assert finding.remedy.applied_to(study.spec).fold_plan == FoldPlan(3, repeats=10)


def test_folds_without_a_seed_are_not_said_to_pass_the_seed_check():
    study = study_of(*sparse_data(), folds=FoldPlan(scheme=Scheme.LEAVE_ONE_OUT))
    assert "seed" not in found(study)
    assert CHECKS["seed"].fault not in passed_checks(study, [])


def test_uncertified_fits_are_reported():
    study = study_of(*sparse_data())
    study.cv = replace(study.cv, converged=np.arange(len(study.cv.lams)) > 2)
    assert "At 3 of the" in found(study)["uncertified"].text


@pytest.mark.parametrize("name", PUBLIC_TARGETS)
def test_public_files_raise_only_their_known_alarms(name):
    alarms = {
        f.check: f.text for f in diagnose(public_study(name)) if f.serious or f.check == "seed"
    }
    expected = {"day.csv": {"leak"}}
    assert set(alarms) == expected.get(name, set())
    assert public_study(name).plan.copies_together == (name == "winequality-red.csv")
    if name == "day.csv":
        assert "casual + registered = cnt" in alarms["leak"]
