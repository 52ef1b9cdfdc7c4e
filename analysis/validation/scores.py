"""How well models predict: side by side on the same folds, and on rows that chose nothing."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from shrinklab.analysis import progress
from shrinklab.analysis.model import Model
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.spec import LamChoice
from shrinklab.analysis.study import Study
from shrinklab.analysis.validation.folds import Pair, Scheme, make_folds, validate
from shrinklab.datasets import DataError, Design, Floats, Indices
from shrinklab.solvers import CrossValidation, InputError

Rule = Literal["min", "1se"]

MOST_OUTER_FOLDS = 10
_FEWEST_INNER_ROWS = 4


@dataclass(frozen=True)
class Contender:
    name: str
    penalty: Penalty | None
    lam: float | None
    kept: int
    error: float  # cross-validated mean squared error
    se: float
    converged: bool = True


@dataclass(frozen=True)
class Score:
    """Predictions for some rows, and their error."""

    actual: Floats
    predicted: Floats
    rows: Indices  # positions in the table
    error: float  # mean squared
    baseline: float  # the same for predicting the training mean
    converged: bool

    @property
    def r_squared(self) -> float:
        return 1 - self.error / self.baseline if self.baseline else math.nan


def compare(study: Study, mix: float) -> list[Contender]:
    """Each penalty at its own best λ, then least squares and the mean, all on the study's folds."""
    plan, table, design = study.spec.fold_plan, study.table, study.design

    def run(name: str, l1_ratio: float, lams: list[float] | None) -> CrossValidation:
        if lams is None and l1_ratio == study.spec.l1_ratio:
            return study.cv
        report = progress.task(f"Cross-validating {name.lower()}")
        return validate(plan, table, design, l1_ratio, lams, report, **study.options)

    contenders = [_best(p.label, p, run(p.label, p.l1_ratio(mix), None)) for p in Penalty]
    contenders.append(_best("Least squares", None, run("least squares", 1.0, [0.0])))
    # With every feature barred only the intercept is left, so the mean is scored by the same code.
    barred = np.full(len(design.names), np.inf)
    options: dict[str, Any] = {"weights": design.weights, "penalty_factors": barred}
    mean = validate(plan, table, design, 1.0, [1.0], progress.task("Scoring the mean"), **options)
    return [*contenders, _best("The mean", None, mean)]


def _best(name: str, penalty: Penalty | None, cv: CrossValidation) -> Contender:
    best = cv.index_min
    return Contender(
        name,
        penalty,
        lam=cv.lam_min if penalty else None,
        kept=int(np.count_nonzero(cv.path.coefs[best])),
        error=float(cv.val_error[best]),
        se=float(cv.val_se[best]),
        converged=bool(cv.converged[best]),
    )


def training_score(model: Model) -> Score:
    return _model_score(model, model.design)


def honest_score(study: Study, choice: LamChoice) -> Score | str:
    """From rows with no part in the fit or in choosing λ; or why there can be no such score."""
    if score := hold_out_score(Model(study, study.resolve(choice))):
        return score
    try:
        return nested_score(study, rule_for(choice))
    except DataError as error:
        return str(error)


def hold_out_score(model: Model) -> Score | None:
    held_out = model.design.held_out
    return None if held_out is None else _model_score(model, held_out)


def rule_for(choice: LamChoice) -> Rule:
    """A λ picked by eye cannot be picked again inside each fold; the minimum stands in for it."""
    return "1se" if choice == "1se" else "min"


def _model_score(model: Model, rows: Design) -> Score:
    means = np.full(len(rows.y), _mean(model.design))
    return _score(rows, model.fit.predict(rows.X), means, model.fit.converged)


def nested_score(study: Study, rule: Rule) -> Score:
    """In each outer fold, choose λ by `rule` from the other rows alone, then predict the fold."""
    design, plan = study.design, study.spec.fold_plan
    splits = _outer_splits(study)
    if min(len(training) for training, _ in splits) < _FEWEST_INNER_ROWS:
        raise DataError("There are too few rows to cross-validate inside each fold.")
    nested = progress.task("Nested cross-validation")

    def report(share: float) -> None:
        nested((len(predicted) + share) / len(splits))

    predicted: list[Floats] = []
    means, converged = [], True
    for training, validation in splits:
        inner = design.take(training)
        means.append(np.full(len(validation), _mean(inner)))
        if np.ptp(inner.y) == 0:
            predicted.append(means[-1])
            continue
        options: dict[str, Any] = study.options | {"weights": inner.weights}
        try:
            cv = validate(plan, study.table, inner, study.spec.l1_ratio, None, report, **options)
        except (DataError, InputError) as error:
            raise DataError(f"These folds cannot be nested. Inside one of them: {error}") from error
        fit = cv.path.at(cv.index_min if rule == "min" else cv.index_1se)
        predicted.append(fit.predict(design.X[validation]))
        converged &= fit.converged
    scored = replace(design, X=design.X[:, :0]).take(np.concatenate([rows for _, rows in splits]))
    return _score(scored, np.concatenate(predicted), np.concatenate(means), converged)


def _outer_splits(study: Study) -> list[Pair]:
    """The study's own kind of folds, so that groups and times stay apart, but at most ten."""
    plan = study.spec.fold_plan
    plan = replace(plan, count=min(plan.count, MOST_OUTER_FOLDS))
    if plan.scheme is Scheme.LEAVE_ONE_OUT:
        plan = replace(plan, count=MOST_OUTER_FOLDS, scheme=Scheme.SHUFFLED)
    folds = make_folds(plan, study.table, study.design)
    if isinstance(folds, list):
        return folds
    ids = folds % MOST_OUTER_FOLDS
    return [(np.flatnonzero(ids != k), np.flatnonzero(ids == k)) for k in np.unique(ids)]


def _mean(design: Design) -> float:
    return float(np.average(design.y, weights=design.weights))


def _score(test: Design, predicted: Floats, means: Floats, converged: bool) -> Score:
    error, baseline = (
        float(np.average((test.y - guess) ** 2, weights=test.weights))
        for guess in (predicted, means)
    )
    return Score(test.y, predicted, test.rows, error, baseline, converged)
