import csv

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shrinklab.datasets import DataError, ReadOptions, build_design, read_table, sheet_names
from shrinklab.datasets.reading import cells, sources
from tests.datasets.reading.files import asked, contents, read, said
from tests.tables import HOSTILE, as_text, as_workbook, german, houses, saved_forms, table_of

FORMS = saved_forms()


@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_saving_gives_the_same_cells(form):
    header, *rows = houses()
    found = contents(read(FORMS[form]))
    found.pop("row label", None)
    assert found == dict(zip(header, map(list, zip(*rows, strict=True)), strict=True))


@pytest.mark.parametrize("form", ["clean", "empty rows", "footnote", "decimal commas"])
def test_blocks_join_without_a_seam(form, monkeypatch):
    whole = read(FORMS[form])
    monkeypatch.setattr(cells, "_block_size", lambda width: 100)
    pieces = read(FORMS[form])
    assert (pieces.fingerprint, pieces.notes) == (whole.fingerprint, whole.notes)


def test_threads_read_columns_as_one_thread_does(monkeypatch):
    alone = read(FORMS["euros"])
    monkeypatch.setattr(sources, "_THREADED_ROWS", range(100))
    together = read(FORMS["euros"])
    assert (together.fingerprint, together.notes) == (alone.fingerprint, alone.notes)


def test_a_block_may_end_inside_a_cell(monkeypatch):
    monkeypatch.setattr(cells, "_block_size", lambda width: 5)
    table = read('x,y,note\n1,2,a\n3,4,"first\n\nsecond"\n5,6,"b"\n')
    assert contents(table)["note"] == ["a", "first second", "b"]


def test_the_fingerprint_follows_the_content_only():
    assert read(FORMS["clean"]).fingerprint == read(FORMS["workbook"]).fingerprint
    assert read("a,b\n1,2\n3,4\n").fingerprint != read("a,b\n1,2\n3,5\n").fingerprint


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Größe", "température", "Preis €"]),
        ("cp1252", ["año", "T (°C)", "µg"]),
        ("gb18030", ["面积(㎡)", "房间数", "价格(万元)"]),
        ("cp932", ["地域", "面積", "価格"]),
        ("cp949", ["지역", "면적", "가격"]),
        ("cp1251", ["район", "площадь", "цена"]),
        ("cp874", ["พื้นที่", "ห้อง", "ราคา"]),
        ("utf-16-le", ["\ufeff面积", "Größe", "цена"]),
        ("utf-8", ["✓", "✗", "é"]),
        ("utf-8", ["面积", "Größe", "цена"]),
    ],
)
def test_encodings_are_found(encoding, names):
    table = read(as_text([names, *(row[:3] for row in houses()[1:])]).encode(encoding))
    assert list(table.columns) == [name.lstrip("\ufeff") for name in names]


def test_short_utf8_with_one_accented_word_is_not_taken_for_chinese():
    assert list(read("créé,a,b\n-0.60,0.94,1.5\n0.28,1.61,-2\n".encode()).columns) == [
        "créé",
        "a",
        "b",
    ]


def test_another_encoding_can_be_chosen():
    data = "цена,вес\n1,2\n3,5\n".encode("cp1251")
    assert list(read(data, encoding="cp1251").columns) == ["цена", "вес"]


def test_what_was_understood_reads_the_file_the_same_way_again():
    for form in ("title", "thousands points", "workbook with a cover"):
        table = read(FORMS[form])
        assert read_table(FORMS[form], "f", table.understood).fingerprint == table.fingerprint
    assert read(FORMS["title"]).understood == ReadOptions(",", 3, "utf-8", None, ".")


def test_an_absent_header_loses_no_row():
    table = read(as_text(houses()[1:]))
    assert (table.n_rows, list(table.columns)[-1], table.understood.header_row) == (60, "V7", 0)
    assert "not a header" in said(table)


@pytest.mark.parametrize(
    "header", ["0,1,2,3", "2019,2020,2021,2022", "900,902.5,907,y", '"7","3","9","1"']
)
def test_numbers_can_be_names(header):
    rows = np.random.default_rng(0).normal(size=(30, 4)).round(2).tolist()
    table = read(f"{header}\n{as_text(rows)}")
    assert (list(table.columns), table.n_rows) == (header.replace('"', "").split(","), 30)


def test_two_years_are_names_and_it_says_so():
    table = read("country,1990,2000\nPeru,5100,7200\nChad,640,1210\nFiji,3900,4800\n")
    assert list(table.columns) == ["country", "1990", "2000"]
    assert "look like names" in said(table)


@pytest.mark.parametrize(
    "top", ["Prices, 2024\n\narea,price", "Prices\narea,price", "area,price\nm²,USD"]
)
def test_the_header_of_two_columns_is_told_from_its_neighbours(top):
    assert contents(read(f"{top}\n5,2\n3,9\n4,1\n")) == {"area": [5, 3, 4], "price": [2, 9, 1]}


def test_a_column_with_a_decimal_mark_of_its_own_is_named():
    assert "1,5 was read as 1.5 in “b”" in said(read('a,b\n0.5,"100,2"\n0.7,3\n0.1,"2,3"\n'))


def test_the_header_row_can_be_set():
    text = "5,1,3\n2,7,1\n8,2,8\n"
    assert list(read(text, header_row=1).columns) == ["5", "1", "3"]
    assert read(text, header_row=0).n_rows == 3


def test_a_row_is_a_repeated_header_only_if_it_repeats_all_of_it():
    assert read("5,a,b\n1,a,b\n5,a,b\n2,c,d\n", header_row=1).skipped == (1,)


def test_repeated_names_are_numbered():
    table = read("x,x,x.1,,y\n1,2,3,4,5\n6,7,8,9,1\n")
    assert list(table.columns) == ["x", "x.2", "x.1", "V4", "y"]
    assert "“x.2”" in said(table)


def test_hostile_names_and_cells_are_read_as_they_are():
    table = table_of([[*HOSTILE, "y"], *([*np.roll(HOSTILE, i).tolist(), i] for i in range(7))])
    assert list(table.columns) == [*HOSTILE, "y"]
    assert table.columns["<b>"].levels == tuple(sorted(HOSTILE))


def test_stray_cells_leave_a_column_numeric_and_are_named():
    rows = houses()
    rows[1][0], rows[8][0], rows[20][0] = "about 900", "inf", "see note"
    table = table_of(rows)
    assert (table.columns["area"].numeric, table.columns["area"].missing) == (True, 3)
    assert "3 cells" in said(table)
    assert "“about 900” on line 2" in said(table)


def test_levels_that_are_mostly_numbers_are_text_but_not_silently():
    table = table_of([["doors", "y"], *([["2", "3", "4+"][i % 3], i] for i in range(30))])
    assert table.columns["doors"].levels == ("2", "3", "4+")
    assert "“4+” on line 4" in said(table)


@pytest.mark.parametrize("pair", [("$5", "€6"), ("12%", "0.15")])
def test_mixed_units_are_not_added_up(pair):
    table = table_of([["a", "y"], *([pair[i % 2], i] for i in range(9))])
    assert not table.columns["a"].numeric
    assert "mixes units" in said(table)


def test_thousands_written_as_k_are_not_mixed_with_plain_numbers():
    table = table_of([["a", "y"], [950, 0], *([f"{i}.5K", i] for i in range(1, 30))])
    assert "mixes units (“K” and none)" in said(table)


@pytest.mark.parametrize("label", ["Total loss", "Total", "Max", "y"])
def test_a_level_that_sounds_like_a_summary_is_data(label):
    rows = [[label if i in (7, 29) else "other", i % 5, i * i] for i in range(30)]
    assert table_of([["kind", "x", "y"], *rows]).n_rows == 30


def test_leading_zeros_are_pointed_out_and_postcodes_are_levels():
    rows = ([f"{i % 3:03}", f"0{2139 + i % 3}", i] for i in range(12))
    table = table_of([["shop", "zip code", "y"], *rows])
    assert said(table).startswith("“shop” has leading zeros (“000”)")
    assert [f.level is None for f in build_design(table, "y").features] == [True, *[False] * 3]


def test_a_cell_with_the_other_marks_is_not_read_like_its_column():
    assert contents(read("a;y\n1,234.5;1\n2,000.25;2\n1.234,5;3\n"))["a"] == [
        1234.5,
        2000.25,
        1234.5,
    ]


def test_a_dropped_sign_is_mentioned():
    for form, column in (("percent", "rate"), ("dollars", "price"), ("units", "area")):
        assert f"dropped, and the numbers kept as written, in “{column}”" in said(read(FORMS[form]))


def test_none_is_a_level_and_short_codes_keep_their_case():
    levels = ["AA", "Aa", "None", "aa"]
    table = table_of([["gene", "y"], *([levels[i % 4], i] for i in range(12))])
    assert table.columns["gene"].levels == tuple(levels)


@pytest.mark.parametrize(
    ("text", "point", "comma"),
    [
        ("a;b\n1.234;1\n2.345;3\n", 1.234, 1234),
        ("a;b\n1,234;1\n2,345;3\n", 1234, 1.234),
        ("a\tb\n1.234\t1\n974\t3\n", 1.234, 1234),
        ("a,b\n1.234,1\n974,3\n", 1.234, 1234),
        ("a\tb\n1,234\t1\n2,345\t3\n", 1234, 1.234),
    ],
)
def test_an_ambiguous_mark_is_asked_about_not_guessed(text, point, comma):
    with pytest.raises(DataError, match=r"“1.234” on line 2, in “a”, is ambiguous.*--decimal"):
        read(text).require_answers(["a", "b"])
    read(text).require_answers(["b"])
    assert [read(text, decimal=mark).columns["a"].values[0] for mark in ".,"] == [point, comma]


def test_a_workbooks_numbers_are_never_taken_for_thousands():
    table = read(as_workbook({"s": [["a", "b"], [1.234, "100,5"], [2.345, "2,5"], [7.001, "3,5"]]}))
    assert contents(table) == {"a": [1.234, 2.345, 7.001], "b": [100.5, 2.5, 3.5]}


def test_a_sheet_can_be_chosen():
    data = as_workbook({"first": houses(9), "second": houses(20), "blank": []})
    assert (read(data).n_rows, read(data, sheet="second").n_rows) == (9, 20)
    assert read(data).sheets == sheet_names(data) == ("first", "second", "blank")
    for sheet, cause in (("third", "no sheet “third”"), ("blank", "is empty")):
        with pytest.raises(DataError, match=cause):
            read(data, sheet=sheet)


def test_rows_that_habitually_lack_their_last_cells_are_padded():
    table = read("a,b,c\n" + "1,2,3\n4,5\n" * 4)
    assert contents(table)["c"] == [3, None] * 4


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (b"a,b,c\n", "no rows"),
        (b"a\n1\n2\n3\n", "one column"),
        (b"a,b\n1,2\n3,4\n5,6,7\n8,9\n", "Line 4 has 3 fields"),
        (b'[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]', "is JSON"),
        (b"<!DOCTYPE html>\n<p>a, b</p>\n<p>1, 2</p>", "is HTML"),
        (b"\x1f\x8b broken", "not a readable gzip"),
        (b"PAR1\x15 broken", "not a readable Parquet"),
        (b"$FL2 broken", "not a readable SPSS"),
        (b"<stata_dta> broken", "not a readable Stata"),
        (b'a,b,c\n1,2,x\n3,4,"y\n5,6,z\n7,8,w\n', "Line 3 opens a quote"),
        (b'a,b,c\n1,2,x\n3,4,"y\n', "Line 3 opens a quote"),
        (b"a,b\n7,5,1\n3,2,8\n9,1,4\n", "2 names but the rows have 3"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "not a table"),
        (b"%PDF-1.7\n" + b"\0" * 999, "is a PDF"),
        (b"PK\x03\x04 broken", "not a readable Excel workbook"),
        (b"\xd0\xcf\x11\xe0 broken", "not a readable Excel workbook"),
        (FORMS["workbook"][:2000], "not a readable Excel workbook"),
    ],
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(DataError, match=cause):
        read(data)


@pytest.mark.parametrize(
    "options",
    [
        {"separator": ",,"},
        {"separator": "é"},
        {"separator": ";"},
        {"encoding": "nonesuch"},
        {"encoding": "hex"},
        {"decimal": "x"},
        {"header_row": -1},
        {"header_row": 10**30},
    ],
)
def test_a_bad_option_is_refused(options):
    with pytest.raises(DataError):
        read(FORMS["clean"], **options)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(*[st.floats(-1e9, 1e9).map(lambda v: round(v, 2))] * 2), min_size=1, max_size=8
    ),
    st.sampled_from([",", ";", "\t"]),
    st.sampled_from([repr, "{:,}".format, german]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_numbers_come_back_exactly(rows, separator, number, quoting):
    table = read(as_text([["a", "b"], *rows], separator, number, quoting=quoting))
    assert list(zip(*contents(table).values(), strict=True)) == rows


PIECES = [
    *',,,;;\t "\n\n\n\r-.%$(\0',
    "1",
    "2",
    "3.5",
    "1,234",
    "1e999",
    "a",
    "b",
    "NA",
    "é",
    "²",
    "٣",
]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join), st.sampled_from([None, 0, 2]))
def test_any_text_gives_a_design_or_one_plain_line(text, header_row):
    try:
        table = read(text, header_row=header_row)
        design = build_design(table, list(table.columns)[-1])
    except DataError as error:
        assert str(error).isprintable()
    else:
        assert np.isfinite(design.y).all()
        assert not np.isinf(design.X).any()


def test_a_short_row_is_asked_about():
    text = "a,b,c\n1,2,3\n4,6\n7,8,9\n1,1,2\n"
    assert "Line 3 has 2 fields" in asked(read(text))
    assert contents(read(text, answers={"short-rows": "skip"}))["a"] == [1, 7, 1]


WORDS = ["Lyon", "Total", "Average", "New York", "a, b", "x;y", 'the "best"', "None", "é", "1st"]


def clean_table(rng):
    rows = int(rng.choice([8, 15, 40, 150]))
    kinds = [
        lambda: rng.normal(rng.normal(0, 50), 10, rows).round(rng.integers(1, 6)),
        lambda: rng.normal(size=rows),
        lambda: rng.lognormal(3, 1, rows).round(2),
        lambda: rng.integers(0, rng.choice([2, 6, 90, 100_000]), rows),
        lambda: rng.integers(-5, 6, rows),
        lambda: rng.poisson(2, rows),
        lambda: rng.choice(rng.choice(WORDS, 3, replace=False), rows),
        lambda: np.array([f"case {i}" for i in rng.permutation(rows)]),
    ]
    columns = [kinds[k]().tolist() for k in [*rng.integers(len(kinds), size=rng.integers(1, 7)), 0]]
    for column in columns[:-1]:
        for row in np.flatnonzero(rng.random(rows) < rng.choice([0, 0.1])):
            column[row] = None
    names = rng.choice(
        ["sum", "Total", "NO", "id", "date", "a b", "x", "é, f"], len(columns), False
    )
    return dict(zip(names.tolist(), columns, strict=True))


def test_random_clean_tables_come_back_cell_for_cell_with_no_question():
    rng = np.random.default_rng(12)
    for _ in range(120):
        columns = clean_table(rng)
        text = as_text([[*columns], *zip(*columns.values(), strict=True)], rng.choice([*",\t|"]))
        table = read(text)
        assert (contents(table), table.decisions) == (columns, ()), text
