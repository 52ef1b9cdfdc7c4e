"""Marks and phrases that the pictures of a model share."""

import math

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.metrics import Score
from shrinklab.analysis.spec import LamChoice
from shrinklab.analysis.study import Study
from shrinklab.analysis.validation.scores import (
    honest_method,
)
from shrinklab.datasets import Floats, Indices
from shrinklab.datasets.wording import shorten
from shrinklab.figures.axes import Axis, round_ticks, span
from shrinklab.figures.lam import caveat
from shrinklab.figures.panel import Panel
from shrinklab.figures.words import bold, sentence

MOST_POINTS = 3000
PERCENTS = [(share / 4, f"{25 * share}%") for share in range(5)]


def percent(share: float) -> str:
    return "undefined" if math.isnan(share) else f"{share:.0%}"


def score_words(score: Score, colour: str = "ink") -> Markup:
    first, *rest = (f"{one.label} {one.text}" for one in score.measures().values())
    return Markup(", ").join(
        ["weighted " * (score.weights is not None) + bold(first, colour), *rest]
    )


def honest(study: Study, choice: LamChoice, score: Score) -> Markup:
    return caveat(score.converged) + sentence(
        "Honest score, {}: {}.", honest_method(study, choice), score_words(score, study.penalty)
    )


def against_actual(study: Study, sets: dict[str, Score], title: str = "") -> Panel:
    target = shorten(study.design.target, 24)
    extent = span(*(values for s in sets.values() for values in (s.actual, s.predicted)))
    panel = Panel(
        round_axis(f"Predicted {target}", extent),
        round_axis(f"Actual {target}", extent),
        title=title,
    )
    panel.line(extent, extent, "muted", width=1, dash="dash")
    for index, (name, score) in enumerate(sets.items()):
        legend = name if len(sets) > 1 else None
        row_dots(panel, study, score, score.predicted, score.actual, index > 0, legend)
    return panel


def row_dots(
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


def thinning(*scores: Score) -> str:
    if all(len(score.actual) <= MOST_POINTS for score in scores):
        return ""
    return f"A set of over {MOST_POINTS:,} rows is drawn as a sample, with its 20 largest misses."


def round_axis(label: str, extent: tuple[float, float], fewest: int = 3) -> Axis:
    return Axis(label, extent, ticks=round_ticks(*extent, fewest))
