import gzip
import io
from datetime import timedelta

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

from shrinklab.datasets import LIMITS, DataError, Kind, memory_to_read, table_from_frame
from shrinklab.datasets.limits import Limits
from shrinklab.datasets.reading import formats, typed
from tests.datasets.reading.files import contents, houses_frame, other_formats, read, zipped
from tests.tables import as_text, as_workbook, houses

FILES = other_formats()
HOUSES = read(as_text(houses()))


@pytest.mark.parametrize("form", FILES)
def test_other_formats_give_the_same_table(form):
    assert read(FILES[form]).fingerprint == HOUSES.fingerprint
    assert len(FILES[form]) < memory_to_read(FILES[form]) < 2**27


@pytest.mark.parametrize("form", FILES)
def test_a_file_cut_short_is_refused(form):
    with pytest.raises(DataError):
        read(FILES[form][: len(FILES[form]) // 2 + 3])


def test_a_file_that_crashes_its_library_is_refused():
    damaged = bytearray(FILES["spss"])
    damaged[damaged.index(b"\4\0\0\0\1\0\0\0\5\0\0\0") + 9] = 64  # labels for no variable
    with pytest.raises(DataError, match="not a readable SPSS"):
        read(bytes(damaged))


def test_labelled_codes_can_be_numbers():
    assert {*contents(read(FILES["spss"], answers={"type:garden": "numbers"}))["garden"]} == {1, 2}


def test_a_file_of_an_archive_can_be_chosen():
    data = zipped(small=as_text(houses(9)), large=as_text(houses(20)))
    assert (read(data).n_rows, read(data, sheet="small").n_rows) == (20, 9)


def test_limits_apply_to_the_unpacked_size(monkeypatch):
    for module in (formats, typed):
        monkeypatch.setattr(module, "LIMITS", Limits(file_mb=1))
    text, out = b"1,2\n" * 2**19, io.BytesIO()
    pyarrow.parquet.write_table(pa.table({"a": ["x" * 2000] * 1000, "b": range(1000)}), out)
    for data in (gzip.compress(text, 1), zipped(a=text), out.getvalue()):
        assert len(data) < 2**17
        with pytest.raises(DataError, match="Unpacked"):
            read(data)


def workbook_with(address, value, number_format="General", other_sheet=False):
    book = openpyxl.load_workbook(io.BytesIO(as_workbook({"data": houses(9)})))
    cell = (book.create_sheet() if other_sheet else book.active)[address]
    cell.value, cell.number_format = value, number_format
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize("address", ["XFD3000", "Z1000000"])
def test_a_stray_cell_is_refused_before_its_sheet_is_loaded(address):
    with pytest.raises(DataError, match="stray cell"):
        read(workbook_with(address, 1))
    assert read(workbook_with(address, 1, other_sheet=True)).n_rows == 9
    assert LIMITS.cells > 16_384 * 3000  # so it is not that limit which refuses


@pytest.mark.parametrize(("value", "form"), [(1e10, "[h]:mm:ss"), (-1e15, "yyyy-mm-dd")])
def test_a_time_out_of_range_gives_a_table_or_a_message(value, form):
    try:
        assert read(workbook_with("A3", value, form)).n_rows == 9
    except DataError as error:
        assert "out of all range" in str(error)


def test_a_frame_gives_the_table_of_its_file():
    assert table_from_frame(houses_frame(), "houses").fingerprint == HOUSES.fingerprint


def test_a_frames_types():
    exact = [0.1 + 0.2, 1e-300, 1.234, None]
    frame = pd.DataFrame(
        {
            "exact": exact,
            7: pd.array([1, None, 3, 4], "Int64"),
            "flag": pd.array([True, False, None, True], "boolean"),
            "code": pd.Categorical([1, 2, None, 1]),
            "when": pd.to_datetime(["2024-01-05", "2024-02-01", None, "2024-03-01"]),
            "lap": [timedelta(seconds=s) for s in (61.5, 90, 100_000, 7)],
            "mixed": [1, "2", np.nan, 4.5],
            "far": [np.inf, 1, 2, 3],
        }
    )
    table = table_from_frame(frame, "frame")
    assert table.columns["when"].kind is Kind.DATE
    assert contents(table) | {"when": None} == {
        "exact": exact,
        "7": [1, None, 3, 4],
        "flag": ["True", "False", None, "True"],
        "code": ["1", "2", None, "1"],
        "when": None,
        "lap": [61.5, 90, 100_000, 7],
        "mixed": [1, 2, None, 4.5],
        "far": [None, 1, 2, 3],
    }
