"""`shrinklab.fit`, saved models and `shrinklab predict`: one model, the same everywhere."""

import io
import json
from contextlib import suppress
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbclient import NotebookClient

import shrinklab
from shrinklab import cli
from shrinklab.analysis.predictions import predict
from shrinklab.analysis.saved import SavedModel
from shrinklab.datasets import DataError, new_rows_from_frame
from tests.app import App
from tests.patients import OUTCOMES, as_csv, patients
from tests.tables import HOSTILE, public_file, rows_of

pytestmark = pytest.mark.filterwarnings("ignore:.*missing cell")
ROOT = Path(__file__).parents[1]


def fitted(family, **options):
    return shrinklab.fit(patients(family), **OUTCOMES[family], folds=4, **options)


@pytest.mark.parametrize("family", OUTCOMES)
def test_the_library_the_command_and_a_saved_model_agree_to_the_last_digit(
    family, tmp_path, capsys, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    new = patients(family, 40, seed=1).iloc[:, ::-1]
    Path("train.csv").write_bytes(as_csv(patients(family)))
    Path("new.csv").write_bytes(as_csv(new))
    model = fitted(family, log="marker", power={"age": 2}, penalty="elastic-net")
    options = [f"--{name}={value}" for name, value in OUTCOMES[family].items()]
    options += [
        "--folds",
        "4",
        "--log",
        "marker",
        "--power",
        "age:2",
        "--penalty",
        "elastic-net",
        "--json",
        "--save",
        "m.json",
    ]
    cli.main(["fit", "train.csv", *options])
    printed, loaded = json.loads(capsys.readouterr().out), shrinklab.load("m.json")
    assert (printed["family"], printed["scores"]) == (family, model.scores)
    assert printed["coef"] == model.coef.to_dict() == loaded.coef.to_dict()

    cli.main(["predict", "m.json", "new.csv"])
    output = capsys.readouterr()
    rows, expected = (
        pd.read_csv(io.StringIO(output.out)),
        model.predict(new),
    )
    assert rows.columns[-1] == expected.name
    assert rows.iloc[:, -1].tolist() == expected.tolist() == loaded.predict("new.csv").tolist()
    assert loaded.predict(new[7:8]).tolist() == [expected[7]]
    assert "On the 40 rows that hold the outcome" in output.err
    assert loaded.score(new) == model.score("new.csv")
    cli.main(["predict", "m.json", "new.csv", "--id", "AGE"])
    assert capsys.readouterr().out.startswith('"age","')


def test_predictions_are_in_the_outcome_s_own_terms():
    for family, inverse in {"binomial": lambda z: 1 / (1 + np.exp(-z)), "poisson": np.exp}.items():
        model = fitted(family, drop=["ward", "sex"], lam=0.001)
        row = pd.DataFrame({"age": [60], "marker": [2.0], "size": [1], "years": [3.0]})
        linear = model.intercept + model.coef @ row.iloc[0][model.coef.index]
        assert model.predict(row)[0] == pytest.approx(
            inverse(linear) * (3 if family == "poisson" else 1)
        )
    assert fitted("cox", horizon=15).predict(patients("cox")).name == "survival at 15"
    with pytest.raises(DataError, match="Nobody was followed beyond"):
        _ = fitted("cox", horizon=1e6).coef


def test_a_value_that_a_log_cannot_take_is_named():
    new = patients("gaussian", 3)
    new.loc[1, "marker"] = -2.5
    with pytest.warns(UserWarning, match="log\\(“marker”\\), which “-2.5” cannot give.*row 2"):
        found = fitted("gaussian", log="auto").predict(new)
    assert found.isna().tolist() == [False, True, False]


def test_a_leak_warns_and_is_saved(tmp_path):
    frame = patients("gaussian").assign(tax=lambda f: f["cost"] / 5)
    with pytest.warns(UserWarning, match="Possible leak"):
        shrinklab.fit(frame, "cost").save(tmp_path / "m.json")
    assert "Possible leak: “tax”" in shrinklab.load(tmp_path / "m.json").warnings[0]


def test_a_saved_model_holds_no_rows(tmp_path):
    sizes = []
    for rows in (200, 4000):
        shrinklab.fit(patients("cox", rows), **OUTCOMES["cox"], folds=2, nested=False).save(
            tmp_path / "m.json"
        )
        sizes.append((tmp_path / "m.json").stat().st_size)
    assert max(sizes) < min(1.3 * min(sizes), 6000)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "m.json"
    fitted("cox", log="marker").save(path)
    return path.read_bytes()


def test_a_damaged_or_newer_file_gets_a_clear_message(saved):
    for data, cause in {
        saved[: len(saved) // 2]: "cut short",
        saved.replace(b'"version": 1', b'"version": 2', 1): "newer Shrinklab",
        saved.replace(b'"coef"', b'"coeff"'): "damaged",
        as_csv(patients("cox")): "not a model",
        b"[" * 100_000: "not a model",
    }.items():
        with pytest.raises(DataError, match=cause):
            SavedModel.from_bytes(data)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.data())
def test_any_damage_is_refused_or_harmless(saved, data):
    content = node = json.loads(saved)
    while True:
        key = data.draw(st.sampled_from([*node] if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 5))):
            break
        node = node[key]
    node[key] = data.draw(st.sampled_from([None, "x", -1, 1e308, True, [], {}]))
    with suppress(DataError), np.errstate(all="ignore"):
        predictor = SavedModel.from_bytes(json.dumps(content).encode()).predictor
        assert len(predict(predictor, new_rows_from_frame(NEW, predictor.rules).table).values) == 5


NEW = patients("cox", 5)


def test_in_a_notebook_a_model_is_a_table_with_live_pictures():
    frame = patients("binomial").rename(columns={"age": HOSTILE[2], "marker": "</script>"})
    model = shrinklab.fit(frame, "ill", folds=4)
    assert repr(model).startswith("<Lasso logistic regression for “ill” = “Yes” at λ = ")
    assert len(repr(model)) < 100
    html = model._repr_html_()
    assert "Odds ratio" in html and "&lt;b&gt;" in html and "<b>" not in html
    assert "Coefficient path" in model.path()._repr_html_()
    assert "Cross-validation" in model.error_curve()._repr_html_()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"penalty": "huber"}, "--penalty must be one of"),
        ({"lam": -1}, "from 0 up"),
        ({"fold_by": "group"}, "needs --fold-column"),
    ],
)
def test_a_bad_option_is_refused(options, cause):
    with pytest.raises(shrinklab.DataError, match=cause):
        fitted("gaussian", **options)


def test_the_example_notebook_runs(tmp_path, monkeypatch):
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", as_version=4)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [
        out.get("data", {}).get("text/html", "")
        for cell in notebook.cells
        for out in cell.get("outputs", [])
    ]
    assert any("<table" in html for html in shown)
    assert sum("Plotly" in html for html in shown) == 2


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_ames_gives_one_log_model_in_the_app_the_command_and_the_library(tmp_path, capsys):
    header, *rows = public_file("AmesHousing.txt").read_bytes().splitlines(keepends=True)
    old, new, saved = (tmp_path / name for name in ("old.txt", "new.txt", "ames.json"))
    old.write_bytes(b"".join([header, *rows[::2]]))
    new.write_bytes(b"".join([header, *rows[1::2]]))

    app = App("model").upload(old.name, old.read_bytes()).click("Take the logs").pick("Predict")
    app.upload(new.name, new.read_bytes(), "new-rows-uploader")
    from_app = app.download("Download predictions")
    cli.main(["fit", str(old), "--target=SalePrice", "--log=auto", f"--save={saved}"])
    capsys.readouterr()
    cli.main(["predict", str(saved), str(new)])
    printed = capsys.readouterr()
    model = shrinklab.fit(old, target="SalePrice", log="auto")

    assert rows_of(from_app) == rows_of(printed.out.encode())
    assert [float(row[-1]) for row in rows_of(from_app)[1:]] == model.predict(new).tolist()
    assert printed.err.splitlines()[-1] in app.text
    assert "SalePrice" in model.spec.logs
    assert model.score(new)["rmse_log"] < 0.15
