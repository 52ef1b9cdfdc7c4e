import json

import pandas as pd
import pytest

from shrinklab.datasets import (
    OpenQuestion,
    Rules,
    new_rows_from_frame,
    read_new_rows,
    read_table,
)
from tests.datasets.reading.files import column_file, contents, read
from tests.tables import as_text, saved_forms

FORMS = saved_forms()
HOUSES = read_table(FORMS["thousands points"], "houses.csv")
RULES = Rules.of(HOUSES, ["area", "town", "rate"])


def test_rules_survive_json():
    assert Rules.from_json(json.loads(json.dumps(RULES.to_json()))) == RULES


@pytest.mark.parametrize("damaged", [None, {}, {"columns": [{}]}, {"columns": [{"name": 1}]}])
def test_damaged_rules_are_refused(damaged):
    with pytest.raises(ValueError):
        Rules.from_json(damaged)


def test_new_rows_are_read_as_in_training_and_come_back_as_they_were():
    new = read_new_rows(b"id;Area;town\n007;1.250;LYON\n008;900;NA\n", "new.csv", RULES)
    assert [c.cells() for c in new.table.columns.values()] == [[1250, 900], ["Lyon", None]]
    assert new.header == ("id", "Area", "town")
    assert new.cells == (["007", "008"], ["1.250", "900"], ["LYON", "NA"])


def predicted_from(training, new, **options):
    table = read(training, **options)
    rules = Rules.from_json(json.loads(json.dumps(Rules.of(table, table.columns).to_json())))
    return read_new_rows(new.encode(), "new.csv", rules)


@pytest.mark.parametrize(
    ("training", "new", "values", "note"),
    [
        ([f"{i}.5 kg" for i in range(9)], ["10.5 kg", "3 lb"], [10.5, None], "“3 lb” on line 3"),
        (["12.5%", "7%"], ["0.12"], [0.12], "not written as in training"),
        (["$5", "$7"], ["€6"], [6], "not written as in training"),
        ([1, 2, 3, 4, 5, 2, 99], [99, 3], [None, 3], ""),
        (["<LOD", 4, 7.5], ["<LOD", "<9"], [2, 4.5], "names a limit"),
        (["5:07", "4:30"], ["6:00"], [360], ""),
        (["AA", "Aa", "Aa"], ["aa", "AA"], ["aa", "AA"], ""),
        (["007", "x", "TRUE"], [7, "True"], ["007", "TRUE"], ""),
        ([10, 20, 35], [10, 20, 30, 40, 50, 150, None], [10, 20, 30, 40, 50, 150, None], ""),
    ],
)
def test_cells_follow_the_training_files_rules(training, new, values, note):
    rows = predicted_from(column_file(training), as_text([["a"], *([cell] for cell in new)]))
    assert contents(rows.table) == {"a": values}
    assert note in " ".join(rows.notes) if note else not rows.notes


def test_no_row_is_dropped():
    new = predicted_from(FORMS["clean"], "area,town\n100,Bern\n,\narea,town\n,Total\n")
    assert new.cells == (["100", "", "area", ""], ["Bern", "", "town", "Total"])


@pytest.mark.parametrize("form", ["title", "units row", "R's row names", "workbook", "spaces"])
def test_the_training_file_can_be_predicted(form):
    table = read(FORMS[form])
    new = read_new_rows(FORMS[form], "new", Rules.of(table, table.columns))
    assert new.table.fingerprint == table.fingerprint


def test_a_mark_that_the_new_file_contradicts_is_asked_about():
    with pytest.raises(OpenQuestion, match="--decimal"):
        predicted_from(FORMS["clean"], "area;rate\n1.250;2,5\n")


def test_na_stays_a_level():
    new = predicted_from(column_file(["EU", "NA"]), "a\nNA\n", keep_level=("NA",))
    assert contents(new.table) == {"a": ["NA"]}


def test_a_frames_numbers_are_never_taken_for_thousands():
    new = new_rows_from_frame(pd.DataFrame({"area": [1.234], "town": ["lyon"]}), RULES)
    assert contents(new.table) == {"area": [1.234], "town": ["Lyon"]}


def test_the_first_saved_rules_still_load():
    saved = {"columns": [{"name": "a", "decimal": ",", "unit": "kg"}], "header_row": 3}
    assert contents(read_new_rows(b"a\n1.250 kg\n", "n", Rules.from_json(saved)).table) == {
        "a": [1250]
    }
