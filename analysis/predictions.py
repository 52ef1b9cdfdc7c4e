"""A model's predictions for rows from another file."""

from dataclasses import dataclass

from shrinklab.analysis.model import Model
from shrinklab.datasets import Floats, ReadOptions, Table, encode_new_rows, read_table


@dataclass(frozen=True)
class Predictions:
    table: Table
    values: Floats
    notes: tuple[str, ...]


def read_new_rows(model: Model, data: bytes, name: str, options: ReadOptions) -> Table:
    """The model's numeric columns as numbers; the rest as text, to be handed back as given."""
    columns = model.study.table.columns
    sources = {feature.column for feature in model.design.features}
    return read_table(data, name, options, numbers=[n for n in sources if columns[n].numeric])


def predict(model: Model, table: Table) -> Predictions:
    X, notes = encode_new_rows(table, model.design.features, (model.fit.coef != 0).tolist())
    if model.scale_note:
        notes = (*notes, model.scale_note)
    return Predictions(table, model.fit.predict(X), (*table.notes, *notes))
