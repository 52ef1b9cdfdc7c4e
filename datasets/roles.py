"""What each column does in the model."""

from enum import StrEnum

from shrinklab.datasets.columns import Column
from shrinklab.datasets.kinds import Kind


class Role(StrEnum):
    TARGET = "target"
    PREDICTOR = "predictor"
    CATEGORY = "category"
    UNPENALISED = "unpenalised"
    UNPENALISED_CATEGORY = "unpenalised-category"
    WEIGHT = "weight"
    IGNORED = "ignored"

    @property
    def predicts(self) -> bool:
        return self not in (Role.TARGET, Role.WEIGHT, Role.IGNORED)

    @property
    def penalised(self) -> bool:
        return self not in (Role.UNPENALISED, Role.UNPENALISED_CATEGORY)

    @property
    def as_levels(self) -> bool:
        return self in (Role.CATEGORY, Role.UNPENALISED_CATEGORY)


def default_role(column: Column) -> Role:
    roles = {Kind.NUMBER: Role.PREDICTOR, Kind.CATEGORY: Role.CATEGORY}
    return roles.get(column.kind, Role.IGNORED)
