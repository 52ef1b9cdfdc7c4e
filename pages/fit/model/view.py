"""The settings of /model, and the picture that they give."""

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Choice
from shrinklab.analysis.study import Analysis
from shrinklab.analysis.validation.scores import compare, honest_score, rule_for
from shrinklab.figures.model import fit_scene, scores_scene
from shrinklab.figures.view import PageView, Picture

VIEWS = {
    "coefficients": "Coefficients",
    "scores": "Scores",
    "predict": "Predict",
    "export": "Export",
}


class View(PageView):
    show = Choice("The view", VIEWS)


def picture(view: View, analysis: Analysis) -> Picture:
    study, choice = analysis.study, analysis.spec.lam
    if view.show != "scores":
        return Picture(cached(fit_scene, study, analysis.lam))
    # The comparison and nested folds do not depend on λ, so moving it computes neither again.
    contenders = cached(compare, study, analysis.spec.mix)
    nested = study.design.held_out is None
    score = cached(honest_score, study, rule_for(choice) if nested else choice)
    return Picture(scores_scene(study, choice, contenders, score))
