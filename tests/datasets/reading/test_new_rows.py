import io
import json

import pandas as pd
import pytest

from shrinklab.datasets import (
    Rules,
    new_rows_from_frame,
    read_new_rows,
    read_table,
    table_from_frame,
)
from tests.tables import saved_forms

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


def test_a_frame_gives_the_table_of_its_file():
    frame = pd.read_csv(io.BytesIO(FORMS["clean"]))
    assert table_from_frame(frame, "houses").fingerprint == HOUSES.fingerprint
    assert new_rows_from_frame(frame, RULES).table.columns["area"].cells() == [*frame["area"]]
