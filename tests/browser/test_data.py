import json

from tests.browser.grids import grid
from tests.tables import HOSTILE, as_text, houses


def set_role(visitor, row, role):
    page = visitor.page
    grid(visitor)
    page.get_by_test_id("stDataFrame").click(position={"x": 20, "y": 50 + 29 * row})
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        visitor.settle()
        page.keyboard.press(key)
    page.locator("#portal").get_by_role("option", name=role, exact=True).click()
    visitor.settle()


def test_roles_change_the_fit_and_enter_the_link(visitor):
    visitor.open("data")
    set_role(visitor, 1, "category")
    set_role(visitor, 0, "ignored")
    assert json.loads(visitor.query["roles"]) == {"SEX": "category", "AGE": "ignored"}
    assert "from 9 features on 442 rows" in visitor.text
    set_role(visitor, 2, "target")
    set_role(visitor, 2, "ignored")
    assert visitor.query["target"] == "BMI"
    assert "Choose another target first" in visitor.text
    assert [row[2] for row in grid(visitor)[1:4]] == ["ignored", "category", "target"]
    visitor.click("Reset roles")
    assert "from 10 features" in visitor.text


def test_names_stay_text(visitor):
    rows = [[*HOSTILE[:6], "![y](y)"], *houses()[1:]]
    visitor.open("data").upload("![f](f).csv", as_text(rows).encode())
    assert [row[0] for row in grid(visitor)[1:]] == rows[0]
    visitor.page.get_by_text("4 notes").click()
    visitor.page.get_by_text("“![x](y)” (4)").wait_for()
    assert grid(visitor.pick("Rows"))[0][1:5] == HOSTILE[:4]
    visitor.go("Fit", "5. Model")
    for view in ("Scores", "Predict", "Export"):
        assert "“![y](y)”" in visitor.pick(view).text
        assert visitor.page.get_by_test_id("stMain").locator("img").count() == 0


def test_a_second_file_takes_the_place_of_the_first_and_keeps_its_roles(visitor):
    visitor.open("data").upload("houses.csv", as_text(houses()).encode())
    set_role(visitor, 0, "ignored")
    visitor.upload("corrected.csv", as_text(houses(50)).encode())
    visitor.page.get_by_text("corrected.csv has 50 rows").wait_for()
    assert json.loads(visitor.settle().query["roles"]) == {"area": "ignored"}


def test_a_refused_second_file_leaves_the_first_in_place(visitor):
    visitor.open("data").upload("houses.csv", as_text(houses()).encode())
    visitor.upload("page.csv", b"<html><body>Please log in</body></html>")
    assert "page.csv was not loaded" in visitor.text
    assert "houses.csv has 60 rows" in visitor.text
