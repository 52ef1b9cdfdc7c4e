"""The picture beside a model's coefficients: its residuals, or its ratios."""

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.model import Model, ratios
from shrinklab.analysis.study import Study
from shrinklab.analysis.terms import capitalised
from shrinklab.analysis.validation.scores import hold_out_score, training_score
from shrinklab.datasets.wording import number
from shrinklab.figures.axes import Axis, span
from shrinklab.figures.features import feature_colours, short_names
from shrinklab.figures.lam import caveat
from shrinklab.figures.model.parts import (
    against_actual,
    round_axis,
    row_dots,
    score_words,
    thinning,
)
from shrinklab.figures.panel import Panel, Series
from shrinklab.figures.scene import Scene
from shrinklab.figures.words import sentence

MOST_RATIOS = 16


def fit_scene(study: Study, lam: float) -> Scene:
    model = Model(study, lam)
    sets = {"Training rows": training_score(model)}
    if held_out := hold_out_score(model):
        sets["Held-out rows"] = held_out
    scores = (sentence("{}: {}.", name, score_words(score)) for name, score in sets.items())
    readout = caveat(model.fit.converged, model.fit.minimum_norm) + Markup(" ").join(scores)
    if len(sets) == 1:
        readout += " Unseen rows usually score worse."
    if study.terms.ratio:
        return _ratio_scene(model, study.terms.ratio, readout)
    predictions = against_actual(study, sets)
    misses = span(*(score.actual - score.predicted for score in sets.values()), 0)
    residuals = Panel(predictions.x, round_axis("Actual − predicted", misses, 4))
    residuals.hline(0, "muted", width=1, dash="dash")
    for index, score in enumerate(sets.values()):
        row_dots(
            residuals, study, score, score.predicted, score.actual - score.predicted, index > 0
        )
    return Scene(
        "Fit and residuals", [[predictions], [residuals]], readout, note=thinning(*sets.values())
    )


def _ratio_scene(model: Model, ratio: str, readout: Markup) -> Scene:
    shown = model.by_effect[: min(len(model.kept), MOST_RATIOS)]
    values, rows = ratios(np.clip(model.per_sd[shown], -30, 30)), np.arange(len(shown))
    names, colours = (
        [each[j] for j in shown]
        for each in (short_names(model.design.names), feature_colours(model.study))
    )
    panel = Panel(
        Axis(
            f"{capitalised(ratio)} per SD of the feature (log scale)",
            span(values, 0.8, 1.25, log=True, padding=0.16),
            log=True,
        ),
        Axis.of_names(names or [""]),
    )
    panel.vline(1, "muted", width=1, dash="dash")
    for row, value, colour in zip(rows, values, colours, strict=True):
        panel.line([1, value], [row, row], f"{colour}/0.45", width=2)
        side = 1 if value > 1 else -1
        panel.text(
            value, row, number(value), anchor="start" if side > 0 else "end", shift=(9 * side, 0)
        )
    panel.dots(values, rows, size=9, series=Series(names, colours))
    note = "The penalty shrinks these towards 1, so they have no confidence intervals." * (
        model.lam > 0
    )
    if len(model.kept) > MOST_RATIOS:
        note = f"The {MOST_RATIOS} largest of {len(model.kept):,}. {note}"
    return Scene(f"{capitalised(ratio)}s", [panel], readout, note=note)
