"""One case, and its prediction as a sum of what each column contributes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from shrinklab.analysis.keys import JsonKey, finite
from shrinklab.analysis.predictions import contribution
from shrinklab.analysis.predictor import Predictor
from shrinklab.datasets import Column, DataError, Floats, Table
from shrinklab.datasets.wording import number, quoted

Cell = float | str | None
Case = Mapping[str, Cell]


class Edits(JsonKey[Case]):
    accepts = "a JSON object from column names to numbers, levels or null"

    def __init__(self, meaning: str) -> None:
        super().__init__(meaning, {})

    def to_json(self, value: Case) -> Any:
        return dict(value)

    def from_json(self, value: Any) -> Case:
        if not isinstance(value, dict):
            raise ValueError(value)
        return {
            name: cell if cell is None or isinstance(cell, str) else finite(cell)
            for name, cell in value.items()
        }


def levels_of(predictor: Predictor, name: str) -> list[str | None]:
    """The levels that the model knows, with None for an empty cell. A number has none."""
    features = [term.feature for term in predictor.by_column[name]]
    baseline = [] if features[0].baseline is None else [features[0].baseline]
    return [*baseline, *(None if f.missing else f.level for f in features if f.level is not None)]


def usual_case(predictor: Predictor) -> Case:
    return {name: usual.value for name, usual in predictor.usual.items()}


def case_in(predictor: Predictor, table: Table, row: int) -> Case:
    def cell(column: Column) -> Cell:
        if np.isnan(value := float(column.values[row])):
            return None
        return column.label(value) if levels_of(predictor, column.name) else value

    return {name: cell(table.columns[name]) for name in predictor.by_column}


def edited(predictor: Predictor, case: Case, edits: Case) -> Case:
    """Edits that no longer suit the model are passed over."""

    def suits(name: str, cell: Cell) -> bool:
        levels = levels_of(predictor, name)
        return cell in levels if levels else not isinstance(cell, str)

    return {
        **case,
        **{name: cell for name, cell in edits.items() if name in case and suits(name, cell)},
    }


def effects(predictor: Predictor, name: str, cells: Sequence[Cell]) -> Floats:
    """What each of these values of a column adds to the linear predictor, against the mean."""
    if levels_of(predictor, name):
        codes = [np.nan if cell is None else place for place, cell in enumerate(cells)]
        column = Column(name, np.array(codes, float), tuple(map(str, cells)))
    else:
        column = Column(name, np.array(cells, float))
    return contribution(predictor.by_column[name], Table("", {name: column}, ""))[0]


def contributions(predictor: Predictor, case: Case) -> dict[str, float]:
    """From the largest in size down."""
    parts = {name: float(effects(predictor, name, [cell])[0]) for name, cell in case.items()}
    for name in (name for name, part in parts.items() if np.isnan(part)):
        raise DataError(
            f"The model takes the log of {quoted(name)}, and {spelled(case[name])} has none."
        )
    return dict(sorted(parts.items(), key=lambda item: -abs(item[1])))


def spelled(cell: Cell) -> str:
    return "empty" if cell is None else cell if isinstance(cell, str) else number(cell, 5)
