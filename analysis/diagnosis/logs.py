"""Tries logs of a skewed target and of skewed predictors, on the same folds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from shrinklab.analysis.diagnosis.finding import Finding, Remedy
from shrinklab.analysis.diagnosis.leak_search import ranks
from shrinklab.analysis.model import linear_predictor
from shrinklab.analysis.study import Study
from shrinklab.analysis.validation.scores import fold_scores, outer_splits
from shrinklab.datasets import Column, DataError, Floats, Indices
from shrinklab.datasets.transforms import can_log
from shrinklab.datasets.wording import named, number
from shrinklab.solvers import InputError

SKEWED = 0.75
# The rank correlation of a prediction with the size of its miss.
FANS_OUT = 0.2
LEAST_GAIN = 0.02
MOST_SECONDS = 0.5


@dataclass(frozen=True)
class Logs:
    columns: tuple[str, ...]  # with those that were logged already
    measure: str
    before: float
    after: float


def offer_logs(study: Study) -> Iterator[Finding]:
    if (logs := better_logs(study)) is None:
        return
    new = [name for name in logs.columns if name not in study.spec.logs]
    yield Finding(
        "logs",
        "Logs predict better",
        f"With the log of {named(new, 4)}, the {logs.measure} on the same folds falls by "
        f"{1 - logs.after / logs.before:.0%}, from {number(logs.before, 4)} to "
        f"{number(logs.after, 4)}.",
        Remedy("Take the logs" if new[1:] else "Take the log", {"logs": logs.columns}),
    )


def better_logs(study: Study) -> Logs | None:
    """The logs that gain most, if they gain clearly. Held-out rows take no part."""
    predictors, target = _skewed_predictors(study), _skewed_target(study)
    trials = [*_with_logs(study, predictors)]
    if target and (logged := [*_with_logs(study, *dict.fromkeys([target, target + predictors]))]):
        # A skewed predictor does harm in a few rows, which the folds may miss. So its log is left
        # out only on clear evidence.
        alone, both = (t.cv.fold_errors[:, t.cv.index_min] for t in (logged[0], logged[-1]))
        trials.append(logged[0 if _clearly_lower(alone, both) else -1])
    if not trials:
        return None
    before, misses = _misses(study), {trial.spec.logs: _misses(trial) for trial in trials}
    best = min(misses, key=lambda logs: misses[logs].mean())
    if not _clearly_lower(misses[best], before):
        return None
    measure = "mean absolute error" if study.quadratic else "deviance"
    return Logs(best, measure, float(before.mean()), float(misses[best].mean()))


def _clearly_lower(errors: Floats, others: Floats) -> bool:
    """On the same folds."""
    gains = others - errors
    se = gains.std(ddof=1) / np.sqrt(len(gains))
    return bool(gains.mean() > max(LEAST_GAIN * others.mean(), 1.5 * se))


def _with_logs(study: Study, *choices: tuple[str, ...]) -> Iterator[Study]:
    """The study with each choice of further logs that can be fitted."""
    for columns in filter(None, choices):
        with suppress(DataError, InputError):
            trial = Study(study.table, study.spec.replace(logs=(*study.spec.logs, *columns)))
            if trial.cv.converged.any():
                yield trial


def _misses(study: Study) -> Floats:
    """One figure a fold. For a number it is the absolute error in the target's units.

    A model of the log predicts medians, which that measure treats fairly and squares do not.
    """
    scores = fold_scores(study, outer_splits(study), study.cv.lam_min, "Trying logs")
    if not study.quadratic:
        return np.array([score.error for score in scores])
    return np.array([np.average(abs(s.actual - s.linear), weights=s.weights) for s in scores])


def _skewed_predictors(study: Study) -> tuple[str, ...]:
    design = study.design
    plain = dict.fromkeys(
        f.column for f in design.features if f.level is None and not f.transform.log
    )
    return tuple(name for name in plain if _is_skewed(study.table.columns[name], design.rows))


def _skewed_target(study: Study) -> tuple[str, ...]:
    design, column = study.design, study.table.columns[study.design.target]
    if not study.quadratic or design.target_transform.log or not can_log(column):
        return ()
    predicted = linear_predictor(study.fit_at(study.cv.lam_min), design)
    sizes = ranks(abs(design.y - predicted))
    varies = np.ptp(predicted) > 0 and np.ptp(sizes) > 0
    fans_out = varies and np.corrcoef(ranks(predicted), sizes)[0, 1] > FANS_OUT
    return (column.name,) if fans_out or _is_skewed(column, design.rows) else ()


def _is_skewed(column: Column, rows: Indices) -> bool:
    if not can_log(column):
        return False
    values = column.values[rows]
    values = values[~np.isnan(values)]
    return len(np.unique(values)) > 2 and _skew(values) > SKEWED


def _skew(values: Floats) -> float:
    deviations = values - values.mean()
    scaled = deviations / (np.abs(deviations).max() or 1.0)
    return float(np.mean(scaled**3) / max(np.mean(scaled**2) ** 1.5, 1e-300))
