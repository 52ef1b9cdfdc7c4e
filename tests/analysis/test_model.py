import numpy as np
import pandas as pd
import pytest
from sklearn import linear_model
from sklearn.preprocessing import StandardScaler

from shrinklab.analysis.export import downloads
from shrinklab.analysis.export.equivalents import equivalents
from shrinklab.analysis.model import Model
from shrinklab.analysis.predictions import predict
from shrinklab.analysis.predictor import Predictor
from shrinklab.analysis.study import Study
from shrinklab.analysis.validation.holdout import HoldOut
from shrinklab.analysis.validation.scores import hold_out_score
from shrinklab.datasets import DataError, Role, load_builtin, read_new_rows
from shrinklab.pages.fit.data.profile import profile, uses
from tests.studies import changed, spec_of
from tests.tables import HOSTILE, as_text, houses, public_table, rows_of, table_of

DIABETES = Study(load_builtin("diabetes"), spec_of("Y"))
HOUSES = Study(table_of(houses()), spec_of("price", l1_ratio=0.0))


def read(model, rows):
    return read_new_rows(as_text(rows).encode(), "new.csv", Predictor.of(model).rules)


def predicted(model, rows):
    return predict(Predictor.of(model), read(model, rows).table)


@pytest.mark.parametrize("standardize", [True, False])
def test_the_coefficient_table(standardize):
    model = Model(Study(DIABETES.table, spec_of("Y", standardize=standardize)), 30.0)
    X, y, table = model.design.X, model.design.y, model.coefficients()
    np.testing.assert_allclose(table["per_sd"], [y.mean(), *model.fit.coef * X.std(axis=0)])
    refit = linear_model.LinearRegression().fit(X[:, model.kept], y)
    assert 0 < len(model.kept) < 10
    np.testing.assert_allclose(
        table["relaxed"][table["relaxed"] != 0], [refit.intercept_, *refit.coef_]
    )


def test_published_values():
    model = Model(DIABETES, 3.0)
    found = dict(zip(model.labels, model.coefficients()["coefficient"], strict=True))
    assert [found[name] for name in ("(intercept)", "BMI", "S5")] == pytest.approx(
        [-221.9810, 5.532176, 41.92208], rel=1e-6
    )
    ridge = Model(Study(load_builtin("hitters"), spec_of("Salary", l1_ratio=0.0)), 11497.57)
    assert ridge.fit.intercept == pytest.approx(407.356, abs=1e-3)
    assert ridge.trained_on == "Trained on 263 of the 322 rows; 59 have no target."


def test_prostate_held_out_by_its_own_column():
    study = Study(public_table("prostate.data"), spec_of("lpsa", hold_out=HoldOut(column="train")))
    errors = [hold_out_score(Model(study, lam)).error for lam in (0.0, 0.2092)]
    assert errors == pytest.approx([0.521, 0.479], abs=1e-3)
    assert "67 of the 97 rows; 30 where “train” is “F” are held out" in Model(study, 0.0).trained_on


def test_an_empty_model_and_duplicates_are_explained():
    empty = Model(DIABETES, 1e6)
    assert "every coefficient is 0" in empty.notes[0]
    assert empty.relaxed.intercept == pytest.approx(DIABETES.design.y.mean())
    twice = Study(table_of([[*row, row[0]] for row in houses()]), spec_of("price"))
    assert "“area” and “area.1” can stand in" in Model(twice, 10.0).notes[0]
    assert "are duplicates" in Model(changed(twice, l1_ratio=0.5), 10.0).notes[0]
    assert "least norm" in Model(twice, 0.0).notes[0]


@pytest.mark.parametrize("l1_ratio", [1.0, 0.5, 0.0])
def test_the_settings_shown_give_the_same_model(l1_ratio):
    model = Model(Study(DIABETES.table, spec_of("Y", l1_ratio=l1_ratio)), 3.0)
    glmnet, sklearn, textbook = (one.setting for one in equivalents(model))
    assert glmnet == f"glmnet(x, y, alpha = {l1_ratio:g}, lambda = 3, thresh = 1e-20, maxit = 1e7)"
    Z, y = StandardScaler().fit_transform(model.design.X), model.design.y
    rebuilt = eval(sklearn, vars(linear_model)).fit(Z, y)
    np.testing.assert_allclose(rebuilt.coef_, model.per_sd, atol=1e-5)
    # The textbook objective is stationary in every kept feature.
    terms = {norm: float(size) for size, norm in map(str.split, textbook.split(" + ")[1:])}
    pull = terms.get("‖β‖₁", 0) * np.sign(model.per_sd) + 2 * terms.get("‖β‖²", 0) * model.per_sd
    push = Z.T @ (y - y.mean() - Z @ model.per_sd)
    np.testing.assert_allclose(push[model.kept], pull[model.kept], rtol=1e-5)


def test_new_rows_in_any_column_order_get_the_training_rows_predictions():
    model = Model(HOUSES, 10.0)
    header, *rows = (row[-2::-1] for row in houses())
    found = predicted(model, [[name.upper() for name in header], *rows])
    np.testing.assert_allclose(found.values[model.design.rows], model.fit.predict(model.design.X))


def test_an_unseen_level_or_missing_number_takes_the_training_mean():
    model = Model(HOUSES, 10.0)
    header, row = houses()[:2]
    found = predicted(model, [header, [None, *row[1:3], "Oslo", row[4].upper(), *row[5:]]])
    X = model.design.X
    unknown = [name.startswith(("town", "area")) for name in model.design.names]
    expected = np.where(unknown, X.mean(axis=0), X[0]) @ model.fit.coef + model.fit.intercept
    assert found.values == pytest.approx([expected])
    assert "“area” has 1 missing cell" in found.notes[0]
    assert "not seen in training (“Oslo”)" in found.notes[1]


def test_only_the_columns_that_the_model_keeps_are_needed():
    study = Study(HOUSES.table, spec_of("price"))
    model = Model(study, float(study.path.lams[3]))
    slope, intercept = model.fit.coef[0], model.fit.intercept
    assert predicted(model, [["area"], [1000], [50]]).values == pytest.approx(
        [intercept + 1000 * slope, intercept + 50 * slope]
    )
    with pytest.raises(DataError, match="needs “area”"):
        predicted(model, [["size", "price"], [1000, 2]])
    with pytest.raises(DataError, match="held numbers in training"):
        predicted(model, [["area", "rooms"], ["large", 2]])


def test_predictions_hand_back_other_columns_as_they_were_written():
    model = Model(HOUSES, 10.0)
    ids = ["id", "007", "12345678901234567890", "-3.5"]
    given = [[key, *row] for key, row in zip(ids, houses(), strict=False)]
    found = predicted(model, given)
    rows = rows_of(downloads.predictions_csv(read(model, given), found))
    assert [row[0] for row in rows] == ids
    assert rows[0][-1] == "predicted price"
    assert [float(row[-1]) for row in rows[1:]] == found.values.tolist()


def test_downloads_hold_the_exact_numbers():
    study = Study(HOUSES.table, HOUSES.spec.replace(holdout=0.2))
    model = Model(study, study.resolve("1se"))
    numbers = [float(row[1]) for row in rows_of(downloads.coefficients_csv(model))[1:]]
    assert numbers == [model.fit.intercept, *model.fit.coef]
    path = np.array(rows_of(downloads.path_csv(study))[1:], float)
    np.testing.assert_array_equal(path[:, 3:], study.path.coefs)
    cv = np.array(rows_of(downloads.cross_validation_csv(study))[1:], float)
    np.testing.assert_array_equal(cv[:, 3], study.cv.val_error)
    assert cv[cv[:, 6] == 1, 0].tolist() == [model.lam]
    use = [row[1] for row in rows_of(downloads.rows_csv(model, Predictor.of(model)))[1:]]
    assert [use.count(kind) for kind in ("training", "held out", "left out")] == [46, 12, 2]


def test_no_cell_of_a_download_is_a_formula():
    names = [*HOSTILE[:4], "@SUM(1)", "-2+3", "+y"]
    rows = [names, *([*row[:3], "=cmd|x" if row[3] else "+a", *row[4:]] for row in houses()[1:])]
    model = Model(Study(table_of(rows), spec_of("+y", l1_ratio=0.0)), 1.0)
    files = [
        downloads.coefficients_csv(model),
        downloads.path_csv(model.study),
        downloads.table_csv(model.study.table),
        downloads.predictions_csv(read(model, rows), predicted(model, rows)),
    ]
    for file in files:
        cells = {cell for row in rows_of(file) for cell in row}
        assert {"'=1+1", "![x](y)", "<b>", "'-2+3"} <= cells
        assert all(np.isfinite(float(cell)) for cell in cells if cell.startswith(tuple("=+-@")))


def test_the_profile_of_each_column():
    table = HOUSES.table
    frame = pd.DataFrame({name: column.cells() for name, column in table.columns.items()})
    found = {one.name: one for one in profile(table, "price", tuple(table.columns))}
    assert found["change"].correlation == pytest.approx(frame["change"].corr(frame["price"]))
    level_means = frame.groupby("town", dropna=False)["price"].transform("mean")
    assert found["town"].correlation == pytest.approx(level_means.corr(frame["price"]))
    counts = np.histogram(frame["area"], 12)[0]
    assert found["area"].shares == pytest.approx(counts / counts.max(), abs=1e-3)
    assert found["town"].missing == frame["town"].isna().sum()
    design = Study(table, spec_of("price", (("rate", Role.IGNORED),))).design
    assert list(uses(table, design).values())[1:5] == [
        "1 feature; 4 filled with the mean",
        "Left out: by choice",
        "4 features; missing is a level",
        "1 feature, garden=yes",
    ]
