"""Predictions for unseen rows, summed up by threshold or by group of like predictions."""

from dataclasses import dataclass

import numpy as np

from shrinklab.analysis.metrics import Score
from shrinklab.analysis.survival import kaplan_meier
from shrinklab.datasets import Floats, Indices

Z95 = 1.959964


def row_weights(score: Score) -> Floats:
    """Scaled to average 1, so that sums of them count rows."""
    return (
        np.ones(len(score.rows)) if score.weights is None else score.weights / score.weights.mean()
    )


@dataclass(frozen=True)
class Confusion:
    """At each threshold, the weight of the rows called an event, or not, rightly or wrongly."""

    true_positive: Floats
    false_positive: Floats
    false_negative: Floats
    true_negative: Floats

    @property
    def sensitivity(self) -> Floats:
        return _share(self.true_positive, self.false_negative)

    @property
    def specificity(self) -> Floats:
        return _share(self.true_negative, self.false_positive)

    @property
    def precision(self) -> Floats:
        return _share(self.true_positive, self.false_positive)


def _share(part: Floats, rest: Floats) -> Floats:
    return part / np.where(part + rest > 0, part + rest, np.nan)


def confusion(score: Score, thresholds: Floats) -> Confusion:
    """A row is called an event from a probability of the threshold up."""
    order = np.argsort(score.predicted)
    below = np.searchsorted(score.predicted[order], thresholds)
    weights, actual = row_weights(score)[order], score.actual[order]
    events, others = (np.r_[0, np.cumsum(weights * side)] for side in (actual, 1 - actual))
    return Confusion(
        events[-1] - events[below], others[-1] - others[below], events[below], others[below]
    )


def groups_by_prediction(score: Score, count: int) -> list[Indices]:
    """From the lowest predictions up, about equally large. Equal predictions stay together."""
    cuts = np.quantile(score.linear, np.arange(1, count) / count)
    group = np.searchsorted(cuts, score.linear)
    return [np.flatnonzero(group == k) for k in np.unique(group)]


@dataclass(frozen=True)
class Calibration:
    """One entry for each group of rows with like predictions."""

    expected: Floats
    observed: Floats
    squared_miss: Floats
    rows: Floats  # the effective count, under the weights

    def wilson_interval(self) -> tuple[Floats, Floats]:
        """95% limits for the observed share of events."""
        p, k = self.observed, Z95**2 / self.rows
        middle, half = (p + k / 2) / (1 + k), np.sqrt(k * p * (1 - p) + k * k / 4) / (1 + k)
        return middle - half, middle + half


def calibration(score: Score) -> Calibration:
    """Up to ten groups, of at least ten rows where there are as many."""
    weights, predicted = row_weights(score), score.predicted
    groups = groups_by_prediction(score, int(np.clip(len(weights) // 10, 1, 10)))
    means = (
        np.array([np.average(values[rows], weights=weights[rows]) for rows in groups])
        for values in (predicted, score.actual, (score.actual - predicted) ** 2)
    )
    sizes = [weights[rows].sum() ** 2 / (weights[rows] ** 2).sum() for rows in groups]
    return Calibration(next(means), next(means), next(means), np.array(sizes))


@dataclass(frozen=True)
class RiskGroup:
    """Survival at each of some times."""

    rows: int
    observed: Floats  # by Kaplan and Meier
    se: Floats
    predicted: Floats
    followed: Indices  # rows with neither event nor censoring before then


def risk_groups(score: Score, times: Floats) -> list[RiskGroup]:
    """The rows in thirds, from the lowest predicted risk up."""
    assert score.hazards is not None
    weights, survival, groups = row_weights(score), np.exp(-score.hazards(times)), []
    for rows in groups_by_prediction(score, 3):
        y = score.actual[rows]
        observed, se = kaplan_meier(y, weights[rows], times)
        predicted = weights[rows] @ survival[rows] / weights[rows].sum()
        followed = len(rows) - np.searchsorted(np.sort(y[:, 0]), times)
        groups.append(RiskGroup(len(rows), observed, se, predicted, followed))
    return groups
