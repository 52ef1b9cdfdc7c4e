"""Results as CSV files that are safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shrinklab.analysis.cache import cached
from shrinklab.analysis.diagnosis.leaks import leaks
from shrinklab.analysis.model import INTERCEPT, Model
from shrinklab.analysis.predictions import Predictions, predict
from shrinklab.analysis.predictor import Predictor
from shrinklab.analysis.study import Study
from shrinklab.datasets import Column, DataError, NewRows, Table
from shrinklab.datasets.names import loose, made_unique
from shrinklab.datasets.reading.spelling import is_number
from shrinklab.datasets.wording import named, quoted

_FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")


def as_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running a cell as a formula."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) and not is_number(text) else text


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    out = io.StringIO()
    # Quoted, a name with a semicolon stays one cell where spreadsheets split at semicolons.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(as_text, header))
    writer.writerows([as_text(c) if isinstance(c, str) else c for c in row] for row in rows)
    text = out.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig")  # Excel needs the mark


def file_name(study: Study, what: str) -> str:
    """Says what a download is, of which data and target, and whether a leak may be in it."""
    parts = [Path(study.table.name).stem[:40], study.design.target[:40], study.penalty]
    parts += ["possible-leak"] * bool(cached(leaks, study))
    return "-".join([*filter(None, (re.sub(r"\W+", "-", part).strip("-") for part in parts)), what])


def columns_csv(columns: Mapping[str, Sequence[object] | NDArray[Any]]) -> bytes:
    """NaN becomes an empty cell."""
    lists = (
        values.tolist() if isinstance(values, np.ndarray) else values for values in columns.values()
    )
    cells = ([None if cell != cell else cell for cell in values] for values in lists)
    return csv_bytes([*columns], zip(*cells, strict=True))


def coefficients_csv(model: Model) -> bytes:
    return columns_csv({"feature": model.labels, **model.coefficients()})


def path_csv(study: Study) -> bytes:
    path = study.path
    numbers = np.column_stack([path.lams, path.converged, path.intercepts, path.coefs])
    header = ["(lambda)", "(converged)", INTERCEPT, *study.design.names]
    return csv_bytes(header, (row.tolist() for row in numbers))


def cross_validation_csv(study: Study) -> bytes:
    cv, metric = study.cv, study.criterion.metric.name + "_of_log" * study.criterion.logged
    return columns_csv(
        {
            "lambda": cv.lams,
            "features": np.count_nonzero(cv.path.coefs, axis=1),
            f"training_{metric}": cv.train_error,
            f"validation_{metric}": cv.val_error,
            "validation_se": cv.val_se,
            "is_min": (cv.lams == cv.lam_min).astype(int),
            "is_1se": (cv.lams == cv.lam_1se).astype(int),
            "converged": cv.converged.astype(int),
        }
    )


def rows_csv(model: Model, predictor: Predictor) -> bytes:
    """Every row of the table: what it was used for, and the prediction for it."""
    table, design = model.study.table, model.design
    use = np.full(table.n_rows, "left out", dtype=object)
    use[design.rows] = "training"
    if design.held_out is not None:
        use[design.held_out.rows] = "held out"
    columns: dict[str, Any] = {"row": table.row_numbers, "use": use}
    given = {
        "weight": design.weight_column,
        "time": design.outcome.time,
        "exposure": design.outcome.exposure,
        "actual": design.target,
    }
    columns |= {job: _cells(table.columns[name]) for job, name in given.items() if name is not None}
    return columns_csv(columns | predict(predictor, table).columns)


def table_csv(table: Table) -> bytes:
    return csv_bytes([*table.columns], zip(*map(_cells, table.columns.values()), strict=True))


def prediction_columns(
    rows: NewRows, predictions: Predictions, identifier: str | None = None
) -> dict[str, Any]:
    """The rows as they came, or only their `identifier`, and then the predictions."""
    places: Sequence[int] = range(len(rows.header))
    if identifier is not None:
        places = [j for j in places if rows.header[j] == identifier][:1]
        places = places or [
            j for j, name in enumerate(rows.header) if loose(name) == loose(identifier)
        ]
        if len(places) != 1:
            raise DataError(
                f"There is no column {quoted(identifier)}. The columns are "
                f"{named(rows.header, 12)}."
            )
    header = made_unique([*(rows.header[j] for j in places), *predictions.columns])
    return dict(
        zip(header, [*(rows.cells[j] for j in places), *predictions.columns.values()], strict=True)
    )


def predictions_csv(
    rows: NewRows, predictions: Predictions, identifier: str | None = None
) -> bytes:
    return columns_csv(prediction_columns(rows, predictions, identifier))


def _cells(column: Column) -> list[object]:
    """Whole numbers without a decimal point."""
    return [
        int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else cell
        for cell in column.cells()
    ]
