"""The kinds of outcome. Each file gives one loss, with its inverse link and its metrics."""

from shrinklab.solvers.families.binomial import Binomial
from shrinklab.solvers.families.cox import Cox
from shrinklab.solvers.families.family import Family, Metric
from shrinklab.solvers.families.gaussian import Gaussian
from shrinklab.solvers.families.poisson import Poisson
from shrinklab.solvers.inputs import InputError

__all__ = ["FAMILIES", "Family", "Metric", "as_family"]

FAMILIES: dict[str, Family] = {
    family.name: family for family in (Gaussian(), Binomial(), Poisson(), Cox())
}


def as_family(family: str | Family) -> Family:
    if isinstance(family, Family):
        return family
    if not isinstance(family, str) or family not in FAMILIES:
        raise InputError(f"family must be one of {', '.join(FAMILIES)}.")
    return FAMILIES[family]
