"""Figures from glmnet 5.0 and survival::coxph on public files. Row i is in fold i mod 10."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from shrinklab.solvers import FAMILIES, cross_validate, fit, lambda_grid
from tests.tables import public_file

LAMS = [0.1, 0.03, 0.01, 0.003]


def check(X, y, family, l1_ratio, lams, deviances, coefs):
    """`coefs` are those at the second λ."""
    result = cross_validate(X, y, l1_ratio, family=family, lams=lams, folds=np.arange(len(y)) % 10)
    assert result.converged.all()
    assert_allclose(result.val_error, deviances, atol=1e-6, rtol=1e-7)
    model = result.path.at(1)
    found = dict(zip(X, model.coef, strict=True), intercept=model.intercept)
    assert {name: found[name] for name in coefs} == pytest.approx(coefs, abs=1e-6)


@pytest.mark.parametrize(
    ("l1_ratio", "deviances", "coefs"),
    [
        (1, (1.128654, 1.002806, 0.989216, 0.996335), (-0.137445, 0.936483, 0, 0.438121)),
        (0.5, (1.053272, 0.987732, 0.989723, 0.996708), (-1.401260, 1.115760, 0, 0.423784)),
        (0, (0.993278, 0.982357, 0.990046, 0.997083), (-2.642614, 1.284694, -0.158660, 0.421487)),
    ],
)
def test_heart_disease(l1_ratio, deviances, coefs):
    heart = pd.read_csv(public_file("Heart.csv"), index_col=0)
    X, y = heart.drop(columns=["ChestPain", "Ca", "Thal", "AHD"]), heart["AHD"] == "Yes"
    assert lambda_grid(X, y, family="binomial")[0] == pytest.approx(0.215211, abs=1e-6)
    named = dict(zip(("intercept", "Sex", "Fbs", "Oldpeak"), coefs, strict=True))
    check(X, y, "binomial", l1_ratio, LAMS, deviances, named)


def test_bicycle_rentals():
    day = pd.read_csv(public_file("day.csv"))
    X, y = day[["yr", "holiday", "workingday", "temp", "hum", "windspeed"]], day["casual"]
    assert lambda_grid(X, y, family="poisson")[0] == pytest.approx(372.776, abs=1e-3)
    deviances = 203.987875, 163.755205, 157.671238, 157.010216
    coefs = {"intercept": 6.173371, "holiday": -0.054384, "temp": 2.334991}
    check(X, y, "poisson", 1, [100, 30, 10, 3], deviances, coefs)


def test_lung_cancer():
    columns = ["age", "sex", "ph.ecog", "ph.karno", "pat.karno", "wt.loss"]
    lung = pd.read_csv(public_file("lung.csv")).dropna(subset=columns)
    X, y = lung[columns], np.column_stack((lung["time"], lung["status"] == 2))
    assert lambda_grid(X, y, family="cox")[0] == pytest.approx(0.218209, abs=1e-6)
    coefs = {"sex": -0.478133, "ph.ecog": 0.395606, "wt.loss": -0.006540}
    check(X, y, "cox", 1, LAMS, (7.256984, 7.232585, 7.221440, 7.218658), coefs)
    model = fit(X, y, 0, family="cox")
    assert_allclose(model.coef[[1, 2, 5]], [-0.625167, 0.675227, -0.013243], atol=1e-6)
    concordance = FAMILIES["cox"].metric("concordance").score(y, model.linear_predictor(X))
    assert concordance == pytest.approx(0.656008, abs=1e-6)
