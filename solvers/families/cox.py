"""Time to an event, by Cox's partial likelihood with Efron's (1977) rule for ties.

y has two columns: the time, and 1 for an event or 0 for censoring. Rows run from the latest time
to the earliest, with events last among equal times, so that every risk set is a run of leading
rows and its total risk is a running sum. Of d tied events, the l-th (from 0) is set against
that total less the share l/d of the tied events' own risk.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.arrays import (
    Array,
    Floats,
    Indices,
    add_to_columns,
    aligned_matrix,
    in_lanes,
    unsigned,
)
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
from shrinklab.solvers.jit import inner_kernel, kernel_method, lean_kernel
from shrinklab.solvers.lanes import LANES, absolute, exp, filled, in_any, load, maximum, store

# Within ± these, risks and their ratios need no rescaling.
_SAFE_EXPONENT, _SAFE_SINGLE_EXPONENT = 200.0, 80.0


class _Events(NamedTuple):
    """One entry for each event."""

    first: Indices  # the first row of the events tied with it
    last: Indices  # and the last, which ends its risk set
    removed: Floats  # l/d
    weights: Floats  # the mean of the tied events' weights, as in R's coxph


class _RiskSets(NamedTuple):
    """The rows, and room for their risks at one η or at `LANES` of them.

    A risk is exp(η − level). The levels keep each risk set's total within range; while no η is
    extreme they are all 0, and neither they nor the carries are written.
    """

    events: _Events
    weights: Floats
    observed: Floats  # each row's weight, if it is an event
    risks: Floats
    levels: Floats
    carries: Floats  # exp(the level of the row before − this row's)
    totals: Floats  # the risk set against each event
    by_row: Floats  # with one more row

    @kernel_method
    def residuals(self, first: int, etas: Array) -> None:
        _expect_events(self, _sum_risk_sets(self, etas))
        add_to_columns(self.observed, -1.0, self.risks, etas)


@inner_kernel
def _find_risks(sets: _RiskSets, etas: Array) -> bool:
    """Returns whether they needed levels."""
    events, risks, levels, largest = sets.events, sets.risks, sets.levels, filled(etas, 0)
    for i in range(len(etas)):
        store(risks, i, exp(load(etas, i)))
        largest = maximum(absolute(load(etas, i)), largest)
    if not in_any(largest > (_SAFE_EXPONENT if etas.itemsize == 8 else _SAFE_SINGLE_EXPONENT)):
        return False
    level = filled(risks, -np.inf)
    for i in range(len(etas)):
        level = maximum(load(etas, i), level)
        store(levels, i, level)
    for e in range(len(events.first)):  # tied events share a level
        if e == 0 or events.first[e] != events.first[e - 1]:
            for i in range(events.first[e], events.last[e]):
                store(levels, i, load(levels, events.last[e]))
    for i in range(len(etas)):
        store(risks, i, exp(load(etas, i) - load(levels, i)))
        store(sets.carries, i, exp(load(levels, max(i - 1, 0)) - load(levels, i)))
    return True


@lean_kernel
def _sum_risk_sets(sets: _RiskSets, etas: Array) -> bool:
    """Write the risks and the totals. Returns whether they needed levels."""
    rescaled = _find_risks(sets, etas)
    _add_up(sets, rescaled)
    return rescaled


@inner_kernel
def _add_up(sets: _RiskSets, rescaled: bool) -> None:
    events, weights, risks, before = sets.events, sets.weights, sets.risks, sets.by_row
    running = filled(risks, 0)
    for i in range(len(risks)):
        if rescaled:
            running *= load(sets.carries, i)
        store(before, i, running)
        running += weights[i] * load(risks, i)
    for e in range(len(events.first)):
        first, last, removed = events.first[e], events.last[e], events.removed[e]
        at_risk = load(before, last) + weights[last] * load(risks, last)
        store(sets.totals, e, (1 - removed) * at_risk + removed * load(before, first))


@lean_kernel
def _expect_events(sets: _RiskSets, rescaled: bool) -> None:
    """Overwrite the risks with each row's weight times its cumulative hazard."""
    events, risks, steps, running = sets.events, sets.risks, sets.by_row, filled(sets.risks, 0)
    for i in range(len(steps)):
        store(steps, i, running)
    for e in range(len(events.first)):
        first, last, removed = events.first[e], events.last[e], events.removed[e]
        hazard = events.weights[e] / load(sets.totals, e)
        store(steps, last + 1, load(steps, last + 1) + (1 - removed) * hazard)
        if first < last:
            hazard = hazard * load(sets.carries, first) if rescaled else hazard
            store(steps, first, load(steps, first) + removed * hazard)
    for back in range(len(risks)):
        row = unsigned(len(risks) - 1 - back)
        running += load(steps, row + unsigned(1))
        store(risks, row, load(risks, row) * sets.weights[row] * running)
        if rescaled:
            running *= load(sets.carries, row)


class _RiskSetHessians(NamedTuple):
    """The expected events on the diagonal, less the outer product of each risk set's shares."""

    diagonal: Array
    risks: Floats
    totals: Floats
    sets: _RiskSets
    rescaled: bool

    @kernel_method
    def couple(self, vectors: Array) -> None:
        sets = self.sets
        for i in range(len(vectors)):
            store(sets.risks, i, load(self.risks, i) * load(vectors, i))
        _add_up(sets, self.rescaled)
        for e in range(len(self.totals)):  # so that each hazard is times its set's mean of a vector
            total = load(self.totals, e)
            store(sets.totals, e, total * (total / load(sets.totals, e)))
        for i in range(len(vectors)):
            store(sets.risks, i, load(self.risks, i))
        _expect_events(sets, self.rescaled)
        for i in range(len(vectors)):
            store(vectors, i, load(sets.risks, i))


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
def _apply_updates(updates: _Updates, X: Array, running: Floats, out: Array) -> None:
    """Of the two distances that make an entry of `out`, only one has a root above 0."""
    tie_means, set_means, pending = running[0], running[1], running[2]
    for i in range(len(X)):
        row, root = X[i], out[max(i - 1, 0)]
        tie_share, tie_root = updates.tie_shares[i], updates.tie_roots[i]
        set_share, set_root = updates.set_shares[i], updates.set_roots[i]
        for j in range(len(row)):
            root[j] = pending[j] + tie_root * (row[j] - tie_means[j])
            tie_means[j] = (1 - tie_share) * tie_means[j] + tie_share * row[j]
        for j in range(len(row)):
            pending[j] = set_root * (tie_means[j] - set_means[j])
            set_means[j] = (1 - set_share) * set_means[j] + set_share * tie_means[j]
    for j in range(len(pending)):
        out[-1, j] = pending[j]


class PartialLikelihood(Loss):
    has_diagonal_hessian = False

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

    def terms(self, *lanes: int) -> _RiskSets:
        n = len(self.y)
        room = aligned_matrix(5 * n + 1, *lanes) if lanes else np.empty(5 * n + 1)
        risks, levels, carries = room[:n], room[n : 2 * n], room[2 * n : 3 * n]
        totals, by_row = room[3 * n : 3 * n + len(self.event_rows)], room[4 * n :]
        return _RiskSets(
            self.events, self.weights, self._observed, risks, levels, carries, totals, by_row
        )

    def log_totals(self, etas: Floats, sets: _RiskSets) -> Floats:
        """The log of the risk set against each event, at one η or `LANES` of them."""
        rescaled = _sum_risk_sets(sets, etas)
        logs = np.log(sets.totals, out=sets.totals)
        return logs + sets.levels[self.event_rows] if rescaled else logs

    def deviances(self, etas: Floats, order: Indices | None = None) -> Floats:
        """Given an `order`, it is that in which to take the rows of `etas`."""
        if etas.ndim == 1:
            return self._deviances(etas, self.terms())
        sets = self.terms(LANES)
        groups = [self._deviances(some, sets) for some in in_lanes(etas, order)]
        return np.concatenate(groups)[: etas.shape[1]]

    def _deviances(self, etas: Floats, sets: _RiskSets) -> Floats:
        against = self.events.weights @ self.log_totals(etas, sets)
        return 2 * (against - self._observed @ etas - self._saturated)

    def curvatures(self, etas: Array) -> Array:
        sets = self.terms(*etas.shape[1:])
        _expect_events(sets, _sum_risk_sets(sets, etas))
        return sets.risks

    def hessians(self, etas: Array) -> _RiskSetHessians:
        sets = self.terms(LANES)
        rescaled, risks = _sum_risk_sets(sets, etas), sets.risks.copy()
        _expect_events(sets, rescaled)
        return _RiskSetHessians(
            sets.risks.astype(etas.dtype), risks, sets.totals.copy(), sets, rescaled
        )

    def hessian_root(self, X: Array, eta: Floats, out: Array) -> Array:
        sets, updates = self.terms(), _Updates(*np.zeros((4, len(eta))))
        rescaled = _sum_risk_sets(sets, eta)
        weighted, carries = self.weights * sets.risks, sets.carries[: len(eta) * rescaled]
        _expect_events(sets, rescaled)
        _plan_updates(self.events, weighted, carries, sets.risks, updates)
        _apply_updates(updates, X, np.zeros((3, X.shape[1])), out)
        return out

    @property
    def has_minimum(self) -> bool:
        return bool(self.events.first.any())


def _latest_first(y: Floats) -> Indices:
    # Complex numbers sort by their real part first; unlike lexsort, quickly if nearly in order.
    return np.argsort(1j * y[:, 1] - y[:, 0], kind="stable")


def _deviance(y: Floats, etas: Floats, weights: Floats) -> Floats:
    order = _latest_first(y)
    return PartialLikelihood(y[order], weights[order]).deviances(etas, order)


def _concordance(y: Floats, etas: Floats, weights: Floats) -> Floats:
    order = _latest_first(y)
    loss = PartialLikelihood(y[order], weights[order])
    return concordance(etas[order], loss.weights, loss.event_rows, loss.events.first)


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
    steps = loss.events.weights * bounded_exp(-loss.log_totals(predictor, loss.terms()))
    times, tie = np.unique(loss.y[loss.event_rows, 0], return_inverse=True)
    return times, np.cumsum(np.bincount(tie, steps), dtype=np.float64)
