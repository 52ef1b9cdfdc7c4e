"""The settings of /model, and the picture that they give."""

from shrinklab.analysis import costs
from shrinklab.analysis.cache import cached
from shrinklab.analysis.cases import Case, Edits, case_in, edited, usual_case
from shrinklab.analysis.keys import Choice, Flag, Name, Number, Position
from shrinklab.analysis.model import Model
from shrinklab.analysis.result import Result
from shrinklab.analysis.stages import parts_to_show
from shrinklab.analysis.study import Analysis
from shrinklab.figures.model.case import case_picture
from shrinklab.figures.model.fit import fit_scene
from shrinklab.figures.model.performance import comparison, performance
from shrinklab.figures.model.scores import first_scores_scene
from shrinklab.figures.view import PageView, Picture
from shrinklab.pages.fit.model.candidates import Pins, contest, pins_for
from shrinklab.pages.fit.model.candidates_scene import candidates_scene
from shrinklab.pages.fit.model.effect_scene import effect_scene

VIEWS = {
    "coefficients": "Coefficients",
    "scores": "Scores",
    "effect": "Effect",
    "row": "Try a row",
    "compare": "Compare",
    "predict": "Predict",
    "export": "Export",
}


class View(PageView):
    show = Choice("The view", VIEWS)
    threshold = Position(
        "The probability from which an event is called. Unset, the share of events",
        0,
        1,
        of_data=True,
    )
    column = Name("The column whose effect is drawn. Unset, the strongest")
    row = Number("The row that a case starts from; 0 is a typical one", 0, 0, 10**8, of_data=True)
    case = Edits("The values in which the case differs from that row")
    nomogram = Flag("Draw the case on a nomogram, for yes/no and survival", False)
    pins = Pins("The pinned candidates", ())

    @property
    def uses_mix(self) -> bool:
        return self.show in ("scores", "export")


def picture(view: View, analysis: Analysis) -> Picture:
    result, study = Result(analysis), analysis.study
    match view.show:
        case "scores" if scores_are_to_come(analysis):
            return Picture(first_scores_scene(study))
        case "scores":
            own = performance(result, result.honest, view.threshold, View.threshold)
            return own or comparison(result, result.honest)
        case "effect":
            scene = cached(effect_scene, study, effect_column(view, result.model), analysis.lam)
            return Picture.along_lam(scene, analysis)
        case "row":
            return case_picture(
                result.predictor, current_case(view, result), view.nomogram, study.penalty
            )
        case "compare":
            return Picture(
                candidates_scene(study, contest(analysis, pins_for(analysis.spec, view.pins)))
            )
    return Picture(cached(fit_scene, study, analysis.lam))


def scores_are_to_come(analysis: Analysis) -> bool:
    """Whether they take so long that a first picture stands in for them."""
    study, mix = analysis.study, analysis.spec.mix
    cost = costs.report if study.design.held_out is None else costs.comparison
    return parts_to_show((study.fingerprint, mix), 2, cost(study.size, mix).seconds) < 2


def predictor_columns(model: Model) -> list[str]:
    """From the strongest down."""
    return list(dict.fromkeys(model.design.features[j].column for j in model.by_effect))


def effect_column(view: View, model: Model) -> str:
    """The default must not follow λ, or scrubbing would change the column."""
    columns = predictor_columns(Model(model.study, model.study.cv.lam_min))
    return view.column if view.column in columns else columns[0]


def current_case(view: View, result: Result) -> Case:
    predictor, table = result.predictor, result.study.table
    start = (
        case_in(predictor, table, view.row - 1)
        if 0 < view.row <= table.n_rows
        else usual_case(predictor)
    )
    return edited(predictor, start, view.case)
