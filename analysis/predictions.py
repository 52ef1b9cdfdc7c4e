"""A model's predictions for new rows, and their score where the outcome is known."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shrinklab.analysis.metrics import Score
from shrinklab.analysis.predictor import Predictor, Term
from shrinklab.datasets import DataError, Flags, Floats, Table, categorise
from shrinklab.datasets.encoding import feature_values, level_slots
from shrinklab.datasets.outcome import OutcomeKind, response, row_names
from shrinklab.datasets.wording import counted, named, number, quoted
from shrinklab.solvers import FAMILIES


@dataclass(frozen=True)
class Predictions:
    columns: dict[str, Floats]  # by heading; the prediction itself is the last
    notes: tuple[str, ...]
    score: Score | None

    @property
    def heading(self) -> str:
        return next(reversed(self.columns))

    @property
    def values(self) -> Floats:
        return self.columns[self.heading]


def predict(predictor: Predictor, table: Table) -> Predictions:
    """NaN for a row with a value that a log cannot take."""
    if absent := [name for name in predictor.by_column if name not in table.columns]:
        raise DataError(f"The model needs {named(absent)}, which the new rows lack.")
    # Summed column by column, a row's prediction does not depend on the rows beside it.
    linear, notes = np.full(table.n_rows, predictor.at_means), []
    for terms in predictor.by_column.values():
        effect, gaps = contribution(terms, table)
        linear += effect
        notes += _gap_notes(terms[0], table, gaps, np.isnan(effect))
    exposure = _exposure(predictor, table, notes)
    with np.errstate(divide="ignore"):
        columns = on_own_scale(predictor, linear + np.log(exposure), per_unit=exposure is _UNIT)
    return Predictions(columns, tuple(notes), _score(predictor, table, linear))


def contribution(terms: Sequence[Term], table: Table) -> tuple[Floats, Flags]:
    """What a column adds to each linear predictor, against the mean; and where it is unknown."""
    feature = terms[0].feature
    column = table.columns[feature.column]
    if feature.level is None and column.levels:
        raise DataError(
            f"{quoted(column.name)} held numbers in training, but in the new rows it holds text "
            f"such as {quoted(column.levels[-1])}."
        )
    features, rows = [term.feature for term in terms], np.arange(table.n_rows)
    if feature.level is not None:
        slots = level_slots(table, features, rows)
        effects = np.array([*(term.coef for term in terms), 0.0])  # the baseline's is last
        effects -= math.fsum(term.coef * term.mean for term in terms)
        gaps = np.isnan(slots)
        return np.where(gaps, 0.0, effects[np.nan_to_num(slots).astype(np.intp)]), gaps
    effect, gaps = np.zeros(table.n_rows), np.zeros(table.n_rows, np.bool_)
    for term, x in zip(terms, feature_values(table, features, rows), strict=True):
        if term.coef:
            gaps = np.isnan(x)
            effect += term.coef * np.where(gaps, 0.0, x - term.mean)
    refused = feature.transform.refuses(column.values)
    return np.where(refused, np.nan, effect), gaps & ~refused


def on_own_scale(predictor: Predictor, linear: Floats, per_unit: bool = False) -> dict[str, Floats]:
    """From the linear predictor to the outcome's own terms, by heading."""
    outcome = predictor.outcome
    mean = predictor.target_transform.undo(FAMILIES[outcome.kind].mean(linear))
    if predictor.hazard is not None and predictor.horizon is not None:
        survival = np.exp(-predictor.hazard * mean)
        return {"relative hazard": mean, f"survival at {predictor.horizon:g}": survival}
    heading = _HEADINGS[outcome.kind].format(outcome.target, outcome.event)
    if per_unit and outcome.exposure is not None:
        heading += f" per {outcome.exposure}"
    return {heading: mean}


_UNIT = np.ones(1)
_HEADINGS = {
    OutcomeKind.NUMBER: "predicted {}",
    OutcomeKind.YES_NO: "probability of {}={}",
    OutcomeKind.COUNT: "expected {}",
}


def meaning(predictor: Predictor) -> str:
    """What a prediction is."""
    outcome = predictor.outcome
    target, event = quoted(outcome.target), quoted(outcome.event or "")
    if predictor.horizon is not None:
        return (
            f"Survival is the probability of getting past {quoted(outcome.time or '')} = "
            f"{number(predictor.horizon, 6)} without the event. The hazard is relative to an "
            "average row."
        )
    if outcome.kind is OutcomeKind.YES_NO:
        return f"Each prediction is the probability that {target} is {event}."
    if outcome.event is not None:
        return f"This is least squares on 0/1, where 1 is {event}: predictions can leave 0 to 1."
    if predictor.target_transform.log:
        return (
            f"Each prediction is a median of {target}, since the model is of its log. Means are "
            "higher."
        )
    return f"Each prediction is a mean of {target}."


def score_sentence(predictions: Predictions) -> str:
    if (score := predictions.score) is None:
        return ""
    return f"On the {len(score.rows):,} rows that hold the outcome: {score.summary()}."


def _gap_notes(term: Term, table: Table, gaps: Flags, refused: Flags) -> list[str]:
    column, notes = table.columns[term.feature.column], []
    name, rows = quoted(column.name), np.flatnonzero(gaps)
    if refused.any():
        values = named([column.label(value) for value in np.unique(column.values[refused])], 3)
        notes.append(
            f"The model takes {term.feature.transform.name(name)}, which {values} cannot give. "
            f"There is no prediction for {row_names(table, np.flatnonzero(refused))}."
        )
    if len(rows) and term.feature.level is None:
        notes.append(
            f"{name} has {counted(len(rows), 'missing cell')}, filled with the training mean."
        )
    elif len(rows):
        notes.append(
            f"{name} has {counted(len(rows), 'row')} with a level not seen in training "
            f"({named(categorise(column, rows)[0], 4)}), predicted as the training average "
            "of its levels."
        )
    return notes


def _exposure(predictor: Predictor, table: Table, notes: list[str]) -> Floats:
    name = predictor.outcome.exposure
    if name is None:
        return _UNIT
    if name not in table.columns:
        notes.append(f"The new rows lack {quoted(name)}, so each count is for an exposure of 1.")
        return _UNIT
    column = table.columns[name]
    usable = (column.values >= 0) & column.numeric
    if not usable.all():
        rows = row_names(table, np.flatnonzero(~usable))
        notes.append(
            f"There is no prediction for {rows}: {quoted(name)} is not a number, 0 or more."
        )
    return np.where(usable, column.values, np.nan)


def _score(predictor: Predictor, table: Table, linear: Floats) -> Score | None:
    outcome = predictor.outcome
    try:
        answer = response(table, outcome)
    except DataError:  # the new rows do not hold the outcome
        return None
    usable, weights = answer.known & ~np.isnan(linear), None
    if predictor.weight is not None and predictor.weight in table.columns:
        weights = table.columns[predictor.weight].values
        usable &= weights > 0
    if len(rows := np.flatnonzero(usable)) < 2:
        return None
    offset = np.zeros(len(rows)) if answer.offset is None else answer.offset[rows]
    transform = predictor.target_transform
    return Score(
        outcome.kind,
        answer.y[rows],
        transform.undo(linear[rows] + offset),
        predictor.null + offset,
        rows,
        None if weights is None else weights[rows],
        transform=transform,
    )
