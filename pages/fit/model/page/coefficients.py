"""The model's coefficients, with what a reader must know about them."""

from functools import partial

import numpy as np

from shrinklab.analysis.cache import cached
from shrinklab.analysis.export import downloads
from shrinklab.analysis.model import Model
from shrinklab.datasets import Floats
from shrinklab.ui.coefficients import show_coefficients
from shrinklab.ui.tables import download, show_notes


def coefficient_table(model: Model) -> None:
    labels, columns, notes = cached(_coefficients, model)
    show_coefficients(labels, columns)
    name = downloads.file_name(model.study, "coefficients.csv")
    download("Download the coefficients", name, partial(downloads.coefficients_csv, model))
    show_notes(notes)


def _coefficients(model: Model) -> tuple[list[str], dict[str, Floats], list[str]]:
    columns, order = model.coefficients(), model.table_order
    if (truth := model.study.truth) is not None:
        columns["true"] = np.r_[[0.0] * model.has_intercept, truth]
    notes = list(filter(None, [*model.notes, model.scale_note]))
    if model.relaxed.minimum_norm and not model.fit.minimum_norm:
        notes.append(
            "The kept features are dependent, so the relaxed fit is the one of least norm."
        )
    labels = model.labels
    return (
        [labels[i] for i in order],
        {name: values[order] for name, values in columns.items()},
        notes,
    )
