"""How well models predict: side by side on the same folds, and on rows that chose nothing."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from shrinklab.analysis import costs, progress
from shrinklab.analysis.admission import admitted
from shrinklab.analysis.metrics import Score
from shrinklab.analysis.model import Model, linear_predictor, null_linear
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.spec import LamChoice
from shrinklab.analysis.study import Study
from shrinklab.analysis.survival import Steps, cumulative_hazard
from shrinklab.analysis.terms import capitalised
from shrinklab.analysis.validation.folds import Pair, Scheme, as_pairs, make_folds
from shrinklab.datasets import DataError, Design, Floats
from shrinklab.datasets.wording import counted
from shrinklab.solvers import CrossValidation, Fit, InputError, NoFiniteAnswer, fit

Rule = Literal["min", "1se"]

MOST_OUTER_FOLDS = 10
_FEWEST_INNER_ROWS = 4


@dataclass(frozen=True)
class Contender:
    name: str
    penalty: Penalty | None
    lam: float | None
    kept: int
    error: float  # cross-validated, by the study's criterion
    se: float
    converged: bool = True


def compare(study: Study, mix: float) -> list[Contender]:
    """Each penalty at its own best λ, then no penalty and no predictors, on the study's folds."""
    with admitted("Comparing the penalties", costs.comparison(study.size, mix)):
        return _contenders(study, mix)


def _contenders(study: Study, mix: float) -> list[Contender]:
    def run(name: str, l1_ratio: float, lams: list[float] | None) -> CrossValidation:
        if lams is None and l1_ratio == study.spec.l1_ratio:
            return study.cv
        report = progress.task(f"Cross-validating {name.lower()}")
        return study.validate(report, lams=lams, l1_ratio=l1_ratio)

    contenders = [_best(p.label, p, run(p.label, p.l1_ratio(mix), None)) for p in Penalty]
    name, (rows, features) = study.terms.unpenalised, study.design.X.shape
    if study.quadratic or features < rows:  # otherwise the classes can always be separated
        with suppress(NoFiniteAnswer):
            free = _best(
                capitalised(name) if study.quadratic else "No penalty", None, run(name, 1.0, [0.0])
            )
            # A fold in which the features separate the outcome has no finite fit to score.
            contenders += [free] * (free.converged or study.quadratic)
    return [*contenders, _baseline(study)]


def known_contenders(study: Study) -> list[Contender]:
    """The two that take no further fits."""
    return [_best(study.penalty.label, study.penalty, study.cv), _baseline(study)]


def _baseline(study: Study) -> Contender:
    return _best(capitalised(study.terms.baseline), None, study.null_cv)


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
    return score_of(model.study, model.fit, model.design, model.design)


def hold_out_score(model: Model) -> Score | None:
    held_out = model.design.held_out
    return None if held_out is None else score_of(model.study, model.fit, model.design, held_out)


def honest_score(study: Study, choice: LamChoice) -> Score | str:
    """From rows with no part in the fit or in choosing λ; or why there can be no such score."""
    if score := hold_out_score(Model(study, study.resolve(choice))):
        return score
    with admitted("Nested cross-validation", costs.nested_score(study.size)):
        try:
            return nested_score(study, rule_for(choice))
        except DataError as error:
            return str(error)


def honest_method(study: Study, choice: LamChoice) -> str:
    """Where the honest score comes from, in words that follow it."""
    if (held_out := study.design.held_out) is not None:
        return f"on {counted(len(held_out.y), 'held-out row')}"
    rule = f"the {study.criterion.optimum}" if rule_for(choice) == "min" else "the 1-SE rule"
    how = f"by nested cross-validation, with λ chosen by {rule} inside each fold"
    return how + " (not your own λ, which needs a hold-out)" * (not isinstance(choice, str))


def rule_for(choice: LamChoice) -> Rule:
    """A λ picked by eye cannot be picked again inside each fold; the minimum stands in for it."""
    return "1se" if choice == "1se" else "min"


def nested_score(study: Study, rule: Rule) -> Score:
    """In each outer fold, choose λ by `rule` from the other rows alone, then predict the fold."""
    return pooled(fold_scores(study, outer_splits(study), rule, "Nested cross-validation"))


def fold_scores(study: Study, splits: list[Pair], choice: LamChoice, task: str) -> list[Score]:
    """Each fold's rows as predicted from the others, on which a rule also chooses λ."""
    if min(len(training) for training, _ in splits) < _FEWEST_INNER_ROWS and isinstance(
        choice, str
    ):
        raise DataError("There are too few rows to cross-validate inside each fold.")
    overall, scores = progress.task(task), list[Score]()
    for training, validation in splits:
        inner = study.design.take(training)
        try:
            fitted = _fit(
                study, inner, choice, lambda share: overall((len(scores) + share) / len(splits))
            )
        except (DataError, InputError) as error:
            raise DataError(f"These folds cannot be nested. Inside one of them: {error}") from error
        scores.append(score_of(study, fitted, inner, study.design.take(validation)))
    return scores


def _fit(
    study: Study, rows: Design, choice: LamChoice, report: Callable[[float], None]
) -> Fit | None:
    """None for a number that is constant in these rows."""
    report(0.0)
    if study.quadratic and np.ptp(rows.y) == 0:
        return None
    if not isinstance(choice, str):
        return fit(rows.X, rows.y, choice, study.spec.l1_ratio, **study.options_for(rows))
    cv = study.validate(report, design=rows)
    return cv.path.at(cv.index_min if choice == "min" else cv.index_1se)


def outer_splits(study: Study) -> list[Pair]:
    """The study's own kind of folds, so that groups and times stay apart, but at most ten."""
    plan = replace(study.plan, count=min(study.plan.count, MOST_OUTER_FOLDS))
    if plan.scheme is Scheme.LEAVE_ONE_OUT:
        plan = replace(plan, count=MOST_OUTER_FOLDS, scheme=Scheme.SHUFFLED)
    folds = make_folds(plan, study.table, study.design)
    return as_pairs(folds if isinstance(folds, list) else folds % MOST_OUTER_FOLDS)


def score_of(study: Study, fitted: Fit | None, training: Design, rows: Design) -> Score:
    """`rows` as predicted by a fit to `training`."""
    units, null = rows.target_transform.undo, null_linear(study, training)
    nulls = np.full(len(rows.y), null) + (0.0 if rows.offset is None else rows.offset)
    linear = nulls if fitted is None else units(linear_predictor(fitted, rows))
    hazards = None
    if fitted is not None and rows.outcome.time is not None:
        steps = cumulative_hazard(training.y, linear_predictor(fitted, training), training.weights)
        hazards = partial(_hazards, steps, study.family.mean(linear))
    converged = fitted is None or fitted.converged
    return Score(
        rows.outcome.kind,
        units(rows.y),
        linear,
        nulls,
        rows.rows,
        rows.weights,
        converged,
        rows.target_transform,
        hazards,
    )


def _hazards(baseline: Steps, relative: Floats, times: Floats) -> Floats:
    return np.outer(relative, baseline(times))


def pooled(scores: list[Score]) -> Score:
    first = scores[0]
    names = ["actual", "linear", "null", "rows", *["weights"] * (first.weights is not None)]
    arrays: dict[str, Any] = {
        name: np.concatenate([getattr(score, name) for score in scores]) for name in names
    }
    parts = [score.hazards for score in scores if score.hazards]
    return replace(
        first,
        **arrays,
        converged=all(score.converged for score in scores),
        hazards=(lambda times: np.vstack([part(times) for part in parts])) if parts else None,
    )
