"""What the controls of /cross-validation do."""

import json

import numpy as np
import pandas as pd

from tests.app import App


def test_a_leak_is_mended_in_one_click_and_folds_follow_a_column():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(120, 6)).round(2), columns=list("abcdef"))
    frame["*site*"] = [f"s{row % 12}" for row in range(120)]
    frame["rest"] = (frame.b + rng.normal(size=120)).round(2)
    frame["y"] = frame.a + frame.rest
    app = App("cross-validation").upload("shops.csv", frame.to_csv(index=False).encode())
    assert "1 warning]](#diagnosis)" in app.text
    assert "a + rest = y" in app.text
    app.click("Leave them out")
    assert json.loads(app.query["roles"]) == {"a": "ignored", "rest": "ignored"}
    assert "Possible leak" not in app.text

    shuffled = app.readout
    assert "Folds: 10 shuffled" in app.popovers
    app.choose("Divide the rows", "By group").choose("Column", "*site*")
    assert (app.query["fold_by"], app.query["fold_column"]) == ("group", "*site*")
    assert "Folds: 10 by “*site*”" in app.popovers
    assert app.readout != shuffled
    app.choose("Divide the rows", "In time order")
    assert "Folds: 10 in order of the rows" in app.popovers


def test_unusable_folds_and_undefined_criteria_leave_the_controls_in_place():
    app = App("cross-validation?fold_by=column&fold_column=BMI")
    assert "at most 50 folds" in app.text
    assert "Folds: from “BMI”" in app.popovers
    app = App("cross-validation?data=simulated&sim_p=200&view=criteria")
    assert "AIC and BIC are not defined here" in app.text


def test_bic_gives_its_lam():
    app = App("cross-validation?penalty=elastic-net&mix=0.25").pick("AIC and BIC").click("Use BIC")
    assert "and BIC 0 from its minimum" in app.readout
