"""The folds' errors along λ: the U, its minimum, and the one-standard-error rule."""

import numpy as np
from markupsafe import Markup

from shrinklab.datasets.wording import number
from shrinklab.figures.axes import Axis, span
from shrinklab.figures.frames import Frames, joined
from shrinklab.figures.lam import LAM_LABEL, add_cursor, caveat
from shrinklab.figures.lessons import curves
from shrinklab.figures.lessons.marks import power_ticks
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene, Scrubber
from shrinklab.figures.words import bold, sentence
from shrinklab.pages.learn.choosing_lambda.folds import FEWEST_POINTS, Folded


def lam_scene(result: Folded, colour: str, refit: bool, hide: frozenset[str]) -> Scene:
    lams, errors = result.lams, _errors(result, hide)
    errors.leads = not refit or "errors" in hide
    return Scene(
        "Choosing λ",
        [_curves(result, colour, refit, "errors" not in hide), errors],
        Frames([_readout(result, refit, hide, i) for i in range(len(lams))]),
        Scrubber("λ", lams, [f"λ = {number(lam)}" for lam in lams], 7),
        note=result.scatter.note,
    )


def _curves(result: Folded, colour: str, refit: bool, truth: bool) -> Panel:
    scatter = result.scatter
    title = "The fit to all points" if refit else "One curve a fold, and its misses on that fold"
    panel, x = curves.scatter_panel(scatter, title, 1.1), curves.curve_places(scatter, 90)
    if refit:
        if truth:
            curves.draw_truth(panel, scatter)
        panel.line(x, Frames(curves.drawable(scatter, result.whole.at(x))), colour, width=3)
    else:
        heights = np.stack([fits.at(x) for fits in result.without], axis=1)
        across = joined(np.tile(x, (len(result.without), 1)))
        lines = Frames(joined(curves.drawable(scatter, heights)))
        panel.line(across, lines, f"{colour}/0.6", width=1.4)
        curves.draw_misses(panel, scatter, result.predictions(), "accent")
    curves.draw_points(panel, scatter, FEWEST_POINTS)
    return panel


def _errors(result: Folded, hide: frozenset[str]) -> Panel:
    lams, error = result.lams, result.error
    # One wild fold can be thousands of times worse than a flat line, which would hide the U.
    top = 1.1 * max(min(error.max(), 2 * error[-1]), 1.5 * error.min())
    low, high = span(lams, log=True, padding=0.02)
    x = Axis(LAM_LABEL, (low, high), log=True, ticks=power_ticks(low, high, 2))
    panel = Panel(x, Axis("Mean squared miss", (0, top)), title="The error at each λ")
    reveal = Frames(np.arange(1, len(lams) + 1)) if "ahead" in hide else None
    shown = np.minimum(error, 20 * top)
    if "folds" not in hide:
        each = np.minimum(result.fold_errors, 20 * top)
        for fold, errors in enumerate(each):
            name = None if fold else "One fold"
            panel.line(lams, errors, "accent/0.3", width=1, reveal=reveal, name=name)
        panel.dots(Frames(lams), Frames(each.T), "accent/0.6", size=6)
    if "one-se" not in hide:
        _draw_one_se(panel, result, top)
    if "training" not in hide:
        panel.line(lams, result.training_error, "ink", width=1.8, name="Training")
    if "errors" not in hide:
        panel.line(lams, shown, "accent", width=3.2, reveal=reveal, name="Validation")
        panel.dots(Frames(lams), Frames(np.minimum(error, top)), "accent", size=11)
    add_cursor(panel, lams)
    if "minimum" not in hide:
        lowest = lams[result.lowest], error[result.lowest]
        panel.dots(*lowest, "ink", size=16, hollow=True, front=True)
        panel.text(*lowest, "minimum", anchor="end", shift=(-9, 17), size=13)
    return panel


def _draw_one_se(panel: Panel, result: Folded, top: float) -> None:
    lams, error, spread = result.lams, result.error, result.standard_error
    band = np.clip(np.r_[error - spread, (error + spread)[::-1]], 0, 20 * top)
    panel.line(np.r_[lams, lams[::-1]], band, "accent/0", width=0, fill="accent/0.13")
    panel.hline(error[result.lowest] + spread[result.lowest], "muted", width=1.3, dash="dash")
    chosen = lams[result.one_se], error[result.one_se]
    panel.dots(*chosen, "ink", size=11, symbol="diamond", front=True)
    panel.text(*chosen, "1-SE rule", anchor="start", shift=(11, 13), size=13)


def _readout(result: Folded, refit: bool, hide: frozenset[str], i: int) -> Markup:
    text = caveat(result.converged[i]) + sentence("At {}", bold(f"λ = {number(result.lams[i])}"))
    if "errors" in hide:
        return text + sentence(" the training error is {}.", bold(number(result.training_error[i])))
    text += sentence(" the validation error is {}", bold(number(result.error[i]), "accent"))
    if "one-se" not in hide:
        text += f", give or take {number(result.standard_error[i], 2)}"
    text += "."
    if i == result.lowest and "minimum" not in hide:
        edge = i in (0, len(result.lams) - 1)
        text += " That is the minimum" + (", at the edge of the λ tried." if edge else ".")
    if i == result.one_se and "one-se" not in hide:
        text += " No larger λ stays within one standard error of the minimum."
    if refit:
        test = bold(number(result.whole.errors(result.scatter.test)[i]))
        count = len(result.scatter.test)
        text += sentence(" Fitted to all points, its test error on {:,} others is {}.", count, test)
    return text
