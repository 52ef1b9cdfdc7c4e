"""Cross-validation at one λ, played: each fold is lifted out, fitted without, and measured."""

import numpy as np
from markupsafe import Markup

from shrinklab.datasets.wording import counted, number
from shrinklab.figures.axes import Axis
from shrinklab.figures.frames import Frames, joined
from shrinklab.figures.lam import caveat
from shrinklab.figures.lessons import curves
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene, Scrubber
from shrinklab.figures.words import bold, sentence
from shrinklab.pages.learn.choosing_lambda.folds import FEWEST_POINTS, Folded
from shrinklab.solvers.arrays import Indices

LIFT, FIT, MEASURE = STAGES = range(3)


def fold_scene(result: Folded, at: int, colour: str, hide: frozenset[str]) -> Scene:
    """`at` is the place of λ. Frame 0 deals the folds, and the last averages their errors."""
    count = len(result.without)
    folds, stages = np.divmod(np.arange(-1, len(STAGES) * count + 1), len(STAGES))
    panels = [_points(result, at, colour, folds, stages)]
    if "errors" not in hide:
        panels.append(_bars(result, at, folds, stages))
    frames = list(zip(folds.tolist(), stages.tolist(), strict=True))
    texts = [f"fold {fold + 1}: {('lift', 'fit', 'measure')[stage]}" for fold, stage in frames]
    readouts = [caveat(result.converged[at]) + _readout(result, at, *frame) for frame in frames]
    scrubber = Scrubber("Progress", np.arange(len(frames)), ["start", *texts[1:-1], "average"], 1)
    return Scene("Cross-validation", panels, Frames(readouts), scrubber, note=result.scatter.note)


def _points(result: Folded, at: int, colour: str, folds: Indices, stages: Indices) -> Panel:
    scatter, count = result.scatter, len(result.without)
    panel = curves.scatter_panel(scatter, "Each point bears the number of its fold", 1.7)
    x = curves.curve_places(scatter, 120)
    heights = curves.drawable(scatter, np.array([fits.at(x)[at] for fits in result.without]))
    done = Frames(np.maximum(folds, 0) * (len(x) + 1))
    across = joined(np.tile(x, (count, 1)))
    panel.line(across, joined(heights), f"{colour}/0.3", width=1.2, reveal=done)
    fitted = (folds >= 0) & (folds < count) & (stages >= FIT)
    rows = np.r_[heights, np.full((1, len(x)), np.nan)]
    panel.line(x, Frames(rows, np.where(fitted, folds, count)), colour, width=3)

    out = result.fold_of == folds[:, None]
    measured = (out & (stages == MEASURE)[:, None]) | (folds == count)[:, None]
    predictions = np.where(measured, result.predictions()[at], np.nan)
    curves.draw_misses(panel, scatter, predictions, "accent")
    curves.draw_points(panel, scatter, FEWEST_POINTS)
    lifted = Frames(np.where(out, scatter.y, np.nan))
    panel.dots(scatter.x, lifted, "accent/0.25", size=24)
    panel.dots(scatter.x, lifted, "accent", size=24, hollow=True)
    numbers = [str(fold + 1) for fold in result.fold_of]
    panel.text(scatter.x, scatter.y, numbers, "muted", shift=(0, -19))
    return panel


def _bars(result: Folded, at: int, folds: Indices, stages: Indices) -> Panel:
    errors, mean = result.fold_errors[:, at], result.error[at]
    places = np.arange(1, len(errors) + 1)
    x = Axis("Fold", ticks=[(float(place), str(place)) for place in places], grid=False)
    y = Axis("Mean squared miss", (0, 1.2 * errors.max() or 1), follows=True)
    panel = Panel(x, y, title="Each fold’s error")
    known = np.where(places <= (folds + (stages == MEASURE))[:, None], errors, np.nan)
    panel.bars(places, Frames(known), "accent/0.7")
    panel.text(places, Frames(known), [number(error, 2) for error in errors], shift=(0, -10))
    average = Frames(np.where(folds == len(errors), mean, np.nan))
    panel.hline(average, "ink", width=2, dash="dash")
    panel.text(np.inf, average, "average", anchor="end", shift=(-2, 12), size=13)
    return panel


def _readout(result: Folded, at: int, fold: int, stage: int) -> Markup:
    points, count = len(result.fold_of), len(result.without)
    lam = bold(f"λ = {number(result.lams[at])}")
    if fold < 0:
        return sentence("The {} points are dealt into {} folds. We try {}.", points, count, lam)
    if fold == count:
        return sentence(
            "Every point has been predicted by a curve that never saw it. "
            "At {} the folds average a validation error of {}.",
            lam,
            bold(number(result.error[at]), "accent"),
        )
    name, out = bold(f"fold {fold + 1}", "accent"), int(np.sum(result.fold_of == fold))
    if stage == LIFT:
        return sentence("Lift out {}: {}, ringed.", name, counted(out, "point"))
    if stage == FIT:
        return sentence(
            "Fit the curve to the {} points outside {}, at {}.", points - out, name, lam
        )
    error = bold(number(result.fold_errors[fold, at]), "accent")
    return sentence("Measure how far it misses {}: the mean squared miss is {}.", name, error)
