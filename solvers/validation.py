"""Cross-validation. Each fold imputes, centres and scales from its own training rows."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial, reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.solvers.arrays import Flags, Floats, Indices
from shrinklab.solvers.data import Data, check_data
from shrinklab.solvers.families import Family, Metric
from shrinklab.solvers.folds import Folds, Split, splits_of
from shrinklab.solvers.grid import POINTS, default_grid, extension
from shrinklab.solvers.inputs import InputError, MatrixLike, as_lams, as_ratio
from shrinklab.solvers.jobs import Job, Meter, Progress, single_threaded_blas, thread_count
from shrinklab.solvers.newton.training import LikelihoodTraining
from shrinklab.solvers.quadratic.leave_one_out import formula_holds, leave_one_out_errors
from shrinklab.solvers.quadratic.moments import Moments, moments_of, rough_centre, training_gram
from shrinklab.solvers.quadratic.training import QuadraticTraining, wants_gram
from shrinklab.solvers.results import CrossValidation, Solution, join, path_from
from shrinklab.solvers.scaling import Sample, Subsamples
from shrinklab.solvers.training import Training, is_heavy, training_of, training_on

_PROGRESS_BY_STRETCH = (0.8, 0.9, 1.0)  # the default grid, and at most two extensions
_VALIDATION = 1  # its row in a score
_THREAD_CELLS = 2**28  # fewer threads are used where their arrays would pass this (2 GB)
_STORED_CELLS = 2**24  # the folds' cross-products are kept if they fit in this, or in X's size


class _Folds:
    """The splits of a data set, with the cross-products that they share."""

    def __init__(
        self, data: Data, splits: list[Split], metric: Metric, l1_ratio: float, job: Job
    ) -> None:
        with_gram = wants_gram(data, l1_ratio, POINTS)
        self.data, self.splits, self.metric, self.with_gram = data, splits, metric, with_gram
        self.total: Moments | None = None
        self.held_out: list[Moments] = []
        self.subsamples: Subsamples | None = None
        singly = len(splits) == len(data.rows) and all(split.training is None for split in splits)
        self._by_formula = singly and formula_holds(data, l1_ratio) and self._partition()
        if not with_gram:
            self.subsamples = Subsamples(data, data.X) if isinstance(data.X, np.ndarray) else None
            return
        stored = len(splits) * (data.X.shape[1] + 2) ** 2 <= max(_STORED_CELLS, data.X.size)
        stored = stored and not (data.is_sparse or self._by_formula) and self._partition()
        shift = rough_centre(data)
        groups = [split.validation for split in splits] if stored else [data.rows]
        parts = job.run([partial(moments_of, data, rows, shift) for rows in groups], until=0.1)
        self.total = reduce(Moments.plus, parts)
        self.held_out = parts if stored else []

    def _partition(self) -> bool:
        """Whether every row is validated on exactly once."""
        if sum(len(split.validation) for split in self.splits) != len(self.data.rows):
            return False
        rows = np.concatenate([split.validation for split in self.splits])
        return bool(np.bincount(rows).max() == 1)

    def whole(self, meter: Meter) -> Training:
        data, total = self.data, self.total
        if self.subsamples:
            return training_of(self.subsamples.whole)
        if total is None:
            return training_on(data, data.rows, False, meter)
        return QuadraticTraining(*training_gram(data, data.rows, total, total, meter)[:2])

    def scores_by_formula(self, whole: Sample, lams: Floats) -> Floats | None:
        """Every fold's `score` at once, where there is a way."""
        errors = leave_one_out_errors(whole, lams) if self._by_formula and lams[-1] > 0 else None
        if errors is None:
            return None
        places = np.searchsorted(whole.rows, [split.validation[0] for split in self.splits])
        return np.stack((*errors, np.ones_like(errors[0])), axis=1)[places]

    def score(self, index: int, lams: Floats, l1_ratio: float, meter: Meter) -> Floats:
        """Three rows, one entry a λ: training error, validation error, and 1 where certified."""
        data, split, total = self.data, self.splits[index], self.total
        rows, errors = split.training_rows(data), None
        if total is None or split.training is not None:
            if self.subsamples and split.training is None:
                training = training_of(self.subsamples.without(split.validation, rows))
            else:
                training = training_on(data, rows, self.with_gram, meter)
            if isinstance(training, LikelihoodTraining):
                solution = training.solve(lams, l1_ratio, meter)
                scores = _scores(self.metric, training, solution, split.validation)
                return np.array((*scores, solution.converged))
            if both := training.errors_without_fitting(split.validation, lams, l1_ratio, meter):
                return np.array((*both, np.ones(len(lams))))
            sample, solution = training.sample, training.solve(lams, l1_ratio, meter)
        else:
            if self.held_out:
                held_out = self.held_out[index]
            else:
                held_out = moments_of(data, split.validation, total.shift, meter)
            rest = total.plus(held_out, sign=-1)
            sample, gram, offset = training_gram(data, rows, rest, total, meter)
            solution = QuadraticTraining(sample, gram).solve(lams, l1_ratio, meter)
            if len(split.validation) > data.X.shape[1]:
                errors = _errors_from_moments(sample, solution, held_out, offset)
        if errors is None:
            errors = _errors_from_rows(sample, solution, split.validation)
        return np.array((solution.errors, errors, solution.converged))


def _errors_from_moments(
    sample: Sample, solution: Solution, held_out: Moments, offset: Floats
) -> Floats | None:
    """Validation errors with no pass over the rows; None where too many digits would cancel."""
    gram = held_out.gram(sample, offset)
    coefs = solution.spread(np.arange(len(gram.xy)))
    errors = gram.errors(coefs)
    terms = held_out.squares / held_out.weight + offset**2
    size = terms[-1] + (coefs * sample.multipliers) ** 2 @ terms[:-1]
    return errors if (errors > 1e-7 * size).all() else None


def _errors_from_rows(sample: Sample, solution: Solution, rows: Indices) -> Floats:
    data = sample.data
    weights = data.weights[rows]
    roots = np.sqrt(weights / weights.sum())
    residuals = sample.working(rows, roots, solution.features).fitted(solution.coefs)
    residuals -= roots * (data.y[rows] - sample.scaling.y_mean)
    return np.einsum("ki,ki->k", residuals, residuals)  # type: ignore[no-any-return]


def _scores(
    metric: Metric, training: LikelihoodTraining, solution: Solution, validation: Indices
) -> tuple[Floats, Floats]:
    """The metric on the training rows and on the validation rows, at each λ."""
    data, n = training.sample.data, len(training.sample.rows)
    rows = np.concatenate((training.sample.rows, validation))
    y, weights, parts = data.outcome[rows], data.weights[rows], []
    others = slice(0 if metric.by_difference else n, None)
    for etas in training.linear_predictors(solution, rows):
        own = metric.scores(y[:n], etas[:n], weights[:n])
        parts.append((own, metric.scores(y[others], etas[others], weights[others])))
    trained, held_out = np.concatenate(parts, axis=1)
    if not metric.by_difference:
        return trained[:-1], held_out[:-1]
    held_out = (held_out * weights.sum() - trained * weights[:n].sum()) / weights[n:].sum()
    # Larger risk sets raise every score, so the two are levelled at the model with no features.
    return trained[:-1] + (held_out[-1] - trained[-1]), held_out[:-1]


def _scorable(data: Data, splits: list[Split], metric: Metric) -> Flags:
    """Which folds the metric can score, whatever is predicted for them."""
    if metric is data.family.metric():  # a deviance is defined on any rows
        return np.ones(len(splits), np.bool_)
    groups = [split.validation for split in splits]
    scores = [metric.score(data.outcome[rows], np.zeros(len(rows))) for rows in groups]
    scorable: Flags = ~np.isnan(scores)
    if scorable.sum() < min(2, len(splits)):
        raise InputError(
            f"Too few folds hold a pair of rows that {metric.label} can compare. "
            "Use fewer folds, or the deviance."
        )
    return scorable


def cross_validate(
    X: MatrixLike,
    y: ArrayLike,
    l1_ratio: float = 1.0,
    *,
    family: str | Family = "gaussian",
    offset: ArrayLike | None = None,
    metric: str | None = None,
    lams: ArrayLike | None = None,
    folds: Folds = 10,
    seed: int = 0,
    standardize: bool = True,
    intercept: bool = True,
    weights: ArrayLike | None = None,
    penalty_factors: ArrayLike | None = None,
    progress: Progress | None = None,
    threads: int | None = None,
) -> CrossValidation:
    """Validation error along a grid of λ, and the path on all rows.

    `folds` is a count (rows are shuffled by `seed`, and stratified on the event if there is
    one), one id a row, or a list of (training rows, validation rows). `metric` is one of the
    family's, by default its deviance. Without `lams`, the default grid grows by up to 100
    points while the score still clearly improves at its small end.

    `progress` is called on this thread with the share done. If it raises, the work stops.
    `threads` defaults to the number of cores, up to 8; results do not depend on it.
    """
    data = check_data(X, y, standardize, intercept, weights, penalty_factors, family, offset)
    ratio, given = as_ratio(l1_ratio), None if lams is None else as_lams(lams)
    splits, measure = splits_of(data, folds, seed), data.family.metric(metric)
    with_gram, workers = wants_gram(data, ratio, POINTS), thread_count(threads)
    cells_per_thread = 4 * len(data.factors) ** 2 if with_gram else data.X.size
    job = Job(progress, max(1, min(workers, _THREAD_CELLS // cells_per_thread)), is_heavy(data))
    with single_threaded_blas.held() if job.heavy else nullcontext():
        result = _validate(_Folds(data, splits, measure, ratio, job), given, ratio, job)
    job.report(1.0)
    return result


def _validate(folds: _Folds, lams: Floats | None, l1_ratio: float, job: Job) -> CrossValidation:
    metric = folds.metric
    scorable = _scorable(folds.data, folds.splits, metric)
    whole = job.run([folds.whole], until=0.01)[0]
    shares = np.array([folds.data.weights[split.validation].sum() for split in folds.splits])
    shares = shares[scorable] / shares[scorable].sum()
    stretches = [default_grid(whole.sample, whole.null_model(), l1_ratio) if lams is None else lams]
    solutions: list[Solution] = []
    scores: list[Floats] = []
    for until in _PROGRESS_BY_STRETCH if lams is None else (1.0,):
        if scores:
            errors = shares @ scores[-1][scorable, _VALIDATION]
            further = extension(stretches[-1], 1 - errors if metric.higher_is_better else errors)
            if further is None:
                break
            stretches.append(further)
        pieces: list[Callable[[Meter], Any]] = [partial(whole.solve, stretches[-1], l1_ratio)]
        if (at_once := folds.scores_by_formula(whole.sample, stretches[-1])) is None:
            pieces += [
                partial(folds.score, i, stretches[-1], l1_ratio) for i in range(len(scorable))
            ]
        solution, *fold_scores = job.run(pieces, until)
        solutions.append(solution)
        scores.append(np.array(fold_scores) if at_once is None else at_once)

    path = path_from(join(solutions), np.concatenate(stretches), l1_ratio, whole.sample)
    train_errors, fold_errors, converged = np.concatenate(scores, axis=2).transpose(1, 0, 2)
    val_error = shares @ fold_errors[scorable]
    variance = shares @ (fold_errors[scorable] - val_error) ** 2
    return CrossValidation(
        lams=path.lams,
        train_error=shares @ train_errors[scorable],
        val_error=val_error,
        val_se=np.sqrt(variance / max(len(shares) - 1, 1)),
        fold_errors=fold_errors.copy(),
        converged=converged.all(axis=0) & path.converged,
        path=path,
        metric=metric,
    )
