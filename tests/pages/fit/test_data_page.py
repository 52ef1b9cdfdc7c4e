"""What the controls of /data do."""

import json

from tests.app import App
from tests.tables import as_workbook, houses, saved_forms


def test_roles_that_allow_no_fit_can_be_undone():
    roles = json.dumps(dict.fromkeys(["x1", "x2", "x3", "x4"], "ignored"))
    app = App(f"data?data=twins&roles={roles}")
    assert "No column is left" in app.text
    assert "from 4 features" in app.click("Reset roles").text


def test_what_was_understood_is_shown_and_can_be_overridden():
    app = App("data").upload("houses.csv", saved_forms()["title"])
    assert app.widget("Header row").value == "Line 3 (auto)"
    assert "Skipped 1 line above the table" in app.text
    assert "has 59 rows" in app.choose("Header row", "Line 4").text
    assert json.loads(app.query["read"]) == {"header_row": 4}

    app.upload("book.xlsx", as_workbook({"small": houses(9), "<b>large": houses(20)}))
    assert "has 9 rows" in app.text
    assert "has 20 rows" in app.choose("Sheet", "<b>large").text


def test_an_ambiguous_file_loads_once_its_mark_is_chosen():
    app = App("data").upload("marks.csv", b"a;y\n1.234;1\n2.345;3\n4.111;8\n3.001;4\n")
    assert "is ambiguous" in app.text
    app.click("The decimal mark is a comma")
    assert "marks.csv has 4 rows" in app.text
    assert app.table.iloc[0, -1] == "1234 to 4111"
