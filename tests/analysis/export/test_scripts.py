"""The generated scripts, run on the file as it was saved."""

import os
import runpy
import subprocess
import sys

import numpy as np
import pytest

from shrinklab.analysis.export.scripts import python_script, r_script
from shrinklab.analysis.model import Model
from shrinklab.analysis.study import Study
from shrinklab.analysis.validation.holdout import HoldOut
from shrinklab.datasets import Role, read_table
from tests.programs import require
from tests.studies import respecified, spec_of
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
        "two values": spec_of("garden"),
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
        model = Model(study, float(study.path.lams[45]) if lam is None else lam)
        assert len(model.kept)
        script = file.with_name("model.txt")
        script.write_text(write(model), "utf-8")
        made[name] = model, script
    return made


def check(name, model, printed):
    values = [float(line.split()[0]) for line in printed.splitlines()]
    expected = model.coefficients()["coefficient"]
    np.testing.assert_allclose(values, expected, rtol=1e-5, atol=1e-7, err_msg=name)


FAMILIES = ["settings", "forms", "workbooks", "public"]


@pytest.mark.parametrize("family", FAMILIES)
def test_the_python_script_rebuilds_the_fit(family, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["model.py"])
    for name, (model, script) in written(family, python_script, tmp_path).items():
        monkeypatch.chdir(script.parent)
        result = runpy.run_path(str(script), run_name="__main__")
        check(name, model, capsys.readouterr().out)
        assert result["names"] == model.design.names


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
    outputs = result.stdout.decode(errors="replace").split("\f")[:-1]
    for (name, (model, _)), printed in zip(made.items(), outputs, strict=True):
        check(name, model, printed)
