"""Every Fit page in every family, and the Model page's effects, cases and candidates."""

import re
from urllib.parse import parse_qsl

import numpy as np
import pytest
from sklearn.linear_model import Lasso
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from shrinklab.analysis.cases import case_in, contributions
from shrinklab.analysis.lessons.fitted import fits_near
from shrinklab.analysis.model import linear_predictor
from shrinklab.analysis.source import Source
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Analysis
from shrinklab.datasets import Role, load_builtin, read_table
from shrinklab.figures.report import report_html
from shrinklab.pages.fit.model.candidates import contest, pin_of
from shrinklab.pages.fit.model.effect import effect_of
from shrinklab.pages.fit.path.zeros import account_for
from shrinklab.pages.learn.geometry.geometry import data_pair
from shrinklab.pages.learn.soft_threshold.threshold import Features
from shrinklab.solvers import assign_folds
from tests.app import App
from tests.patients import OUTCOMES, as_csv, patients
from tests.studies import builtin_study, family_study, result_of

FAMILIES = ["binomial", "poisson", "cox"]
VIEWS = """path?against=dof path?view=entries path?view=why cross-validation?each_fold=1
cross-validation?view=mix cross-validation?view=criteria stability?halves=20 model?lam=0
model?show=scores model?show=effect model?show=row&row=3&nomogram=1 model?show=compare
model?show=predict model?show=export"""
SQUARED_ERROR = re.compile(r"R²|\bRMSE\b|squared error|least squares", re.IGNORECASE)


@pytest.mark.parametrize("family", [*FAMILIES, "binomial&metric=auc", "cox&metric=concordance"])
def test_every_view_speaks_in_the_family_s_own_terms(family):
    app = App("path")
    for view in (
        VIEWS.split()
        if family in FAMILIES
        else [v for v in VIEWS.split() if re.search("cross|scores|compare", v)]
    ):
        app.open(f"{view}&data=simulated&sim_n=80&sim_p=4&folds=3&sim_outcome={family}")
        assert app.alerts == "", view
        assert (
            SQUARED_ERROR.findall(
                " ".join(s.scene.json for s in app.shown).replace("Only squared error", "")
            )
            == []
        ), view
        assert "R\\u00b2" not in "".join(s.scene.json for s in app.shown), view
        assert "undefined" not in app.readout, view


@pytest.mark.parametrize("family", FAMILIES)
def test_the_report_has_the_family_s_pictures_and_ratios(family):
    report = report_html(result_of(family_study(family), "1se"))
    body = report[report.index("<h2>") :].split("<script>")[0]
    assert {"binomial": "ROC curve", "poisson": "Observed against expected", "cox": "Kaplan"}[
        family
    ] in report
    assert {"binomial": "Odds ratio", "poisson": "Rate ratio", "cox": "Hazard ratio"}[
        family
    ] in report
    assert SQUARED_ERROR.findall(body) == []
    assert '"Row 1"' not in report


@pytest.mark.parametrize("family", FAMILIES)
def test_a_coefficient_is_zero_exactly_where_what_is_left_is_under_the_threshold(family):
    study = family_study(family)
    for feature in (1, 4):
        account = account_for(study, study.path, feature)
        over = np.abs(account.left) > account.threshold * (1 + 1e-6)
        assert over.tolist() == (study.path.coefs[:, feature] != 0).tolist()
        assert account.left == pytest.approx(
            account.signal - account.taken.sum(axis=1) - account.rest
        )


def test_survival_is_proposed_and_the_link_spells_out_the_outcome():
    app = App("model").upload("trial.csv", as_csv(patients("cox", 60)))
    assert "looks like the time to an event" in app.text and not app.shown
    assert "Lasso Cox regression for “status” = “2”" in app.click("Fit survival").text
    assert {
        "target": "status",
        "family": "cox",
        "event": "2",
        "time": "days",
    }.items() <= app.query.items()
    assert "for “status” = “1”" in app.choose("Event", "1").text
    app.choose("Target", "age")
    assert (app.query["family"], "event" in app.query, "time" in app.query) == (
        "gaussian",
        False,
        False,
    )


def test_a_leak_shows_on_every_fit_page():
    frame = patients("gaussian", 60).assign(tax=lambda f: f["cost"] / 5)[["age", "tax", "cost"]]
    app = App("data").upload("bills.csv", as_csv(frame))
    for page in ("data", "path", "cross-validation", "stability", "model"):
        assert "Possible leak: “tax”" in app.open(page).text, page


def test_partial_residuals_are_the_effect_plus_the_residual():
    study = builtin_study()
    effect, fit, X = effect_of(study, "BMI", 3.0), study.fit_at(3.0), study.design.X
    frame = effect.lams.tolist().index(3.0)
    expected = study.design.y - fit.predict(X) + 5.532176 * (X[:, 2] - X[:, 2].mean())
    assert effect.partial[frame] == pytest.approx(expected, abs=1e-4)
    assert np.diff(effect.fitted[frame]) == pytest.approx(5.532176 * np.diff(effect.x), abs=1e-5)


@pytest.mark.parametrize("family", OUTCOMES)
def test_a_row_s_contributions_add_up_to_its_prediction(family):
    table = read_table(as_csv(patients(family)), "t.csv")
    spec = Spec(
        **OUTCOMES[family],
        logs=("marker",),
        powers={"age": 2},
        roles={"size": Role.CATEGORY},
        folds=3,
    )
    result = result_of(Analysis(table, spec).study, 0.002)
    predictor, design = result.predictor, result.model.design
    expected = linear_predictor(result.model.fit, design) - (
        0 if design.offset is None else design.offset
    )
    for row in (0, 5):  # the second has a missing cell
        parts = contributions(predictor, case_in(predictor, table, row))
        assert predictor.at_means + sum(parts.values()) == pytest.approx(expected[row])


def test_an_edited_case_travels_in_the_link():
    app = App("model?show=row&row=1&lam=3")
    before = float(re.search(r"Y: ([\d.]+)", app.readout)[1].rstrip("."))
    after = float(re.search(r"Y: ([\d.]+)", app.choose("BMI", 42.1).readout)[1].rstrip("."))
    assert after - before == pytest.approx(55.3, abs=0.11)
    assert App(f"model?show=row&row=1&lam=3&case={app.query['case']}").readout == app.readout


def test_candidates_are_scored_on_the_same_folds_with_paired_errors():
    table, specs = load_builtin("diabetes"), [Spec(target="Y", lam=lam) for lam in (3.0, 10.0)]
    first, second = (spec.completed(table) for spec in specs)
    a, now = contest(Analysis(table, second), [pin_of(first)])
    design, split = a.analysis.study.design, PredefinedSplit(assign_folds(442, 10))
    expected = [
        -cross_val_score(
            make_pipeline(StandardScaler(), Lasso(lam, tol=1e-12)),
            design.X,
            design.y,
            cv=split,
            scoring="neg_mean_squared_error",
        )
        for lam in (3, 10)
    ]
    gaps = expected[1] - expected[0]
    assert now.against(a) == pytest.approx((gaps.mean(), gaps.std(ddof=1) / np.sqrt(10)))


def test_a_pin_is_restored_in_one_click_and_travels_in_the_link():
    app = App("model?show=compare&data=hitters&lam=1se&folds=4").click("Pin")
    app.choose("Take the log of", ["Salary"])
    assert "Now has the least error" in app.readout or "A has the least error" in app.readout
    other = App("model?" + "&".join(f"{key}={text}" for key, text in app.query.items()))
    assert other.readout == app.readout
    assert "logs" not in other.click("Restore").query


def test_a_saved_model_opens_without_its_data(tmp_path):
    result = result_of(Analysis(read_table(as_csv(patients("binomial")), "t.csv"), Spec()).study)
    app = App("saved-model").upload("m.json", b"{}", "saved-model-uploader")
    assert "not a model that Shrinklab saved" in app.alerts
    app.upload("m.json", result.saved.to_text().encode(), "saved-model-uploader")
    app.upload("new.csv", as_csv(patients("binomial", 30, seed=2)), "new-rows-uploader")
    assert "On the 30 rows that hold the outcome: AUC" in app.text
    assert "Probability of ill=Yes" in app.open("saved-model?show=row&nomogram=1").readout
    assert "Honest score" in app.open("saved-model?show=coefficients").text


@pytest.mark.parametrize("family", FAMILIES)
def test_a_lesson_s_least_squares_problem_has_the_real_fit_as_its_minimum(family):
    link = f"data=simulated&sim_n=80&sim_p=4&sim_corr=0.6&folds=3&sim_outcome={family}"
    analysis = Analysis(Source.from_link(dict(parse_qsl(link))).public_table(), Spec(folds=3))
    study, fitted = analysis.study, fits_near(analysis, 1.0, 12)
    pair = data_pair(study, fitted, study.design.names[:2])
    for step in np.r_[np.eye(2), -np.eye(2)] * 1e-3:
        assert (pair.plane.height(pair.solutions + step) > pair.plane.height(pair.solutions)).all()
    features = Features.of(study, fitted, range(4))
    shrunk = np.sign(features.z) * np.maximum(abs(features.z) - fitted.l1[:, None], 0)
    assert shrunk / features.mean_squares == pytest.approx(fitted.coefs, abs=1e-5)
    app = App("path")
    for view in "geometry?on=data", "soft-threshold?on=data", "descent?on=all":
        assert "least-squares problem stands in" in app.open(f"{view}&{link}").drawn
    assert "R²" not in app.open(f"grouping?view=data&threshold=0.3&{link}").drawn
