"""The generated scripts, run on the file as it was saved."""

import io
import os
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import linear_model

from shrinklab.analysis.export.equivalents import equivalents
from shrinklab.analysis.export.scripts import python_script, r_script
from shrinklab.analysis.model import Model
from shrinklab.analysis.predictions import predict
from shrinklab.analysis.result import Result
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Analysis, Study
from shrinklab.analysis.validation.folds import FoldPlan
from shrinklab.analysis.validation.holdout import HoldOut
from shrinklab.datasets import Role, new_rows_from_frame, read_table
from shrinklab.datasets.outcome import OutcomeKind
from tests.patients import OUTCOMES, as_csv, patients
from tests.programs import require
from tests.studies import builtin_study, respecified, result_of, spec_of
from tests.tables import HOSTILE, as_text, houses, public_file, saved_forms

FORMS = saved_forms()
PLAIN = spec_of("price")
ROLES = (("rate", Role.WEIGHT), ("garden", Role.UNPENALISED), ("rooms", Role.CATEGORY))


def awkward_file():
    """Hostile names and levels, stray cells, mixed marks and a cell of two lines."""
    rows = [[*HOSTILE[:6], "price"], *houses()[1:]]
    for i, row in enumerate(rows[1:]):
        row[3] = [*HOSTILE, 'x"); stop("', "two\nlines", "=1+1", "<b>", "<b>"][i * i % 23 % 12]
    rows[4][0], rows[9][2] = "about 900", "2,5"
    return as_text(rows).replace('"a""b"', 'a"b', 3).encode("utf-16")


def cases(family):
    """Name -> (bytes, settings, λ or None for a middling one)."""
    if family == "forms":
        return {name: (data, PLAIN, 90) for name, data in FORMS.items() if "workbook" not in name}
    if family == "workbooks":
        return {name: (data, PLAIN, 90) for name, data in FORMS.items() if "workbook" in name}
    if family == "public":
        targets = {"Hitters.csv": "Salary", "Auto.csv": "mpg", "prostate.data": "lpsa"}
        return {
            f"{name} {ratio}": (
                public_file(name).read_bytes(),
                spec_of(target, l1_ratio=ratio),
                None,
            )
            for name, target in targets.items()
            for ratio in (1, 0.5, 0)
        }
    if family == "outcomes":
        return outcome_cases()
    only_area = tuple((name, Role.IGNORED) for name in houses()[0][1:-1])
    variations = {
        "plain": PLAIN,
        "roles": respecified(PLAIN, roles=ROLES, hold_out=HoldOut(0.25)),
        "unscaled": respecified(
            PLAIN, standardize=False, roles=(("town", Role.IGNORED), *ROLES[:2])
        ),
        "no intercept": respecified(PLAIN, intercept=False),
        "neither": respecified(PLAIN, intercept=False, standardize=False),
        "one feature": respecified(PLAIN, roles=only_area),
        "two values": spec_of("garden", family=OutcomeKind.NUMBER),
        "logs": respecified(PLAIN, logs=("price", "area"), powers={"change": 3, "area": 2}),
    }
    found = {
        "least squares": (FORMS["clean"], respecified(PLAIN, roles=(("town", Role.IGNORED),)), 0)
    }
    wide = as_text(houses(9)).encode()
    found["least norm"] = FORMS["clean"], PLAIN, 0
    found["wide ridge"] = wide, respecified(PLAIN, l1_ratio=0.0, roles=ROLES), None
    twice = as_text([[*row, row[0]] for row in houses()]).encode()
    for ratio in (1, 0.5, 0):
        for name, settings in variations.items():
            found[f"{name} {ratio}"] = FORMS["clean"], settings.with_l1_ratio(ratio), None
        found[f"duplicates {ratio}"] = twice, respecified(PLAIN, l1_ratio=ratio), None
        found[f"awkward {ratio}"] = awkward_file(), respecified(PLAIN, l1_ratio=ratio), None
    return found


def outcome_cases():
    found, roles = {}, {"size": Role.WEIGHT, "ward": Role.UNPENALISED}
    for family in ("binomial", "poisson", "cox"):
        data, spec = as_csv(patients(family)), Spec(**OUTCOMES[family], folds=3)
        found[family] = data, spec, None
        found[f"{family} unpenalised"] = data, spec.replace(roles={"ward": Role.IGNORED}), 0
        found[f"{family} roles"] = (
            data,
            spec.replace(roles=roles, holdout=0.2).with_l1_ratio(0.5),
            None,
        )
        found[f"{family} unscaled"] = (
            data,
            spec.replace(standardize=False, logs=("marker",)).with_l1_ratio(0),
            0.1,
        )
    quarters = "q,m,cm,y\n" + "".join(
        f"Q{i % 4},{i % 7},{i % 7 * 100},{10 * (i % 4) + i % 7 + i % 3}\n" for i in range(48)
    )
    found["not unique"] = quarters.encode(), spec_of("y"), 0.1
    blanks = "g,y\n" + "".join(
        f"{['a', '(missing)', '', 'b'][i % 4]},{i % 4 * 3 + i % 5}\n" for i in range(42)
    )
    found["a level called (missing)"] = blanks.encode(), spec_of("y", l1_ratio=0.5), 0.1
    return found


def written(family, write, folder):
    """Name -> (model, script), with each script in a folder beside its data."""
    made = {}
    for index, (name, (data, settings, lam)) in enumerate(cases(family).items()):
        file = (
            folder / str(index) / ("my 'data'.xlsx" if family == "workbooks" else "my 'data'.csv")
        )
        file.parent.mkdir()
        file.write_bytes(data)
        study = Study(read_table(data, file.name), settings)
        result = result_of(
            study, float(study.path.lams[45]) if lam is None else lam, read=settings.read
        )
        model = result.model
        assert len(model.kept)
        script = file.with_name("model.txt")
        script.write_text(write(result), "utf-8")
        made[name] = model, script
    return made


def check(name, model, printed):
    values = [float(line.split()[0]) for line in printed.splitlines()]
    expected = model.coefficients()["coefficient"]
    np.testing.assert_allclose(values, expected, rtol=1e-5, atol=1e-7, err_msg=name)


FAMILIES = ["settings", "outcomes", "forms", "workbooks", "public"]


@pytest.mark.parametrize("family", FAMILIES)
def test_the_python_script_rebuilds_the_fit(family, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["model.py"])
    for name, (model, script) in written(family, python_script, tmp_path).items():
        monkeypatch.chdir(script.parent)
        result = runpy.run_path(str(script), run_name="__main__")
        check(name, model, capsys.readouterr().out)
        assert tuple(result["NAMES"]) == model.design.names


@pytest.mark.parametrize("family", FAMILIES)
def test_the_r_script_rebuilds_the_fit(family, tmp_path):
    rscript = require("Rscript")
    package = "readxl" if family == "workbooks" else "glmnet"
    if subprocess.run(
        [rscript, "-e", f"find.package('{package}')"], capture_output=True
    ).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"R has no {package}")
    made = written(family, r_script, tmp_path)
    # One R process for them all, as loading glmnet takes longer than any fit.
    runner = tmp_path / "all.R"
    runner.write_text(
        f"for (i in 0:{len(made) - 1}) {{\n"
        "  source(file.path(i, 'model.txt'), local = new.env(), chdir = TRUE); cat('\\f')\n}"
    )
    env = os.environ | {"LC_ALL": "C" if family == "settings" else "C.UTF-8"}
    result = subprocess.run([rscript, runner], cwd=tmp_path, env=env, capture_output=True)
    assert result.returncode == 0, result.stderr.decode(errors="replace")
    assert b"Warning" not in result.stderr, result.stderr.decode(errors="replace")
    outputs = result.stdout.decode(errors="replace").split("\f")[:-1]
    for (name, (model, _)), printed in zip(made.items(), outputs, strict=True):
        check(name, model, printed)


@pytest.mark.parametrize("family", OUTCOMES)
@pytest.mark.parametrize("language", ["python", "R"])
def test_a_script_predicts_a_new_file(family, language, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    new = patients(family, 150, seed=1).iloc[:, ::-1]
    new.loc[2, "marker"], new.loc[3, "ward"] = 0, "Z"
    Path("train.csv").write_bytes(as_csv(patients(family)))
    Path("new.csv").write_bytes(as_csv(new))
    logs = ("marker", "cost") if family == "gaussian" else ("marker",)
    spec = Spec(**OUTCOMES[family], logs=logs, lam=0.01, folds=3)
    result = Result(Analysis(read_table(as_csv(patients(family)), "train.csv"), spec))
    expected = predict(result.predictor, new_rows_from_frame(new, result.predictor.rules).table)
    if language == "R":
        Path("model.R").write_text(r_script(result), "utf-8")
        printed = subprocess.check_output([require("Rscript"), "model.R", "new.csv"], text=True)
    else:
        Path("model.py").write_text(python_script(result), "utf-8")
        monkeypatch.setattr(sys, "argv", ["model.py", "train.csv", "new.csv"])
        runpy.run_path("model.py", run_name="__main__")
        printed = capsys.readouterr().out
        monkeypatch.setattr(sys, "argv", ["model.py", "new.csv"])
        Path("train.csv").unlink()
        with pytest.raises(SystemExit, match="Give the file that this model was trained on"):
            runpy.run_path("model.py", run_name="__main__")
    found = pd.read_csv(io.StringIO(printed))[expected.heading]
    assert np.isnan(expected.values[2])
    np.testing.assert_allclose(found, expected.values, rtol=1e-5, atol=1e-8)


@pytest.mark.parametrize(
    ("name", "l1_ratio", "lam"), [("credit", 0.0, 1.0), ("breast-cancer", 0.5, 0.02)]
)
def test_the_pasted_lines_give_the_same_coefficients(name, l1_ratio, lam, tmp_path):
    model = Model(builtin_study(name, l1_ratio=l1_ratio, folds=FoldPlan(2)), lam)
    (glmnet, sklearn, _), X, y = equivalents(model), model.design.X, model.design.y
    peer = eval(sklearn.setting, vars(linear_model)).fit((X - X.mean(axis=0)) / X.std(axis=0), y)
    np.testing.assert_allclose(
        peer.coef_.ravel(), model.per_sd, atol=1e-5 * abs(model.per_sd).max()
    )
    np.savetxt(tmp_path / "d.txt", np.c_[y, X])
    code = "library(glmnet); d <- as.matrix(read.table('d.txt')); y <- d[, 1]; x <- d[, -1]\n"
    code += f"cat(as.vector({glmnet.setting}$beta))"
    printed = subprocess.check_output([require("Rscript"), "-e", code], cwd=tmp_path)
    found = np.array(printed.split(), float) * X.std(axis=0)
    np.testing.assert_allclose(found, model.per_sd, atol=1e-5 * abs(model.per_sd).max())
