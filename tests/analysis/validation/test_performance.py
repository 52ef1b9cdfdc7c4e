"""Scores and their pictures for yes/no, counts and survival, against independent programs."""

import subprocess

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve

from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Study
from shrinklab.analysis.survival import kaplan_meier
from shrinklab.analysis.validation.performance import calibration, confusion, risk_groups
from shrinklab.analysis.validation.scores import compare, honest_score, nested_score
from shrinklab.datasets import read_table
from tests.patients import OUTCOMES, as_csv, patients
from tests.programs import require
from tests.studies import changed, family_study


def study_on(family, frame=None, **settings):
    frame = patients(family) if frame is None else frame
    return Study(read_table(as_csv(frame), "t.csv"), Spec(**OUTCOMES[family], **settings))


def test_yes_no_scores_thresholds_and_calibration_agree_with_scikit_learn():
    score = nested_score(study_on("binomial", folds=4), "min")
    y, p, found = score.actual, score.predicted, score.measures()
    assert found["auc"].value == pytest.approx(metrics.roc_auc_score(y, p))
    assert found["brier"].value == pytest.approx(metrics.brier_score_loss(y, p))
    assert found["deviance"].value == pytest.approx(2 * metrics.log_loss(y, p))
    calls = confusion(score, np.array([0.3]))
    cells = [calls.true_negative, calls.false_positive, calls.false_negative, calls.true_positive]
    assert np.ravel(cells).tolist() == metrics.confusion_matrix(y, p >= 0.3).ravel().tolist()
    groups, (observed, expected) = (
        calibration(score),
        calibration_curve(y, p, n_bins=10, strategy="quantile"),
    )
    assert (groups.observed, groups.expected) == (pytest.approx(observed), pytest.approx(expected))
    limits = stats.binomtest(round(15 * observed[4]), 15).proportion_ci(method="wilson")
    assert [side[4] for side in groups.wilson_interval()] == pytest.approx(list(limits), abs=1e-6)


def test_count_scores_agree_with_scikit_learn():
    study = study_on("poisson", holdout=0.4)
    score, training = honest_score(study, "min"), study.design
    assert score.error == pytest.approx(
        metrics.mean_poisson_deviance(score.actual, score.predicted)
    )
    by_rate = np.exp(training.held_out.offset) * training.y.sum() / np.exp(training.offset).sum()
    assert score.baseline == pytest.approx(metrics.mean_poisson_deviance(score.actual, by_rate))


def test_kaplan_meier_agrees_with_scipy():
    y, times = study_on("cox").design.y, np.array([0.5, 3, 10, 31.5])
    curve = stats.ecdf(stats.CensoredData.right_censored(y[:, 0], y[:, 1] == 0)).sf
    survival, se = kaplan_meier(y, None, times)
    assert survival == pytest.approx(curve.evaluate(times))
    assert (survival + 1.959964 * se)[1:] == pytest.approx(
        curve.confidence_interval().high.evaluate(times)[1:]
    )


def test_predicted_survival_and_concordance_agree_with_coxph(tmp_path):
    frame = patients("cox").dropna().drop(columns="ward").assign(part=lambda f: f.index % 3 == 0)
    score = honest_score(study_on("cox", frame, holdout_column="part"), 0.0)
    frame.to_csv(tmp_path / "d.csv", index=False)
    code = """library(survival); d <- read.csv("d.csv"); new <- d[d$part == "True", ]
    f <- coxph(Surv(days, status) ~ age + marker + sex + size, d[d$part == "False", ])
    cat(concordance(f, newdata = new)$concordance, summary(survfit(f, new), times = 12)$surv)"""
    printed = subprocess.check_output([require("Rscript"), "-e", code], cwd=tmp_path)
    concordance, *survival = map(float, printed.split())
    assert score.measures()["concordance"].value == pytest.approx(concordance, abs=1e-6)
    assert np.exp(-score.hazards(np.array([12.0])))[:, 0] == pytest.approx(survival, abs=1e-5)
    low, _, high = risk_groups(score, np.array([12.0]))
    assert low.predicted > high.predicted and low.observed > high.observed


@pytest.mark.parametrize("family", ["binomial", "poisson", "cox"])
def test_a_held_out_row_s_outcome_never_reaches_its_prediction(family):
    frame = patients(family, 90).assign(part=np.arange(90) % 3 == 0)
    before = honest_score(study_on(family, frame, holdout_column="part"), "min")
    target = OUTCOMES[family]["target"]
    frame.loc[frame["part"], target] = frame.loc[frame["part"], target].to_numpy()[::-1]
    after = honest_score(study_on(family, frame, holdout_column="part"), "min")
    assert after.linear.tolist() == before.linear.tolist()
    assert after.error != before.error


def test_with_a_rising_metric_the_best_is_the_highest_and_the_baseline_is_chance():
    study = changed(family_study("binomial"), metric="auc")
    cv, contenders = study.cv, {one.name: one for one in compare(study, 0.5)}
    assert cv.val_error[cv.index_min] == cv.val_error.max() == contenders["Lasso"].error
    assert cv.lam_1se >= cv.lam_min
    assert cv.val_error[cv.index_1se] >= cv.val_error.max() - cv.val_se[cv.index_min]
    assert contenders["The event rate"].error == pytest.approx(0.5)


def test_a_logged_target_is_scored_in_its_own_units():
    study = study_on("gaussian", logs=("cost", "marker"), holdout=0.3)
    score, held = honest_score(study, "min"), study.design.held_out
    logs = study.fit_at(study.cv.lam_min).predict(held.X)
    assert score.predicted == pytest.approx(np.exp(logs))
    assert score.measures()["rmse"].value == pytest.approx(
        metrics.root_mean_squared_error(np.exp(held.y), np.exp(logs))
    )
    assert score.measures()["rmse_log"].value == pytest.approx(
        metrics.root_mean_squared_error(held.y, logs)
    )
