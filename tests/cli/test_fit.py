import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from shrinklab import cli
from tests.tables import as_text, houses, public_file, saved_forms

DIABETES = str(Path(cli.__file__).parent / "datasets" / "data" / "diabetes.csv")


@pytest.fixture
def fit(capsys):
    def run(file, *options):
        assert cli.main(["fit", str(file), "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "houses.csv"
    path.write_text(as_text(houses()))
    return path


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], [-221.9810, 5.532176, 41.92208]),
        (["--penalty", "elastic-net"], [-227.8999, 5.513088, 44.37542]),
        (["--l1-ratio", "0.5"], [-227.8999, 5.513088, 44.37542]),
        (["--penalty", "ridge"], [-244.0197, 5.513879, 45.37789]),
    ],
)
def test_glmnets_numbers(fit, options, expected):
    result = fit(DIABETES, "--target", "Y", "--lam", "3", *options)
    assert list(result) == [
        "rows",
        "family",
        "event",
        "lam",
        "intercept",
        "coef",
        "scores",
        "notes",
    ]
    assert (result["rows"], result["lam"], len(result["coef"])) == (442, 3, 10)
    found = [result["intercept"], result["coef"]["BMI"], result["coef"]["S5"]]
    assert found == pytest.approx(expected, rel=1e-6)


def test_without_a_lambda_it_takes_the_cross_validated_minimum(fit):
    default, least, cautious = (
        fit(DIABETES, "--target", "Y", *lam) for lam in ([], ["--lam", "min"], ["--lam", "1se"])
    )
    assert default == least
    assert 0.1 < least["lam"] < 3 < cautious["lam"]


def test_roles_and_a_hold_out(fit, file):
    result = fit(
        file,
        *("--target", "Price", "--drop", "area", "--drop", "change", "--category", "rooms"),
        *("--unpenalised", "garden", "--weight", "rate", "--hold-out", "0.25", "--lam", "1e9"),
    )
    assert [name for name, value in result["coef"].items() if value] == ["garden=yes"]
    assert {name.split("=")[0] for name in result["coef"]} == {"town", "garden", "rooms"}
    assert result["rows"] == 44
    assert list(result["scores"]) == ["r2", "rmse", "cv_mse", "cv_se"]


def test_reading_options(fit, file):
    clean = fit(file, "--target", "price")
    file.write_bytes(saved_forms()["thousands points"].replace(b";", b"~"))
    options = "--separator", "~", "--decimal", ",", "--header-row", "1", "--encoding", "latin-1"
    assert fit(file, "--target", "price", *options)["coef"] == clean["coef"]


def test_the_notes_report_a_leak(fit):
    notes = fit(public_file("day.csv"), "--target", "cnt")["notes"]
    assert any("casual + registered = cnt" in note for note in notes)


def test_longley_to_nine_digits(fit):
    result = fit(public_file("longley.csv"), "--target", "TOTEMP", "--lam", "0")
    found = [result["intercept"], result["coef"]["GNPDEFL"], result["coef"]["YEAR"]]
    assert found == pytest.approx([-3482258.63459582, 15.0618722713733, 1829.15146461355], rel=1e-9)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "required: FILE"),
        ("FILE", "required: --target"),
        ("nowhere.csv --target price", "nowhere.csv: No such file"),
        (". --target price", "Is a directory"),
        ("FILE --target cost", "no column “cost”"),
        ("FILE --target town", "Give --event with one of “Bern”"),
        ("FILE --target town --family gaussian", "is text"),
        ("FILE --target price --metric auc", "metric must be one of mse"),
        ("FILE --target price --power area", "as age:2"),
        ("FILE --target price --save FILE", "would be overwritten"),
        ("FILE --target price --drop cost", "no column “cost”"),
        ("FILE --target price --drop price", "already has the role"),
        ("FILE --target price --lam -1", "from 0 up"),
        ("FILE --target price --lam nan", "from 0 up"),
        ("FILE --target price --lam much", "from 0 up"),
        ("FILE --target price --penalty huber", "invalid choice"),
        ("FILE --target price --l1-ratio 2", "from 0 to 1"),
        ("FILE --target price --penalty ridge --l1-ratio 0.5", "is for --penalty elastic-net"),
        ("FILE --target price --folds 1", "number of folds"),
        ("FILE --target price --seed -1", "0 or more"),
        ("FILE --target price --script model.txt", ".py or .R"),
        ("FILE --target price --report FILE", "would be overwritten"),
        ("FILE --target price --report nowhere/report.html", "no folder"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(options, cause, file, capsys):
    with pytest.raises(SystemExit) as stopped:
        cli.main(["fit", *(str(file) if word == "FILE" else word for word in options.split())])
    printed = capsys.readouterr()
    assert (stopped.value.code, printed.out, printed.err.count("\n")) == (2, "", 1)
    assert cause in printed.err
    assert file.read_text() == as_text(houses())


def test_it_writes_a_script_and_a_report(fit, file):
    script, report = file.with_name("model.py"), file.with_name("report.html")
    result = fit(file, "--target", "price", "--script", str(script), "--report", str(report))
    printed = subprocess.check_output([sys.executable, script, file], text=True)
    assert float(printed.split()[0]) == pytest.approx(result["intercept"], rel=1e-6)
    assert "A model of price from houses.csv" in report.read_text("utf-8")


def test_as_a_process_it_prints_any_name_in_any_locale_without_streamlit(file):
    file.write_text(as_text(houses()).replace("area", "面积\x1b[31m"), "utf-8")
    code = "import sys, cli; cli.main(sys.argv[1:]); assert 'streamlit' not in sys.modules"
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-c", code, "fit", file, "--target", "price"]
    printed = subprocess.check_output(command, cwd=cli.HERE, env=env)
    assert b"Trained on 58 of the 60 rows" in printed
    assert rb"\u9762\u79ef [31m" in printed


def test_compile(monkeypatch):
    calls = []
    monkeypatch.setattr("shrinklab.pages.warm.compile_all", lambda: calls.append("compiled"))
    assert (cli.main(["compile"]), calls) == (0, ["compiled"])


def test_with_no_command_it_runs_the_app_with_the_file_limit(monkeypatch):
    calls = []
    monkeypatch.setattr("streamlit.web.cli.main", lambda arguments, **_: calls.append(arguments))
    cli.main(["--server.port", "8600"])
    app = str(cli.HERE / "app.py")
    assert calls == [["run", app, "--server.maxUploadSize=200", "--server.port", "8600"]]


def test_a_report_on_large_data_nests_its_score_only_if_asked(tmp_path, monkeypatch):
    monkeypatch.setattr("shrinklab.analysis.result.MOST_SECONDS", 0)
    report, data = tmp_path / "report.html", Path(cli.HERE, "datasets", "data", "diabetes.csv")
    for options in [], ["--nested"]:
        cli.main(["fit", str(data), "--target=Y", f"--report={report}", *options])
        text = report.read_text("utf-8")
        assert ("Honest score" in text, "with --nested" in text) == (bool(options), not options)
