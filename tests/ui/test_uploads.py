"""What happens to a visitor's file, and to the work done on it."""

import json

from shrinklab.datasets import read_table
from tests.app import App
from tests.datasets.reading.files import column_file, measurements
from tests.tables import as_text, houses

HOUSES = as_text(houses()).encode()
ROLES = {"rooms": "category", "rate": "ignored"}


def worked_on():
    app = App("data").upload("houses.csv", HOUSES)
    return app.open(f"{app.link}&target=area&lam=3&roles={json.dumps(ROLES)}")


def work(app):
    return app.query["target"], json.loads(app.query.get("roles", "{}"))


def uploader(app):
    return next(w for w in app.test.file_uploader if w.key.startswith("uploader-sidebar"))


def test_a_corrected_copy_keeps_the_work_on_the_columns_that_it_has():
    app = worked_on().upload("new.csv", as_text([r[:2] + r[3:] for r in houses(50)]).encode())
    assert work(app) == ("area", {"rooms": "category"})
    assert "lam" not in app.query


def test_the_work_survives_other_data_and_a_wrong_header_row():
    app = worked_on().choose("Data", "twins")
    assert not {"roles", "lam", "file", "file_hint"} & app.query.keys()
    assert work(app.choose("Data", "upload")) == ("area", ROLES)
    assert app.query["lam"] == "3"
    assert "roles" not in app.choose("Header row", "Line 2").query
    assert work(app.choose("Header row", "Line 1")) == ("area", ROLES)


def test_a_removed_file_is_gone_but_its_work_is_not():
    app = worked_on()
    uploader(app).set_value(None)
    assert "diabetes.csv has" in app.run().text
    assert "houses.csv" not in app.widget("Data").options
    assert work(app.upload("houses.csv", HOUSES)) == ("area", ROLES)


def test_a_refused_file_does_not_look_loaded():
    app = worked_on().upload("list.json", b'[{"a": 1}]')
    assert "list.json was not loaded. The file is JSON" in app.alerts
    assert uploader(app).value == []
    assert work(app) == ("area", ROLES)


def test_a_link_describes_its_file_and_its_lam_stays_with_it():
    app = App(worked_on().link.replace("/data", "/path"))
    assert "houses.csv, 60 rows, 7 columns" in app.text
    assert "lam" not in app.choose("Data", "diabetes").query


def test_a_question_comes_before_any_model_and_its_answer_travels():
    data = column_file([1, 2, 3, 4, 5] * 4 + [9, 9]).encode()
    app = App("path").upload("scale.csv", data)
    assert ("9 stands far" in app.text, app.shown) == (True, [])
    assert app.click("Read as missing").shown
    assert json.loads(app.query["read"]) == {"answers": {"code:9": "missing"}}
    assert App(app.link).upload("scale.csv", data, "uploader-page").picture == app.picture
    assert app.upload("corrected.csv", data + b"3,4.5\n").shown


def test_a_repair_is_undone_in_one_click_and_back_restores_it():
    app = App("data").upload("m.csv", as_text([*measurements(), ["Source: a survey"]]).encode())
    repaired = app.link
    assert "has 13 rows" in app.click(":small[:primary[Keep as data]]").text
    assert "has 12 rows" in app.back(repaired).text


def test_a_table_on_its_side_is_offered_a_turn():
    app = App("data").upload("genes.csv", as_text(zip(*measurements(), strict=True)).encode())
    assert "from 2 features on 12 rows" in app.click("Turn the table").text


def test_codes_and_rows_can_be_named():
    app = App("data").upload("houses.csv", HOUSES)
    app.choose("Rows to leave out", "1, 3-4").choose("Codes for a missing value", "rooms=4")
    assert json.loads(app.query["read"]) == {"missing": ["rooms=4"], "leave_out": [1, 3, 4]}
    assert "Give row numbers" in app.choose("Rows to leave out", "x").alerts
    assert app.pick("Rows").table.index[:2].tolist() == [2, 5]
    assert app.table["rooms"].max() == 3


def test_a_released_link_without_a_target_keeps_its_guess():
    rows = [
        ["a", "b", "outcome"],
        *([*row[1:3], ["no", "yes"][i % 2]] for i, row in enumerate(measurements(30)[1:])),
    ]
    data = as_text(rows).encode()
    assert App("data").upload("f.csv", data).query["target"] == "outcome"
    link = f"data?data=upload&file={read_table(data, 'f').fingerprint}"
    assert App(link).upload("f.csv", data, "uploader-page").query["target"] == "b"


def test_a_doubt_about_an_ignored_column_is_not_raised():
    rows = [[*row, ["m", "M", "f"][i % 3]] for i, row in enumerate(measurements(30))]
    app = App("data").upload("f.csv", as_text(rows).encode())
    assert "differ only in case" in app.text
    assert "from 2 features" in app.open(app.link + '&roles={"m":"ignored"}').text


def test_a_row_that_the_fit_hangs_on_can_be_left_out_and_brought_back():
    rows = measurements(30)
    rows[7][1:] = [150.5, 4.0, 900.5]
    app = App("model").upload("f.csv", as_text([["Title"], *rows]).encode())
    app.open(app.link + "&lam=0.1")
    assert json.loads(app.click("Leave it out").query["read"]) == {"leave_out": [7]}
    assert "has 29 rows" in app.open("data").text
    assert "has 30 rows" in app.click("Use all rows").text
    assert "has 440 rows" in App('data?read={"leave_out":[1,2]}').text
