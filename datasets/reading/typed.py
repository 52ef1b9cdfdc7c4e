"""Tables whose columns come with types: data frames, and Parquet, Stata and SPSS files."""

import pickle
import subprocess
import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shrinklab.datasets.errors import DataError
from shrinklab.datasets.limits import LIMITS
from shrinklab.datasets.names import tidy
from shrinklab.datasets.reading.cells import Cells, duration_text

if TYPE_CHECKING:
    import pandas as pd

_READSTAT = """
import io, pickle, sys, pyreadstat
function, data, options = pickle.load(sys.stdin.buffer)
pickle.dump(getattr(pyreadstat, function)(io.BytesIO(data), **options), sys.stdout.buffer)
"""


def frame_cells(frame: "pd.DataFrame") -> Cells:
    """Numbers stay as they are, and all else becomes text. The index is no column."""
    import pandas as pd

    if frame.empty:
        raise DataError("The table has no rows of data.")
    LIMITS.check_shape(*frame.shape)
    names = [" ".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in frame.columns]
    columns = [column for _, column in frame.items()]
    categorical = (j for j, c in enumerate(columns) if isinstance(c.dtype, pd.CategoricalDtype))
    return Cells(
        [tidy(name.encode(errors="replace").decode()) for name in names],
        [_arrow(column) for column in columns],
        np.arange(len(frame)) + 2,
        categorical=frozenset(categorical),
    )


def _arrow(column: "pd.Series[Any]") -> pa.ChunkedArray:
    if column.dtype.kind in "iuf":
        cells = pa.array(column.to_numpy(), from_pandas=True)
    elif column.dtype.kind == "m":
        seconds = column.dt.total_seconds()
        cells = pa.array(seconds.map(duration_text, "ignore"), pa.string(), from_pandas=True)
    else:
        text = column.astype("str")
        if column.dtype == "category" and column.cat.categories.dtype.kind in "iuf":
            text = text.str.removesuffix(".0")
        cells = pa.array(text, pa.string())
    return cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])


def typed_shape(data: bytes, form: str) -> tuple[int, int]:
    """The rows and columns that the file declares."""
    if form == "parquet":
        import pyarrow.parquet

        about = pyarrow.parquet.read_metadata(pa.BufferReader(data))
        return about.num_rows, about.num_columns
    _, about = _read_statistics(data, form, metadataonly=True, output_format="dict")
    # SPSS may leave the count open; a cell takes at least a byte before compression.
    return about.number_rows or len(data) // about.number_columns, about.number_columns


def parquet_cells(data: bytes) -> Cells:
    import pyarrow.parquet

    LIMITS.check_shape(*typed_shape(data, "parquet"))
    file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    LIMITS.check_bytes(sum(group.total_byte_size for group in groups), "Unpacked, the file")
    if nested := [field.name for field in file.schema_arrow if pa.types.is_nested(field.type)]:
        raise DataError(f"The column {nested[0]!r:.40} holds lists or records. Flatten or drop it.")
    # In a dictionary, a long text that stands in every row can be measured before it is copied.
    names = file.schema_arrow.names
    table = pyarrow.parquet.ParquetFile(pa.BufferReader(data), read_dictionary=names).read()
    chunks = [c for column in table.columns for c in column.chunks if hasattr(c, "dictionary")]
    sizes = (pc.sum(pc.binary_length(c.dictionary).take(c.indices)).as_py() or 0 for c in chunks)
    LIMITS.check_bytes(sum(sizes), "Unpacked, the file")
    cells = frame_cells(table.to_pandas(ignore_metadata=True))
    declared = (
        j for j, field in enumerate(file.schema_arrow) if pa.types.is_dictionary(field.type)
    )
    header = ["" if name == "__index_level_0__" else name for name in cells.header]
    return replace(cells, header=header, categorical=frozenset(declared))


def statistics_cells(data: bytes, form: str) -> Cells:
    """A Stata or SPSS file. The codes that it declares as missing come as missing."""
    rows, columns = typed_shape(data, form)
    LIMITS.check_shape(rows, columns)
    frame, about = _read_statistics(data, form, row_limit=LIMITS.cells // columns + 1)
    labels = {
        frame.columns.get_loc(name): {_code(code): tidy(label) for code, label in given.items()}
        for name, given in about.variable_value_labels.items()
    }
    return replace(frame_cells(frame), labels=labels)


def _code(code: float | str) -> str:
    return code if isinstance(code, str) else repr(float(code)).removesuffix(".0")


def _read_statistics(data: bytes, form: str, **options: Any) -> Any:
    """In a process of its own, because a damaged file can crash the library, and so the server."""
    request = pickle.dumps(("read_dta" if form == "stata" else "read_sav", data, options))
    command = [sys.executable, "-P", "-c", _READSTAT]
    reply = subprocess.run(command, input=request, capture_output=True, check=True, timeout=600)
    return pickle.loads(reply.stdout)
