"""Results as CSV files that are safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence

import numpy as np

from shrinklab.analysis.model import INTERCEPT, Model
from shrinklab.analysis.predictions import Predictions
from shrinklab.analysis.study import Study
from shrinklab.datasets import Column, Table
from shrinklab.datasets.names import made_unique
from shrinklab.datasets.reading.spelling import is_number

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


def coefficients_csv(model: Model) -> bytes:
    columns = model.coefficients()
    rows = zip(model.labels, *(values.tolist() for values in columns.values()), strict=True)
    return csv_bytes(["feature", *columns], rows)


def path_csv(study: Study) -> bytes:
    path = study.path
    numbers = np.column_stack([path.lams, path.converged, path.intercepts, path.coefs])
    header = ["(lambda)", "(converged)", INTERCEPT, *study.design.names]
    return csv_bytes(header, (row.tolist() for row in numbers))


def cross_validation_csv(study: Study) -> bytes:
    cv = study.cv
    columns = {
        "lambda": cv.lams,
        "features": np.count_nonzero(cv.path.coefs, axis=1),
        "training_mse": cv.train_error,
        "validation_mse": cv.val_error,
        "validation_se": cv.val_se,
        "is_min": (cv.lams == cv.lam_min).astype(int),
        "is_1se": (cv.lams == cv.lam_1se).astype(int),
        "converged": cv.converged.astype(int),
    }
    return csv_bytes([*columns], zip(*(c.tolist() for c in columns.values()), strict=True))


def rows_csv(model: Model) -> bytes:
    """Every row of the table: what it was used for, and the prediction for it."""
    count = model.study.table.n_rows
    use = np.full(count, "left out", dtype=object)
    actual, predicted = np.full((2, count), np.nan)
    for label, part in (("training", model.design), ("held out", model.design.held_out)):
        if part is not None:
            use[part.rows], actual[part.rows] = label, part.y
            predicted[part.rows] = model.fit.predict(part.X)
    rows = zip(
        range(1, count + 1),
        use,
        *(_cells(Column("", values)) for values in (actual, predicted)),
        strict=True,
    )
    return csv_bytes(["row", "use", "actual", "predicted"], rows)


def table_csv(table: Table) -> bytes:
    return csv_bytes([*table.columns], zip(*map(_cells, table.columns.values()), strict=True))


def predictions_csv(model: Model, predictions: Predictions) -> bytes:
    columns = predictions.table.columns
    header = made_unique([*columns, f"predicted {model.design.target}"])
    cells = [*map(_cells, columns.values()), predictions.values.tolist()]
    return csv_bytes(header, zip(*cells, strict=True))


def _cells(column: Column) -> list[object]:
    """Whole numbers without a decimal point."""
    return [
        int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else cell
        for cell in column.cells()
    ]
