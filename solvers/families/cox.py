"""Time to an event, by Cox's partial likelihood with Efron's (1977) rule for ties.

y has two columns: the time, and 1 for an event or 0 for censoring. Rows run from the latest time
to the earliest, with events last among equal times, so that every risk set is a run of leading
rows and its total risk is a running sum. Of d tied events, the l-th (from 0) is set against
that total less the share l/d of the tied events' own risk.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shrinklab.solvers.arrays import Floats, Indices, cached_blocks
from shrinklab.solvers.families.family import (
    Family,
    Loss,
    Metric,
    bounded_exp,
    by_name,
    rows_with_weight,
)
from shrinklab.solvers.families.ranking import concordance
from shrinklab.solvers.inputs import InputError, as_floats
from shrinklab.solvers.jit import lean_kernel

_SAFE_EXPONENT = 200.0  # within ± this, risks and their ratios need no rescaling


class _Events(NamedTuple):
    """One entry for each event."""

    first: Indices  # the first row of the events tied with it
    last: Indices  # and the last, which ends its risk set
    removed: Floats  # l/d
    weights: Floats  # the mean of the tied events' weights, as in R's coxph


class _Risks(NamedTuple):
    """exp(η − level), where a row's level keeps its risk set's total within range."""

    relative: Floats  # one row for each linear predictor
    levels: Floats  # these two have no columns where every level is 0
    carries: Floats  # exp(the level of the row before − this row's)


@lean_kernel
def _sum_risk_sets(
    events: _Events, weights: Floats, risks: Floats, carries: Floats, before: Floats, totals: Floats
) -> None:
    """Write the risk of the rows `before` each row, and the total set against each event."""
    running, rescaled = 0.0, len(carries) > 0
    for i in range(len(risks)):
        if rescaled:
            running *= carries[i]
        before[i] = running
        running += weights[i] * risks[i]
    for e in range(len(totals)):
        first, last = np.uintp(events.first[e]), np.uintp(events.last[e])
        at_risk = before[last] + weights[last] * risks[last]
        totals[e] = (1 - events.removed[e]) * at_risk + events.removed[e] * before[first]


@lean_kernel
def _expect_events(
    events: _Events, weights: Floats, risks: Floats, carries: Floats, totals: Floats, steps: Floats
) -> None:
    """Overwrite `risks` with each row's weight times its cumulative hazard, and `totals` too."""
    hazards, rescaled = totals, len(carries) > 0
    for e in range(len(totals)):
        hazards[e] = events.weights[e] / totals[e]
    for i in range(len(steps)):
        steps[i] = 0.0
    for e in range(len(totals)):
        first, last = np.uintp(events.first[e]), np.uintp(events.last[e])
        steps[last + np.uintp(1)] += (1 - events.removed[e]) * hazards[e]
        if first < last:
            steps[first] += events.removed[e] * hazards[e] * (carries[first] if rescaled else 1.0)
    running, after = 0.0, steps[1:]
    for back in range(len(risks)):
        row = np.uintp(len(risks) - 1 - back)
        running += after[row]
        risks[row] *= weights[row] * running
        if rescaled:
            running *= carries[row]


@lean_kernel
def _sweep(
    events: _Events, weights: Floats, risks: _Risks, by_row: Floats, totals: Floats, expect: bool
) -> None:
    for k in range(len(totals)):
        relative, carries = risks.relative[k], risks.carries[k]
        _sum_risk_sets(events, weights, relative, carries, by_row, totals[k])
        if expect:
            _expect_events(events, weights, relative, carries, totals[k], by_row)


class _Updates(NamedTuple):
    """Welford's updates, one entry a row. A row joins its ties; the last of them takes all to the
    risk set. A share is how far a mean moves; a root weighs the distance in the Hessian."""

    tie_shares: Floats
    tie_roots: Floats
    set_shares: Floats
    set_roots: Floats


@lean_kernel
def _plan_updates(
    events: _Events, risks: Floats, carries: Floats, expected: Floats, updates: _Updates
) -> None:
    """The Hessian sums the covariances of nested risk sets. A row adds to each the square of its
    distance from the mean of the rows before it."""
    running, e, first = 0.0, 0, 0
    while first < len(risks):
        is_event = e < len(events.first) and events.first[e] == first
        count = events.last[e] - first + 1 if is_event else 1
        risk = expectation = 0.0
        for i in range(first, first + count):
            risk, expectation = risk + risks[i], expectation + expected[i]
            share = updates.tie_shares[i] = risks[i] / risk if risk > 0 else 1.0
            updates.tie_roots[i] = np.sqrt(expected[i] * (1 - share))
        before = running * carries[first] if len(carries) else running
        running = before + risk
        share = risk / running if running > 0 else 1.0
        weight = expectation * (1 - share)
        for tied in range(e + 1, e + count):  # in Efron's smaller risk sets, the ties weigh less
            left = (1 - events.removed[tied]) * risk
            smaller_share = left / (before + left)
            weight += events.weights[tied] * smaller_share * max(share - smaller_share, 0.0)
        e, first = e + count * is_event, first + count
        updates.set_shares[first - 1], updates.set_roots[first - 1] = share, np.sqrt(weight)


@lean_kernel
def _apply_updates(updates: _Updates, columns: NDArray[Any], out: NDArray[Any]) -> None:
    """Of the two distances that make an entry of `out`, only one has a root above 0."""
    tie_shares, tie_roots, set_shares, set_roots = updates
    for j in range(len(columns)):
        column, root, tie_mean, set_mean, pending = columns[j], out[j], 0.0, 0.0, 0.0
        for i in range(len(column)):
            root[max(i - 1, 0)] = pending + tie_roots[i] * (column[i] - tie_mean)
            tie_mean = (1 - tie_shares[i]) * tie_mean + tie_shares[i] * column[i]
            pending = set_roots[i] * (tie_mean - set_mean)
            set_mean = (1 - set_shares[i]) * set_mean + set_shares[i] * tie_mean
        root[-1] = pending


class PartialLikelihood(Loss):
    def __init__(self, y: Floats, weights: Floats) -> None:
        super().__init__(y, weights)
        self.event_rows = rows = np.flatnonzero(y[:, 1])
        self._observed = self.weights * y[:, 1]
        times = -y[rows, 0]
        start, stop = times.searchsorted(times), times.searchsorted(times, "right")
        tied = stop - start
        mean_weights = np.bincount(start, self.weights[rows])[start] / tied
        removed = (np.arange(len(rows)) - start) / tied
        self.events = _Events(rows[start], rows[stop - 1], removed, mean_weights)
        # The totals of a perfect model, in which tied events hold all the risk.
        self._saturated = float(mean_weights @ np.log(mean_weights * tied * (1 - removed)))

    def _risks(self, etas: Floats) -> _Risks:
        if etas.min() > -_SAFE_EXPONENT and etas.max() < _SAFE_EXPONENT:
            return _Risks(
                np.exp(etas, order="C"), np.empty((len(etas), 0)), np.empty((len(etas), 0))
            )
        last_tied = np.arange(len(self.y))
        last_tied[self.event_rows] = self.events.last
        levels = np.maximum.accumulate(etas, axis=1).take(last_tied, axis=1)
        carries = np.exp(-np.diff(levels, prepend=levels[:, :1]), order="C")
        return _Risks(np.exp(etas - levels, order="C"), levels, carries)

    def _totals(self, risks: _Risks, expect: bool) -> Floats:
        totals = np.empty((len(risks.relative), len(self.event_rows)))
        _sweep(self.events, self.weights, risks, np.empty(len(self.y) + 1), totals, expect)
        return totals

    def log_totals(self, etas: Floats) -> Floats:
        """The log of the risk set against each event."""
        risks = self._risks(etas)
        logs: Floats = np.log(self._totals(risks, expect=False))
        return logs + risks.levels[:, self.event_rows] if risks.levels.size else logs

    def _expected(self, etas: Floats) -> Floats:
        risks = self._risks(etas)
        self._totals(risks, expect=True)
        return risks.relative

    def deviances(self, etas: Floats) -> Floats:
        against = self.log_totals(etas) @ self.events.weights
        return 2 * (against - etas @ self._observed - self._saturated)

    def residuals(self, etas: Floats) -> Floats:
        return np.subtract(self._observed, self._expected(etas), out=etas)

    def curvatures(self, eta: Floats) -> Floats:
        return self._expected(eta[None]).ravel()

    def hessian_root(self, columns: NDArray[Any], eta: Floats, out: NDArray[Any]) -> NDArray[Any]:
        risks, updates = self._risks(eta[None]), _Updates(*np.zeros((4, len(eta))))
        weighted = self.weights * risks.relative[0]
        self._totals(risks, expect=True)
        _plan_updates(self.events, weighted, risks.carries[0], risks.relative[0], updates)
        _apply_updates(updates, columns, out)
        return out

    @property
    def has_minimum(self) -> bool:
        return bool(self.events.first.any())


def _latest_first(y: Floats) -> Indices:
    # Complex numbers sort by their real part first; unlike lexsort, quickly if nearly in order.
    return np.argsort(1j * y[:, 1] - y[:, 0], kind="stable")


def _deviance(y: Floats, etas: Floats, weights: Floats) -> Floats:
    order = _latest_first(y)
    loss = PartialLikelihood(y[order], weights[order])
    return np.concatenate([loss.deviances(some.take(order, 1)) for some in cached_blocks(etas)])


def _concordance(y: Floats, etas: Floats, weights: Floats) -> Floats:
    order = _latest_first(y)
    loss = PartialLikelihood(y[order], weights[order])
    return concordance(etas.take(order, axis=1), loss.weights, loss.event_rows, loss.events.first)


class Cox(Family):
    name = "cox"
    metrics = by_name(
        # A few held-out rows make poor risk sets (Verweij and van Houwelingen 1993).
        Metric("deviance", "deviance", False, _deviance, by_difference=True),
        Metric("concordance", "concordance", True, _concordance),
    )
    loss = PartialLikelihood
    has_intercept = False
    nothing_to_fit = "y has no event that another row outlived, so there is nothing to predict."
    unbounded_when = "put some or all of the events in perfect order"

    def mean(self, eta: ArrayLike) -> Floats:
        """The hazard, relative to a row whose η is 0."""
        return bounded_exp(eta)

    def outcome(self, y: ArrayLike, n: int) -> Floats:
        values = as_floats(y, "y")
        if values.shape != (n, 2):
            raise InputError(
                f"For the cox family, y must have a time and an event for each of the {n} rows "
                f"of X; its shape is {values.shape}."
            )
        if not np.isfinite(values).all():
            raise InputError("y has missing or infinite values; leave those rows out.")
        if values[:, 0].min() < 0:
            raise InputError("Every time, in the first column of y, must be 0 or more.")
        if not ((values[:, 1] == 0) | (values[:, 1] == 1)).all():
            raise InputError("The second column of y must be 1 for an event and 0 for censoring.")
        return values

    def response(self, y: Floats) -> Floats:
        return y[:, 1]

    def order(self, y: Floats) -> Indices:
        return _latest_first(y)

    def strata(self, y: ArrayLike) -> Indices:
        return np.asarray(y)[:, 1].astype(np.intp)

    def most_folds(self, y: ArrayLike) -> int:
        return int(self.strata(y).sum())

    def is_constant(self, y: ArrayLike, weights: ArrayLike | None = None) -> bool:
        """Whether no event was outlived by another row."""
        times, events = rows_with_weight(y, weights).T
        earliest = times[events > 0].min(initial=np.inf)
        return not ((times > earliest) | ((times == earliest) & (events == 0))).any()


def baseline_hazard(
    y: ArrayLike, eta: ArrayLike, weights: ArrayLike | None = None
) -> tuple[Floats, Floats]:
    """The distinct event times, ascending, and the cumulative hazard at each for a row with η = 0.

    A row survives past such a time with probability exp(−hazard·exp(η)).
    """
    loss, _, predictor = Cox().loss_on(y, eta, weights)
    assert isinstance(loss, PartialLikelihood)
    steps = loss.events.weights * bounded_exp(-loss.log_totals(predictor[None])[0])
    times, tie = np.unique(loss.y[loss.event_rows, 0], return_inverse=True)
    return times, np.cumsum(np.bincount(tie, steps), dtype=np.float64)
