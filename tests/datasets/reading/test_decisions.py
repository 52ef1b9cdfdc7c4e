"""Repairs that the values make certain, and questions where they do not."""

import argparse
import shlex

import numpy as np
import pytest

from shrinklab.analysis.reading_options import add_reading_arguments, read_options
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Study
from shrinklab.datasets import DataError, Kind, OpenQuestion, ReadOptions, read_table
from shrinklab.datasets.columns import codes_note
from tests.datasets.reading.files import asked, column_file, contents, measurements, read, said
from tests.tables import as_text

HEADER, *ROWS = measurements()
X = np.array([row[1:] for row in ROWS])
CLEAN = read(as_text([HEADER, *ROWS]))


def summary(label, values):
    return [label, *np.round(values, 2).tolist()]


SUM, MEAN, SD = summary("Σ", X.sum(0)), summary("Moyenne", X.mean(0)), summary("", X.std(0, ddof=1))
QUANTILES = [summary(f"q{q}", np.quantile(X, q, axis=0)) for q in (0, 0.25, 0.5, 1)]
GROUPS = [(ROWS[i : i + 4], summary("小计", X[i : i + 4].sum(0))) for i in (0, 4, 8)]


@pytest.mark.parametrize(
    "rows",
    [
        [*ROWS, SUM],
        [*ROWS, MEAN, SD, summary("SEM", X.std(0) / 12**0.5), summary("n", [12] * 3)],
        [*ROWS, *QUANTILES, ["Source: a survey"]],
        [*ROWS, [None, SUM[1], MEAN[2], None]],
        [SUM, *ROWS],
        [MEAN, SD, *ROWS],
        [MEAN, *ROWS, SUM],
        [*(row for rows, total in GROUPS for row in [*rows, total]), SUM],
        [row for rows, total in GROUPS for row in [total, *rows]],
    ],
)
def test_summaries_are_known_by_their_numbers(rows):
    table = read(as_text([HEADER, *rows]))
    assert (table.fingerprint, asked(table)) == (CLEAN.fingerprint, "")


def test_a_long_table_loses_its_summary_too():
    header, *rows = measurements(3000)
    means = np.mean([row[1:] for row in rows], axis=0)
    assert read(as_text([header, *rows, ["M", *means.tolist()]])).n_rows == 3000


def test_a_row_is_never_dropped_for_its_label():
    rows = [["Total", 51.0, 3.3, 120.5], *ROWS, ["Average", 44.1, 5.5, 99.1]]
    assert read(as_text([HEADER, *rows])).n_rows == 14


def test_chance_sums_in_a_long_column_are_data():
    y = np.random.default_rng(0).normal(0, 2, 3000).round(2).tolist()
    assert read(as_text([["g", "y"], *(["ab"[i % 2], v] for i, v in enumerate(y))])).n_rows == 3000


def test_an_unknown_statistic_after_a_known_one_is_asked_about():
    table = read(as_text([HEADER, *ROWS, MEAN, ["Skew", 0.31, -0.2, 0.77]]))
    assert "line 15 follow a summary" in asked(table)


SCALE, SPREAD = (
    [1, 2, 3, 4, 5] * 4,
    np.random.default_rng(0).uniform(600, 2000, 40).round().tolist(),
)


@pytest.mark.parametrize(
    ("cells", "codes", "sure"),
    [
        (SCALE, [99], True),
        (SCALE, [-9999, -9999], True),
        (X[:, 0].tolist(), [999.9], True),
        (SPREAD, [-999], True),
        (SCALE, [9, 9], False),
        (SCALE, [97, 98], False),
        (SCALE, [-9], False),
        (SPREAD, [-32768], False),
        (SPREAD, [-200] * 60, False),
        (SPREAD, [-200] * 3, False),
        (SPREAD, [-1] * 3, False),
        ((X[:, 0] + 100).tolist(), [0] * 3, False),
    ],
)
def test_missing_value_codes(cells, codes, sure):
    table = read(column_file([*codes, *cells]))
    assert contents(table)["a"] == [None] * len(codes) + cells
    assert bool(asked(table)) != sure


@pytest.mark.parametrize(
    "cells",
    [
        [*SPREAD, 999],
        [*range(20, 95), 99],
        [1, 10, 100, 1000] * 5,
        [-1, 0, 1] * 7,
        [0, 99] * 9,
        [95, 96, 97] * 5,
        [0] * 20 + [*range(100, 112)],
    ],
)
def test_ordinary_values_are_no_codes(cells):
    table = read(column_file(cells))
    assert (contents(table)["a"], table.decisions) == (cells, ())


def test_users_name_codes_for_all_columns_or_one():
    text = "a,b,c\n1,7,x\n7,2,refused\n3,4,z\n"
    assert contents(read(text, missing=("a=7", "refused"))) == {
        "a": [1, None, 3],
        "b": [7, 2, 4],
        "c": ["x", None, "z"],
    }


@pytest.mark.parametrize(
    ("answer", "values"),
    [("beyond", [2.5, 110, 3]), ("limit", [5, 100, 6]), ("missing", [None] * 3)],
)
def test_cells_beyond_a_limit(answer, values):
    table = read(column_file(["< 5", ">100", "<LOD", 6, 8.5, 40]), answers={"limits:a": answer})
    assert contents(table)["a"] == [*values, 6, 8.5, 40]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["5:07", "59:30.5", "1:02:10"], [307, 3570.5, 3730]),
        (["09:30", "14:15", "18:00"], ["09:30", "14:15", "18:00"]),
        (["1", "2-", "2", "3", "3", "1"], ["1", "2-", "2", "3", "3", "1"]),
        (["12.50-", "3.25", "7"], [-12.5, 3.25, 7]),
        (["<检出限", "4.5", "3"], [1.5, 4.5, 3]),
        (["<18", "18-65", ">65"], ["<18", "18-65", ">65"]),
        ([f"{i}.5 kg" for i in range(6)], [i + 0.5 for i in range(6)]),
        (["Lyon", "Lyon", "LYON", "Nice"], ["Lyon", "Lyon", "Lyon", "Nice"]),
        (["MIT Press", "MIT press", "OUP"], ["MIT Press", "MIT Press", "OUP"]),
        (["Aa Bb", "AA BB", "aa bb"], ["Aa Bb", "AA BB", "aa bb"]),
        (["RRYY", "Rryy", "rryy"], ["RRYY", "Rryy", "rryy"]),
    ],
)
def test_what_cells_mean(cells, values):
    table = read(column_file(cells))
    assert (contents(table)["a"], asked(table)) == (values, "")


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("candidate_votes", [41040 + 37 * (i * i % 41) for i in range(40)], Kind.NUMBER),
        ("Party ID", [1, 2, 3] * 10, Kind.NUMBER),
        ("NO", [10 + 7 * i % 41 for i in range(40)], Kind.NUMBER),
        ("unit", [i for i in range(1, 42) if i != 18], Kind.ROW_NUMBER),
        (
            "ticket",
            [f"{'PC ' * (i % 4 == 0)}{90_000 + 71 * i}" for i in range(40)],
            Kind.IDENTIFIER,
        ),
        ("Teilnehmer", [i for i in range(1001, 1050) if i % 9], Kind.ROW_NUMBER),
        ("Jahr", [*range(1901, 1941)], Kind.NUMBER),
        ("lot", [f"{700 + 7 * i}{'A' * (i % 8 == 0)}" for i in range(40)], Kind.IDENTIFIER),
        ("when", [f"2024/01/05 10:{i:02}:00 AM GMT+1" for i in range(40)], Kind.DATE),
    ],
)
def test_values_decide_what_a_column_is(name, cells, kind):
    table = read(column_file(cells, name))
    assert (table.columns[name].kind, asked(table)) == (kind, "")
    assert bool(codes_note(table.columns.values())) == (name == "Party ID")


@pytest.mark.parametrize(
    "top",
    [
        "T,RH,P\ndegC,percent,mbar",
        'T,RH,P\nHow warm?,How damp?,How heavy?\n"{""id"":1}","{""id"":2}","{""id"":3}"',
        "air,air,air\nT,RH,P",
        "Rows,12\nBy,me\nT,RH,P",
    ],
)
def test_which_line_names_the_columns(top):
    table = read(f"{top}\n{as_text(X.tolist())}")
    assert contents(table) == dict(zip(["T", "RH", "P"], X.T.tolist(), strict=True))


@pytest.mark.parametrize("first", ["Lyon,unknown,pending", "Lyon,3,<0.01"])
def test_a_first_row_with_words_is_data(first):
    table = read(f"city,a,y\n{first}\n" + "".join(f"Lyon,{i},{i * i}.5\n" for i in range(12)))
    assert (list(table.columns), table.n_rows) == (["city", "a", "y"], 13)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ('a,y,note\n1.5,2,"it was so\nand so on"\n2.5,3,"it was not\nand so on"\n', 3),
        ("when,tools (any; all),y\n1 May,R;Python,2.5\n2 May,R;SPSS,3.5\n", 3),
        ("weight, kg;price, EUR\n1,5;2,5\n3,5;4,25\n", 2),
        ('y\ta b\tname\t\n1.5   2   3\t"no 1"\n2.5  4    6\t"no 2"\n', 4),
    ],
)
def test_the_separator(text, columns):
    table = read(text)
    assert (len(table.columns), table.n_rows) == (columns, 2)


@pytest.mark.parametrize(
    "text", ['"y","a","note"\n"1",2.5,7,\n"2",3.5,4,\n', "y,a,\n1,2.5,7,\n2,3.5,4,\n"]
)
def test_rs_row_names_with_an_empty_last_column(text):
    table = read(text)
    assert (contents(table)["y"], asked(table)) == ([2.5, 3.5], "")


def test_a_missing_name_says_where_it_is():
    turned = as_text(zip(HEADER, *ROWS, strict=True))
    with pytest.raises(DataError, match="--turn"):
        read(turned).column("y")
    assert contents(read(turned, turn=True))["y"] == contents(CLEAN)["y"]
    with pytest.raises(DataError, match="--header-row 2"):
        read("Prices,today\narea,price\n5,2\n3,1\n4,1\n").column("price")
    with pytest.raises(DataError, match="encoding cp1252"):
        read("é,b\n1,2\n".encode("cp1252"), encoding="cp1252").column("価格")


def test_rows_keep_their_numbers_when_others_are_left_out():
    table = read(as_text([HEADER, SUM, *ROWS]), leave_out=(2,)).without_rows([2, 4])
    assert table.row_numbers[:3].tolist() == [1, 3, 5]
    assert contents(table)["sample"][:3] == ["S0", "S2", "S4"]
    with pytest.raises(DataError, match="from 1 to 12"):
        table.without_rows([13])


def test_na_can_be_a_level():
    text = column_file(["EU", "NA", "APAC", "EU"])
    assert "holds NA among codes" in said(read(text))
    assert read(text, keep_level=("NA",)).columns["a"].levels == ("APAC", "EU", "NA")


DOUBTFUL = {
    "list": column_file(["1,3", "2", "2,3", "1"] * 3),
    "case": column_file(["m", "M", "f", "F"] * 3),
    "NA": column_file(["EU", "NA", None, "APAC"]),
    "code": column_file([*SCALE, 9, 9]),
    "marks": "a;y\n1.234;1\n2.345;3\n",
    "header": "500,900,700\n1,2,4\n3,1,2\n2,2,1\n",
    "last field": "id,y\n1,2.5,\n2,3.5,\n",
    "words": column_file([*X[:, 0].tolist(), "about 3", "4 or so", "see note", "lost"]),
}
CERTAIN = {
    "summary": as_text([HEADER, *ROWS, SUM]),
    "remark": as_text([HEADER, *ROWS, ["Source: a survey"]]),
    "units": as_text([HEADER, ["", "m", "s", "kg"], *ROWS]),
    "no header": as_text(X.tolist()),
    "code 99": column_file([*SCALE, 99]),
    "merge": column_file(["Lyon", "LYON", "Nice"]),
    "alleles": column_file(["AA", "Aa", "aa"]),
    "limit": column_file(["<5", 6, 7.5]),
    "duration": column_file(["5:07", "4:30", "6:00"]),
}


@pytest.mark.parametrize("kind", DOUBTFUL | CERTAIN)
def test_every_answer_works_from_the_command_and_from_a_link(kind):
    data = (DOUBTFUL | CERTAIN)[kind].encode()
    first = read_table(data, "file")
    (decision,) = first.decisions
    assert decision.open == (kind in DOUBTFUL)
    parser = argparse.ArgumentParser()
    add_reading_arguments(parser)
    outcomes = set() if decision.open else {first.fingerprint}
    for answer in decision.answers:
        assert answer.change.as_flags() in decision.with_flags
        options = read_options(parser.parse_args(shlex.split(answer.change.as_flags())))
        assert options == answer.change == Spec.read.parse(Spec.read.format(options))
        table = read_table(data, "file", options)
        assert not asked(table)
        outcomes.add(table.fingerprint)
    assert len(outcomes) == len(decision.answers) + (not decision.open)


@pytest.mark.parametrize("text", ['{"turn":1}', '{"missing":"9"}', '{"answers":{"a":1}}', "[]"])
def test_a_damaged_link_is_refused(text):
    with pytest.raises(ValueError):
        Spec.read.parse(text)


def test_a_wrong_answer_names_the_right_ones():
    with pytest.raises(DataError, match="must be skip or keep"):
        read_table(CERTAIN["summary"].encode(), "f", ReadOptions(answers=(("summary", "x"),)))


@pytest.mark.parametrize("labelled", [False, True])
def test_the_ends_of_sorted_or_repetitive_tables_are_data(labelled):
    rng = np.random.default_rng(3)
    hill = np.outer(np.sin(np.linspace(0, np.pi, 80)), rng.uniform(20, 90, 8)).round() + 94
    panel = [[i // 4, i % 4, int(i % 7 == 0)] for i in range(2000)]
    standards = [[0.1, 0.086], [0.3, 0.269], [0.5, 0.446], [0.6, 0.538], [0.7, 0.626], [0.9, 0.782]]
    for rows in (hill.tolist(), panel, standards):
        rows = [["ab"[i % 2]] * labelled + row for i, row in enumerate(rows)]
        table = read(as_text([[*"abcdefghi"[: len(rows[0])]], *rows]))
        assert (table.n_rows, table.decisions) == (len(rows), ())


def test_a_summary_may_be_rounded_more_than_its_columns():
    values = np.random.default_rng(0).normal(5, 2, (30, 3))
    rows = [[*"abc"], *values.tolist(), values.mean(axis=0).round(2).tolist()]
    assert read(as_text(rows)).n_rows == 30


@pytest.mark.parametrize("kind", ["words", "list"])
def test_a_question_is_not_lost_with_a_column_that_text_would_have_ignored(kind):
    pairs = column_file([f"{i},{j}" for i in range(1, 7) for j in range(i + 1, 8)])
    table = read(DOUBTFUL["words"] if kind == "words" else pairs)
    with pytest.raises(OpenQuestion):
        Study(table, Spec(target="y"))


def test_a_wide_table_is_not_asked_about_what_chance_put_there():
    counts = np.random.default_rng(0).lognormal(2, 1.2, (30, 600)).round()
    counts[4, 7] = 777
    rows = [[f"g{j}" for j in range(600)], *counts.tolist()]
    assert not read(as_text(rows)).decisions
    assert "777" in asked(read(as_text([row[5:10] for row in rows])))
