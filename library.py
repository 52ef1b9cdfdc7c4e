"""`shrinklab.fit` and `shrinklab.load`: the app's own analysis, for scripts and notebooks."""

import warnings
from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from shrinklab.analysis.metrics import Score
from shrinklab.analysis.model import COLUMNS, cell_text
from shrinklab.analysis.options import Options
from shrinklab.analysis.predictions import Predictions, predict
from shrinklab.analysis.predictor import Predictor
from shrinklab.analysis.reading_options import options_from_keywords
from shrinklab.analysis.result import Result
from shrinklab.analysis.saved import MOST_BYTES, Account, SavedModel
from shrinklab.analysis.spec import Spec
from shrinklab.datasets import (
    DataError,
    new_rows_from_frame,
    read_new_rows,
    read_table,
    table_from_frame,
)
from shrinklab.datasets.files import file_bytes
from shrinklab.figures.path import path_scene
from shrinklab.figures.standalone import inline_html
from shrinklab.figures.validation import validation_scene
from shrinklab.figures.view import Picture
from shrinklab.figures.words import sentence

Rows = pd.DataFrame | str | PathLike[str]

MOST_SHOWN = 30


@dataclass(frozen=True)
class Figure:
    """In a notebook, a picture with the app's player."""

    picture: Picture

    def _repr_html_(self) -> str:
        return inline_html(self.picture.scene, self.picture.frame)

    def __repr__(self) -> str:
        return f"<{self.picture.scene.title}: a notebook shows this figure>"


class Model:
    """A model that predicts, as `load` gives it."""

    def __init__(self, saved: SavedModel) -> None:
        self._loaded = saved

    @property
    def _saved(self) -> SavedModel:
        return self._loaded

    @property
    def _predictor(self) -> Predictor:
        return self._saved.predictor

    @property
    def _account(self) -> Account:
        return self._saved.account

    @property
    def spec(self) -> Spec:
        return self._saved.spec

    @property
    def coef(self) -> "pd.Series[float]":
        """By feature, in the features' own units, zeros included."""
        return pd.Series(
            {term.name: term.coef for term in self._predictor.terms}, name="coefficient"
        )

    @property
    def intercept(self) -> float:
        return self._predictor.intercept

    @property
    def lam(self) -> float:
        return self._account.lam

    @property
    def scores(self) -> dict[str, float]:
        return dict(self._account.scores)

    @property
    def warnings(self) -> list[str]:
        return list(self._account.warnings)

    def table(self) -> pd.DataFrame:
        """The intercept and the kept features, from the largest effect down."""
        labels, columns = self._predictor.coefficients()
        return pd.DataFrame(
            {COLUMNS[name].title: values for name, values in columns.items()}, labels
        )

    def predict(self, rows: Rows, **reading: Any) -> "pd.Series[float]":
        """One prediction a row, under a name that says what it is. Gaps that were filled warn."""
        found = self._predictions(rows, reading)
        index = rows.index if isinstance(rows, pd.DataFrame) else None
        return pd.Series(found.values, index, name=found.heading)

    def score(self, rows: Rows, **reading: Any) -> dict[str, float]:
        """How well the model predicts rows that hold the outcome."""
        score: Score | None = self._predictions(rows, reading).score
        if score is None:
            raise DataError("These rows cannot be scored: fewer than two of them hold the outcome.")
        return {name: measure.value for name, measure in score.measures().items()}

    def save(self, path: str | PathLike[str]) -> None:
        Path(path).write_text(self._saved.to_text(), "utf-8")

    def _predictions(self, rows: Rows, reading: dict[str, Any]) -> Predictions:
        rules = self._predictor.rules
        if isinstance(rows, pd.DataFrame):
            new = new_rows_from_frame(rows, rules)
        else:
            path = Path(rows)
            new = read_new_rows(
                file_bytes(path), path.name, rules, options_from_keywords(**reading)
            )
        found = predict(self._predictor, new.table)
        for note in (*new.notes, *found.notes):
            warnings.warn(note, stacklevel=3)
        return found

    def __repr__(self) -> str:
        return f"<{self._account.summary}>"

    def _repr_html_(self) -> str:
        account, table = self._account, self.table()
        texts = [account.summary, account.scored, *account.warnings]
        paragraphs = "".join(sentence("<p>{}</p>", text) for text in texts)
        return paragraphs + table.to_html(float_format=cell_text, na_rep="", max_rows=MOST_SHOWN)


class FittedModel(Model):
    """A model that still has its training rows, as `fit` gives it."""

    def __init__(self, result: Result) -> None:
        self._result = result

    @property
    def _saved(self) -> SavedModel:
        return self._result.saved

    @property
    def _predictor(self) -> Predictor:
        return self._result.predictor

    @property
    def lam(self) -> float:
        return self._result.model.lam

    @property
    def notes(self) -> list[str]:
        """What was skipped, left out or filled in, and then the warnings."""
        return self._result.notes

    def path(self) -> Figure:
        analysis = self._result.analysis
        return Figure(Picture.along_lam(path_scene(analysis.study, analysis.extra_lam), analysis))

    def error_curve(self) -> Figure:
        analysis = self._result.analysis
        return Figure(
            Picture.along_lam(validation_scene(analysis.study, analysis.extra_lam), analysis)
        )

    def __repr__(self) -> str:
        return f"<{self._result.model.summary}>"


def fit(rows: Rows, target: str, *, nested: bool | None = None, **options: Any) -> FittedModel:
    """Fit a DataFrame or a file. The options are those of the command: see docs/library.md.

    Raises DataError for data or options that cannot be used. A possible leak warns.
    """
    names = {field.name for field in fields(Options)}
    chosen = Options(target=target, **{name: options.pop(name) for name in names & options.keys()})
    read = options_from_keywords(**options)
    if isinstance(rows, pd.DataFrame):
        table = table_from_frame(rows, "data frame", read)
    else:
        table = read_table(file_bytes(Path(rows)), Path(rows).name, read)
    result = Result(chosen.analysis(table, read), nested)
    for finding in result.leaks:
        warnings.warn(finding.text, stacklevel=2)
    return FittedModel(result)


def load(path: str | PathLike[str]) -> Model:
    with Path(path).open("rb") as file:
        return Model(SavedModel.from_bytes(file.read(MOST_BYTES + 1)))
