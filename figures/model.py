"""Pictures of a finished model: how it fits, and how it scores."""

import math

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.model import Model
from shrinklab.analysis.spec import LamChoice
from shrinklab.analysis.study import Study
from shrinklab.analysis.validation.scores import (
    Contender,
    Score,
    hold_out_score,
    rule_for,
    training_score,
)
from shrinklab.datasets import Floats, Indices
from shrinklab.datasets.wording import counted, number, shorten
from shrinklab.figures.axes import Axis, span
from shrinklab.figures.lam import caveat
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene
from shrinklab.figures.words import bold, listing, sentence

MOST_POINTS = 3000


def fit_scene(study: Study, lam: float) -> Scene:
    model = Model(study, lam)
    sets = {"Training rows": training_score(model)}
    if held_out := hold_out_score(model):
        sets["Held-out rows"] = held_out
    predictions = _against_actual(study, sets)
    misses = span(*(score.actual - score.predicted for score in sets.values()), 0)
    residuals = Panel(predictions.x, _plain_axis("Actual − predicted", misses, 4))
    residuals.hline(0, "muted", width=1, dash="dash")
    for index, score in enumerate(sets.values()):
        _dots(residuals, study, score, score.predicted, score.actual - score.predicted, index > 0)
    scores = (
        sentence("{}: R² {}, RMSE {}.", name, bold(_r_squared(s)), number(math.sqrt(s.error)))
        for name, s in sets.items()
    )
    readout = caveat(model.fit.converged, model.fit.minimum_norm) + Markup(" ").join(scores)
    if len(sets) == 1:
        readout += " For unseen rows, see Scores."
    note = _thinning(*sets.values())
    return Scene("Fit and residuals", [[predictions], [residuals]], readout, note=note)


def scores_scene(
    study: Study,
    choice: LamChoice,
    contenders: list[Contender],
    score: Score | str,
    *,
    row_level: bool = True,
) -> Scene:
    """`score` is the honest score at `choice`, or why there is none.

    Without `row_level` the scene holds no value of any single row.
    """
    panels = [_ranking(contenders)]
    readout = caveat(all(contender.converged for contender in contenders)) + _verdict(contenders)
    if isinstance(score, str):
        return Scene("Scores", panels, readout + f" There is no honest score. {score}")
    if row_level:
        panels.append(_against_actual(study, {"": score}, f"{study.penalty.label}, on unseen rows"))
    readout = caveat(score.converged) + _honest(study, choice, score) + Markup("<br>") + readout
    return Scene("Scores", panels, readout, note=_thinning(score) * row_level)


def _target(study: Study) -> str:
    return shorten(study.design.target, 24)


def _r_squared(score: Score) -> str:
    digits = 5 if score.r_squared > 0.999 else 3
    return number(round(score.r_squared, digits), digits)


def _against_actual(study: Study, sets: dict[str, Score], title: str = "") -> Panel:
    target = _target(study)
    extent = span(*(values for s in sets.values() for values in (s.actual, s.predicted)))
    panel = Panel(
        _plain_axis(f"Predicted {target}", extent),
        _plain_axis(f"Actual {target}", extent),
        title=title,
    )
    panel.line(extent, extent, "muted", width=1, dash="dash")
    for index, (name, score) in enumerate(sets.items()):
        legend = name if len(sets) > 1 else None
        _dots(panel, study, score, score.predicted, score.actual, index > 0, legend)
    return panel


def _dots(
    panel: Panel,
    study: Study,
    score: Score,
    x: Floats,
    y: Floats,
    held_out: bool,
    name: str | None = None,
) -> None:
    shown = _shown(score)
    panel.dots(
        x[shown],
        y[shown],
        "ink/0.8" if held_out else f"{study.penalty}/{0.55 if len(shown) < 1000 else 0.3}",
        size=7 if len(shown) < 200 else 5,
        symbol="diamond" if held_out else "circle",
        hollow=held_out,
        name=name,
        hover=[f"Row {row + 1}" for row in score.rows[shown]],
    )


def _shown(score: Score) -> Indices:
    """A random sample that keeps the worst misses, which are what residual plots are for."""
    rows = len(score.actual)
    if rows <= MOST_POINTS:
        return np.arange(rows)
    order = np.argsort(np.abs(score.actual - score.predicted))
    rest = np.random.default_rng(0).choice(order[:-20], MOST_POINTS - 20, replace=False)
    return np.concatenate([rest, order[-20:]])


def _thinning(*scores: Score) -> str:
    if all(len(score.actual) <= MOST_POINTS for score in scores):
        return ""
    return f"A set of over {MOST_POINTS:,} rows is drawn as a sample, with its 20 largest misses."


def _ranking(contenders: list[Contender]) -> Panel:
    """The axis is drawn for the close contenders, whom one far behind would squash together."""
    best = min(contenders, key=lambda one: one.error)
    close = [
        one for one in contenders if one.error <= max(1.5 * best.error, best.error + 3 * best.se)
    ]
    low, high = span([(one.error - one.se, one.error + one.se) for one in close], padding=0.12)
    errors = _plain_axis("Cross-validated mean squared error ± SE", (max(low, 0), high), 2)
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
        else:
            panel.text([high], [row], f"{label}, off the scale →", colour, anchor="end")
    return panel


def _plain_axis(label: str, extent: tuple[float, float], fewest: int = 3) -> Axis:
    """A few round ticks. Plotly's own write a price as 2×10⁵, and overlap on a phone."""
    low, high = extent
    power = 10.0 ** math.floor(math.log10((high - low) / fewest))
    step = next(power * m for m in (5, 2, 1) if power * m <= (high - low) / fewest or m == 1)
    ticks = step * np.arange(math.ceil(low / step), math.floor(high / step) + 1)
    digits = max(4, math.ceil(math.log10(np.abs(extent).max() / step)) + 1)
    return Axis(label, extent, ticks=[(tick, number(tick, digits)) for tick in ticks.tolist()])


def _verdict(contenders: list[Contender]) -> Markup:
    best = min(contenders, key=lambda contender: contender.error)
    close = [
        c.name.lower() for c in contenders if c is not best and c.error <= best.error + best.se
    ]
    rest = (
        "no other is" if not close else f"{listing(close, most=4)} {'are' if close[1:] else 'is'}"
    )
    return sentence(
        "{} has the least cross-validated error; {} within one standard error of it.",
        bold(best.name, best.penalty or "ink"),
        rest,
    )


def _honest(study: Study, choice: LamChoice, score: Score) -> Markup:
    if study.design.held_out is not None:
        how = f"on {counted(len(score.actual), 'held-out row')}"
    else:
        rule = "the minimum" if rule_for(choice) == "min" else "the 1-SE rule"
        how = f"by nested cross-validation, with λ chosen by {rule} inside each fold"
        how += " (not your own λ, which needs a hold-out)" * (not isinstance(choice, str))
    return sentence(
        "Honest score, {}: {}, RMSE {}.",
        how,
        bold(f"R² {_r_squared(score)}", study.penalty),
        number(math.sqrt(score.error)),
    )
