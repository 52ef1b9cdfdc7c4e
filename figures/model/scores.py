"""The penalties side by side on the same folds, and a number's honest score."""

from markupsafe import Markup

from shrinklab.analysis.metrics import Criterion, Score
from shrinklab.analysis.spec import LamChoice
from shrinklab.analysis.study import Study
from shrinklab.analysis.validation.scores import (
    Contender,
    known_contenders,
)
from shrinklab.datasets.wording import counted, number
from shrinklab.figures.axes import Axis, span
from shrinklab.figures.lam import caveat
from shrinklab.figures.model.parts import against_actual, honest, round_axis, thinning
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene
from shrinklab.figures.words import bold, listing, sentence


def scores_scene(
    study: Study,
    choice: LamChoice,
    contenders: list[Contender],
    score: Score | str,
    *,
    row_level: bool = True,
) -> Scene:
    """`score` is the honest score at `choice`, or why there is none.

    Without `row_level` the scene holds no value of any single row. Any outcome but a number has
    its honest score in a scene of its own.
    """
    panels, criterion = [_ranking(contenders, study.criterion)], study.criterion
    readout = caveat(all(one.converged for one in contenders)) + _verdict(contenders, criterion)
    if isinstance(score, str):
        return Scene("Scores", panels, readout + f" There is no honest score. {score}")
    if not study.quadratic:
        return Scene("Scores", panels, readout, height=0.7)
    if row_level:
        panels.append(against_actual(study, {"": score}, f"{study.penalty.label}, on unseen rows"))
    readout = honest(study, choice, score) + Markup("<br>") + readout
    return Scene("Scores", panels, readout, note=thinning(score) * row_level)


def first_scores_scene(study: Study) -> Scene:
    """What is known while the rest is being computed."""
    contenders = known_contenders(study)
    readout = caveat(all(one.converged for one in contenders))
    readout += "Still to come: the other penalties, and the honest score."
    return Scene("Scores", [_ranking(contenders, study.criterion)], readout)


def _ranking(contenders: list[Contender], criterion: Criterion) -> Panel:
    """The axis is drawn for the close contenders, whom one far behind would squash together."""
    best = min(contenders, key=lambda one: float(criterion.loss(one.error)))
    least = float(criterion.loss(best.error))
    close = [
        one
        for one in contenders
        if criterion.loss(one.error) <= max(1.5 * least, least + 3 * best.se)
    ]
    low, high = span([(one.error - one.se, one.error + one.se) for one in close], padding=0.12)
    errors = round_axis(f"Cross-validated {criterion.label} ± SE", (max(low, 0), high), 2)
    names = Axis.of_names([contender.name for contender in contenders])
    panel = Panel(errors, names, title="On the same folds", width=1.15)
    for row, one in enumerate(contenders):
        details = [number(one.error, 4)]
        details += [] if one.lam is None else [f"λ = {number(one.lam)}"]
        details += [counted(one.kept, "feature")] * bool(one.kept or one.penalty)
        label, colour = " · ".join(details), one.penalty or "ink"
        if one in close:
            panel.line([one.error - one.se, one.error + one.se], [row, row], colour, width=3)
            panel.dots([one.error], [row], colour, size=11, hover=f"± {number(one.se)}")
            panel.text([one.error], [row], label, shift=(0, -15))
        elif one.error < low:
            panel.text([max(low, 0)], [row], f"← {label}, off the scale", colour, anchor="start")
        else:
            panel.text([high], [row], f"{label}, off the scale →", colour, anchor="end")
    return panel


def _verdict(contenders: list[Contender], criterion: Criterion) -> Markup:
    best = min(contenders, key=lambda one: float(criterion.loss(one.error)))
    close = [
        c.name.lower() for c in contenders if c is not best and abs(c.error - best.error) <= best.se
    ]
    rest = (
        "no other is" if not close else f"{listing(close, most=4)} {'are' if close[1:] else 'is'}"
    )
    return sentence(
        "{} has the {} cross-validated {}; {} within one standard error of it.",
        bold(best.name, best.penalty or "ink"),
        criterion.best,
        criterion.noun,
        rest,
    )
