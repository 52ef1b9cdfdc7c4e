"""AIC and BIC against λ, beside the choices of cross-validation."""

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.study import Study
from shrinklab.datasets.wording import counted, number
from shrinklab.figures.axes import Axis
from shrinklab.figures.frames import Frames
from shrinklab.figures.lam import add_cursor, caveat, lam_scrubber, mark_uncertified
from shrinklab.figures.lam_axis import LamAxis
from shrinklab.figures.panel import Dash, Panel
from shrinklab.figures.scene import Scene
from shrinklab.figures.words import bold, sentence
from shrinklab.pages.fit.cross_validation.criteria import Criteria

STYLES: dict[str, tuple[str, Dash]] = {"AIC": ("ink", "solid"), "BIC": ("accent", "dash")}
# A difference of 10 is already decisive, so the axis need not go far beyond it.
LEAST_TOP = 25


def criteria_scene(study: Study, criteria: Criteria) -> Scene:
    path, cv = criteria.path, study.cv
    along = LamAxis(cv.lams, path.lams[::-1])
    excess = {name: score - score[criteria.best[name]] for name, score in criteria.scores.items()}
    choices = list(criteria.best.values())
    top = max(LEAST_TOP, *(1.5 * values[choices].max() for values in excess.values()))
    panel = Panel(along.axis(), Axis("Distance above its own minimum", (-0.12 * top, top)))
    along.mark_break(panel)
    for lam, label, height in (
        (cv.lam_min, f"CV {study.criterion.optimum}", 0.95),
        (cv.lam_1se, "1-SE", 0.87),
    ):
        panel.vline(lam, study.penalty, dash="dot")
        panel.text(lam, height * top, label, study.penalty, anchor="end", shift=(-5, 0))
    add_cursor(panel, along.places)
    for name, (colour, dash) in STYLES.items():
        heights, lam = (
            np.clip(excess[name][::-1], -50 * top, 50 * top),
            path.lams[criteria.best[name]],
        )
        panel.line(along.places, heights, colour, width=2.5, dash=dash, name=name)
        panel.dots(Frames(along.places), Frames(heights), colour, size=9)
        panel.dots(lam, 0, colour, symbol="diamond", front=True)
        if name == "AIC":
            panel.text(lam, 0, name, colour, anchor="end", shift=(-4, 15))
        else:
            panel.text(lam, 0, name, colour, anchor="start", shift=(4, 15))
    mark_uncertified(panel, along.places, 0.0, path.converged[::-1])

    readouts = [
        caveat(path.converged[i])
        + sentence(
            "At λ = {}, with {} degrees of freedom, AIC is {} and BIC {} from its minimum. ",
            bold(number(path.lams[i])),
            number(criteria.freedom[i]),
            bold(number(round(excess["AIC"][i], 2))),
            bold(number(round(excess["BIC"][i], 2)), "accent"),
        )
        + _opinions(study, criteria)
        for i in reversed(range(len(path.lams)))
    ]
    noise = "equal noise" if study.quadratic else "just the noise that the model implies"
    note = f"Both assume independent rows with {noise}, and use no folds. {along.note}"
    return Scene("AIC and BIC", [panel], Frames(readouts), lam_scrubber(along.lams), note=note)


def _opinions(study: Study, criteria: Criteria) -> Markup:
    picks = [(criteria.path, index) for index in criteria.best.values()]
    models = [
        f"λ = {number(path.lams[i])} ({counted(int(np.count_nonzero(path.coefs[i])), 'feature')})"
        for path, i in [*picks, (study.path, study.cv.index_min)]
    ]
    return sentence("AIC picks {}, BIC {} and cross-validation {}.", *models)
