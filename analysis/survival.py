"""Survival curves: Kaplan and Meier's, and those that a Cox model predicts."""

from dataclasses import dataclass

import numpy as np

from shrinklab.datasets import DataError, Floats
from shrinklab.datasets.wording import number
from shrinklab.solvers.families.cox import baseline_hazard


@dataclass(frozen=True)
class Steps:
    """A function of time that is 0 at first, and `heights[i]` from `times[i]` on."""

    times: Floats
    heights: Floats

    def __call__(self, times: Floats | float) -> Floats:
        return np.asarray(np.r_[0.0, self.heights][np.searchsorted(self.times, times, "right")])


def cumulative_hazard(y: Floats, linear: Floats, weights: Floats | None) -> Steps:
    """Of a row whose linear predictor is 0."""
    return Steps(*baseline_hazard(y, linear, weights))


def kaplan_meier(y: Floats, weights: Floats | None, at: Floats) -> tuple[Floats, Floats]:
    """Survival and Greenwood's standard error; NaN once nobody is followed any longer."""
    weights = np.ones(len(y)) if weights is None else weights / weights.mean()
    times, place = np.unique(y[:, 0], return_inverse=True)
    events = np.bincount(place, weights * y[:, 1])
    at_risk = np.cumsum(np.bincount(place, weights)[::-1])[::-1]
    survivors = np.maximum(at_risk - events, 0)
    survival = 1 - Steps(times, 1 - np.cumprod(survivors / at_risk))(at)
    terms = np.divide(events, at_risk * survivors, out=np.zeros(len(times)), where=survivors > 0)
    survival[(at > times[-1]) & (survival > 0)] = np.nan
    return survival, survival * np.sqrt(Steps(times, np.cumsum(terms))(at))


def horizon_of(y: Floats, wanted: float | None) -> float:
    """By default about the median of the times. Beyond the last of them, nothing is known."""
    last = float(y[:, 0].max())
    if wanted is not None and wanted > last:
        raise DataError(
            f"Nobody was followed beyond {number(last, 6)}, so survival at {number(wanted, 6)} is "
            "unknown. Choose an earlier horizon."
        )
    return min(float(f"{np.median(y[:, 0]):.2g}"), last) if wanted is None else wanted
