"""Each kind of outcome's own picture of a model on unseen rows."""

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Key
from shrinklab.analysis.metrics import Score
from shrinklab.analysis.result import Result
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.validation.scores import compare
from shrinklab.datasets.outcome import OutcomeKind
from shrinklab.figures.model.counts import count_scene
from shrinklab.figures.model.scores import scores_scene
from shrinklab.figures.model.survival import survival_scene
from shrinklab.figures.model.yes_no import default_threshold, yes_no_scene
from shrinklab.figures.view import Picture


def performance(
    result: Result,
    score: Score | str,
    threshold: float | None = None,
    cursor: Key[float | None] | None = None,
    row_level: bool = True,
) -> Picture | None:
    """None for a number, and where there is no honest score. `cursor` holds the `threshold`."""
    study, choice = result.study, result.analysis.spec.lam
    if isinstance(score, str):
        return None
    match study.outcome.kind:
        case OutcomeKind.YES_NO:
            at = default_threshold(score) if threshold is None else threshold
            return Picture(yes_no_scene(study, choice, score, at), cursor, at)
        case OutcomeKind.COUNT:
            return Picture(count_scene(study, choice, score, row_level))
        case OutcomeKind.SURVIVAL:
            horizon = result.predictor.horizon or 0.0
            return Picture(survival_scene(study, choice, score, horizon), Spec.horizon, horizon)
    return None


def comparison(result: Result, score: Score | str, row_level: bool = True) -> Picture:
    study, spec = result.study, result.analysis.spec
    contenders = cached(compare, study, spec.mix)
    return Picture(scores_scene(study, spec.lam, contenders, score, row_level=row_level))
