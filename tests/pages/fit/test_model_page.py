"""What the controls of /model do."""

import pytest

from tests.app import App
from tests.tables import as_text, houses, rows_of


def test_coefficients_scores_and_a_hold_out():
    app = App("model?lam=3")
    assert "at λ = 3 keeps 7 of 10 features. Trained on all 442 rows." in app.text
    largest = dict(app.table.iloc[:2, :2].to_numpy())
    assert largest == pytest.approx({"(intercept)": -221.9810, "BMI": 5.532176})
    assert "by nested cross-validation" in app.pick("Scores").readout
    app.pick("A share")
    assert "Trained on 354 of the 442 rows; 88 drawn at random" in app.text
    assert "Honest score, on 88 held-out rows" in app.readout
    assert app.query == {"lam": "3", "show": "scores", "holdout": "0.2"}
    assert "where “SEX” is “2” are held out" in app.pick("By a column").text


def test_new_rows_get_predictions():
    def give(rows):
        return app.upload(
            "new.csv", as_text(rows).encode(), app.test.main.file_uploader[0].key
        ).text

    app = App("model?show=predict").upload("houses.csv", as_text(houses()).encode())
    assert "The model needs “area”" in give([row[1:] for row in houses(3)])
    rows = houses(3)
    rows[3][3] = "Oslo"
    assert "not seen in training (“Oslo”)" in give(rows)
    predictions = rows_of(app.download("Download predictions"))
    trained = rows_of(app.pick("Export").download("Rows used"))
    assert float(predictions[1][-1]) == pytest.approx(float(trained[1][-1]))


def test_a_leak_can_be_left_out_where_it_is_shown():
    rows = [
        ["a", "b", "c", "y"],
        *([i % 7, i * i % 11, i % 3, i % 7 + i * i % 11] for i in range(60)),
    ]
    app = App("model").upload("sum.csv", as_text(rows).encode())
    assert "a + b = y" in app.text
    assert "of 1 feature." in app.click("Leave them out").text


def test_downloads():
    app = App("model?lam=3")
    app.pick("Export")
    assert "glmnet(x, y, alpha = 1, lambda = 3, thresh = 1e-20, maxit = 1e7)" in app.text
    assert float(rows_of(app.download("Coefficients"))[1][1]) == pytest.approx(-221.981)
    assert len(rows_of(app.download("Path"))) == len(rows_of(app.download("CV table")))
    assert b"LAMBDA <- 3" in app.download("R script")
    assert b"'Lasso'" in app.download("Python script")
    assert len(rows_of(app.download("diabetes.csv"))) == 443
