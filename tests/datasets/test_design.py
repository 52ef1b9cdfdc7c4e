import re

import numpy as np
import pandas as pd
import pytest

from shrinklab.datasets import DataError, Kind, Role, build_design, guess_target, target_choices
from tests.tables import houses, public_table, table_of

HOUSES = table_of(houses())
RNG = np.random.default_rng(0)


def from_columns(**columns):
    return table_of([list(columns), *zip(*(list(c) for c in columns.values()), strict=True)])


def test_the_default_encoding_agrees_with_pandas():
    header, *rows = houses()
    frame = pd.DataFrame(rows, columns=header).dropna(subset="price")
    frame["town"] = frame["town"].fillna("(missing)")
    expected = pd.get_dummies(frame.drop(columns="price"), prefix_sep="=", dtype=float)
    design = build_design(HOUSES, "price")
    assert set(design.names) == set(expected.columns) - {"garden=no"}
    np.testing.assert_array_equal(design.X, expected[list(design.names)])
    np.testing.assert_array_equal(design.y, frame["price"])
    np.testing.assert_array_equal(design.rows, frame.index)
    assert design.notes == (
        "Left out 2 rows with no value for “price”.",
        "Missing numbers take the mean of the training rows: “change” (4).",
        "A missing category counts as a level of its own: “town” (4).",
    )


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("instant", range(1, 41), Kind.ROW_NUMBER),
        ("n", RNG.permutation(40).tolist(), Kind.ROW_NUMBER),
        ("year", range(1950, 1990), Kind.NUMBER),
        ("x", range(1, 41), Kind.NUMBER),
        ("Years employed", range(40), Kind.NUMBER),
        ("customer_id", [*range(7, 32), *range(7, 22)], Kind.IDENTIFIER),
        ("PID", range(5000, 5280, 7), Kind.IDENTIFIER),
        ("paid", range(5000, 5280, 7), Kind.NUMBER),
        ("who", [f"u{i}" for i in range(40)], Kind.IDENTIFIER),
        ("remark", [f"this is remark no {i % 30}" for i in range(40)], Kind.FREE_TEXT),
        ("when", [f"2024-01-{1 + i % 3:02}" for i in range(40)], Kind.DATE),
        ("when", [f"{1 + i % 28}/2/2024 10:30" for i in range(40)], Kind.DATE),
        ("when", [f"{1 + i % 28} March 2024" for i in range(40)], Kind.DATE),
        ("when", [20240101 + i % 28 for i in range(40)], Kind.DATE),
        ("sale date", range(45000, 45080, 2), Kind.DATE),
        ("month", ["Jan", "Feb", "March", "May"] * 10, Kind.CATEGORY),
        ("same", [0.1] * 40, Kind.CONSTANT),
        ("same", ["a"] * 40, Kind.CONSTANT),
        ("ticked", ["x", None] * 20, Kind.CATEGORY),
    ],
)
def test_what_a_column_is_taken_for(name, cells, kind):
    noise = RNG.normal(size=(2, 40)).tolist()
    table = from_columns(**{name: cells}, other=noise[0], y=noise[1])
    assert table.columns[name].kind is kind
    design = build_design(table, "y")
    used = kind in (Kind.NUMBER, Kind.CATEGORY)
    assert (design.roles[name] is not Role.IGNORED) == used
    assert any(f"Left out “{name}”" in note for note in design.notes) != used


def test_a_count_among_the_measurements_is_one_of_them():
    table = from_columns(a=[1, 5] * 20, y=[2, 3, 7, 1] * 10, seeding=RNG.permutation(40).tolist())
    assert table.columns["seeding"].kind is Kind.NUMBER


def test_roles():
    roles = {"rooms": Role.CATEGORY, "town": Role.UNPENALISED, "rate": Role.WEIGHT}
    design = build_design(HOUSES, "price", roles | {"area": Role.IGNORED})
    assert design.names[-4:] == ("rooms=1", "rooms=2", "rooms=3", "rooms=4")
    assert design.penalty_factors.tolist() == [not n.startswith("town") for n in design.names]
    np.testing.assert_array_equal(design.weights, HOUSES.columns["rate"].values[design.rows])
    assert design.left_out == {"area": "by choice"}


def test_levels_and_constants_are_judged_on_the_rows_used():
    table = from_columns(a="ababc", b=[1, 1, 1, 1, 2], y=[1.5, 2, 4, 3, None])
    design = build_design(table, "y")
    assert (design.names, list(design.left_out)) == (("a=b",), ["b"])


@pytest.mark.parametrize(
    ("cells", "levels"), [(["yes", "no"], ("no", "yes")), ([7, 3], ("3", "7"))]
)
def test_a_two_valued_target_becomes_0_and_1(cells, levels):
    design = build_design(from_columns(a=[3, 1, 4, 1.5], y=cells * 2), "y")
    assert (design.y.tolist(), design.target_levels) == ([1, 0, 1, 0], levels)


@pytest.mark.parametrize(
    ("target", "roles", "cause"),
    [
        ("town", {}, "is text with 3 values"),
        ("cost", {}, "no column “cost”. The columns are “area”"),
        ("price", {"cost": Role.IGNORED}, "no column “cost”"),
        ("price", {"change": Role.WEIGHT}, "0 or more"),
        ("price", {"town": Role.WEIGHT}, "takes numbers"),
        ("price", {"area": Role.WEIGHT, "rate": Role.WEIGHT}, "Only one"),
        ("price", dict.fromkeys(HOUSES.columns, Role.IGNORED), "No column is left"),
        ("price", dict.fromkeys(HOUSES.columns, Role.UNPENALISED), "nothing to shrink"),
    ],
)
def test_refusals(target, roles, cause):
    with pytest.raises(DataError, match=cause):
        build_design(HOUSES, target, roles)


@pytest.mark.parametrize(("y", "cause"), [([2, 2, 2], "constant"), ([1, 2, None], "at least 3")])
def test_nothing_to_predict(y, cause):
    with pytest.raises(DataError, match=cause):
        build_design(from_columns(a=[3, 1, 4], y=y), "y")


def test_a_feature_name_never_repeats():
    table = from_columns(**{"a=b": [3, 1, 4, 1], "a": "abab", "y": [5, 9, 2, 6]})
    assert build_design(table, "y").names == ("a=b", "a=b.1")


def test_targets():
    assert target_choices(HOUSES) == ["area", "change", "rate", "town", "garden", "rooms", "price"]
    numbers = RNG.normal(size=(4, 30)).tolist()
    for names, guess in [("a price b c", "price"), ("a b c d", "d"), ("fat w1 w2 w3", "fat")]:
        assert guess_target(from_columns(**dict(zip(names.split(), numbers, strict=True)))) == guess


@pytest.mark.parametrize(
    ("name", "target", "shape", "left_out", "note"),
    [
        ("diabetes.data", "Y", (442, 10), [], ""),
        ("prostate.data", "lpsa", (97, 9), ["row label"], ""),
        ("Hitters.csv", "Salary", (263, 19), ["row label"], "59 rows"),
        ("Auto.csv", "mpg", (397, 7), ["name"], "“horsepower” (5)"),
        ("winequality-red.csv", "quality", (1599, 11), [], "240 duplicate rows"),
        ("day.csv", "cnt", (731, 13), ["instant", "dteday"], "a date"),
        ("longley.csv", "TOTEMP", (16, 6), ["Obs"], "a row number"),
        ("gasoline.csv", "octane", (60, 401), ["row label"], ""),
        ("AmesHousing.txt", "SalePrice", (2930, 318), ["Order", "PID"], "an identifier"),
    ],
)
def test_public_files_read_with_no_option_set(name, target, shape, left_out, note):
    table = public_table(name)
    design = build_design(table, guess_target(table))
    assert (design.target, design.X.shape, list(design.left_out)) == (target, shape, left_out)
    assert note in " ".join(design.notes)
    padded = ["“MS SubClass” has leading zeros"] if name == "AmesHousing.txt" else []
    row_names = ["Line 1 has 402 names but the rows have 403 fields"] * (name == "gasoline.csv")
    assert [re.split(r" \(|:", note)[0] for note in table.notes] == padded + row_names
    assert ("Mas Vnr Type=None" in design.names) == name.startswith("Ames")
