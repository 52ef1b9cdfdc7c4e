"""What each column does in the model."""

from enum import StrEnum

from shrinklab.datasets.columns import Column, Kind


class Role(StrEnum):
    TARGET = "target"
    PREDICTOR = "predictor"
    CATEGORY = "category"
    UNPENALISED = "unpenalised"
    WEIGHT = "weight"
    IGNORED = "ignored"


def default_role(column: Column) -> Role:
    roles = {Kind.NUMBER: Role.PREDICTOR, Kind.CATEGORY: Role.CATEGORY}
    return roles.get(column.kind, Role.IGNORED)
