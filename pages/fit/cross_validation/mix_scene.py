"""Validation error over λ and the mix ρ."""

from typing import Any

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.off_grid import cv_through
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.study import Study
from shrinklab.datasets.wording import number
from shrinklab.figures.axes import Axis
from shrinklab.figures.frames import Frames
from shrinklab.figures.lam import caveat, lam_scrubber, mark_uncertified
from shrinklab.figures.lam_axis import LamAxis
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene
from shrinklab.figures.words import bold, sentence
from shrinklab.pages.fit.cross_validation.mixes import MixCurve, best_curve
from shrinklab.solvers import CrossValidation

CLICK = "cell"
# The colours run over the excess above the least error, on a log scale.
EXCESS_TICKS = {0.001: "best", 0.01: "+1%", 0.1: "+10%", 1.0: "+100%"}
SHORTFALL_TICKS = {0.0003: "best", 0.003: "−0.003", 0.03: "−0.03", 0.3: "−0.3"}


def mix_scene(
    study: Study, curves: list[MixCurve], extra_lam: float | None = None, finished: bool = True
) -> Scene:
    """Row i of the heat map, at height i, is `curves[i]`."""
    cv, best = cv_through(study, extra_lam), best_curve(curves)
    criterion = study.criterion
    along = LamAxis(np.concatenate([curve.lams for curve in curves]), cv.lams[::-1])
    ticks = [(float(row), _label(curve.l1_ratio)) for row, curve in enumerate(curves)]
    rows = (-0.5, len(curves) - 0.5)
    whole = LamAxis(along.grid, np.r_[along.grid, cv.lams])
    heat = Panel(
        whole.axis(),
        Axis("Mix ρ", rows, ticks=ticks, grid=False),
        title=f"Validation {criterion.noun}",
        width=2.6,
    )
    summary = Panel(
        Axis(f"{criterion.best.capitalize()} {criterion.noun} ± 1 SE"),
        Axis("", rows, ticks=[(row, label.split()[-1]) for row, label in ticks], grid=False),
        title="The best of each mix",
    )
    summary.vline(best.least, "muted", width=1, dash="dot")
    for row, curve in enumerate(curves):
        heat.traces.append(_strip(curve, row, best.least_loss, criterion.noun))
        mark_uncertified(heat, curve.lams, row, curve.converged)
        colour, se = Penalty.of(curve.l1_ratio), curve.ses[curve.best]
        summary.line([curve.least - se, curve.least + se], row, f"{colour}/0.5")
        summary.dots(curve.least, row, colour, size=9, hover=number(curve.least, 5))
    minima = [curve.lams[curve.best] for curve in curves]
    heat.dots(minima, range(len(curves)), "paper", size=9, symbol="diamond")
    heat.dots(minima, range(len(curves)), size=6, symbol="diamond", name=f"Row {criterion.optimum}")
    ratios = [curve.l1_ratio for curve in curves]
    best_row, row = ratios.index(best.l1_ratio), ratios.index(study.spec.l1_ratio)
    heat.text(minima[best_row], best_row, "best", anchor="start", shift=(12, 0))
    heat.dots(Frames(along.places), row, size=17, hollow=True, name="Current")
    heat.clickable(CLICK)
    so_far = sentence("" if finished else "More mixes are on their way. ")
    readouts = [so_far + _readout(study, cv, i, curves) for i in reversed(range(len(cv.lams)))]
    return Scene(
        "Cross-validation of λ and the mix",
        [heat, summary],
        Frames(readouts),
        lam_scrubber(along.lams),
        note="Click a cell to take that setting. Every mix uses the same folds, on its own grid "
        f"of λ. {along.note}".strip(),
    )


def _label(l1_ratio: float) -> str:
    return {0.0: "ridge 0", 1.0: "lasso 1"}.get(l1_ratio, f"{l1_ratio:g}")


def _strip(curve: MixCurve, row: int, least: float, noun: str) -> dict[str, Any]:
    lams, errors = curve.lams[::-1], curve.errors[::-1]
    half_step = np.sqrt(lams[1] / lams[0])
    ticks, losses = SHORTFALL_TICKS if curve.rising else EXCESS_TICKS, curve.losses[::-1]
    behind = losses - least if curve.rising else losses / max(least, 1e-300) - 1
    levels = np.log10(list(ticks))
    excess = np.log10(np.maximum(behind, min(ticks)))
    hover = [
        f"ρ = {curve.l1_ratio:g}, λ = {number(lam)}: {noun} {number(error, 5)}"
        for lam, error in zip(lams, errors, strict=True)
    ]
    return {
        "type": "heatmap",
        "x": np.r_[lams / half_step, lams[-1] * half_step],
        "y": [row - 0.47, row + 0.47],
        "z": [excess.round(3)],
        "zmin": levels[0],
        "zmax": levels[-1],
        "colorscale": [[0, "accent"], [1, "grid"]],
        "showscale": row == 0,
        "colorbar": {
            "tickvals": levels,
            "ticktext": list(ticks.values()),
            "tickfont": {"size": 11, "color": "muted"},
            "thickness": 10,
            "outlinewidth": 0,
            "xpad": 4,
        },
        "hoverinfo": "text",
        "hovertext": [hover],
    }


def _readout(study: Study, cv: CrossValidation, index: int, curves: list[MixCurve]) -> Markup:
    best = best_curve(curves)
    close = sum(curve.least_loss <= best.least_loss + best.ses[best.best] for curve in curves)
    verdict = f"Within one standard error of it: {close - 1} of the {len(curves) - 1} other mixes."
    if close == len(curves):
        verdict = "Every mix comes within one standard error of it, so the mix matters little."
    lam = best.lams[best.best]
    least = (
        f"The {study.criterion.best} is {number(best.least, 4)}, at ρ = {best.l1_ratio:g} and λ "
        f"= {number(lam)}."
    )
    if (best.l1_ratio, lam) == (study.spec.l1_ratio, cv.lams[index]):
        least = f"That is the {study.criterion.best} on the map."
    return caveat(cv.converged[index]) + sentence(
        "At ρ = {} and λ = {}, the {} is {}. {} {}",
        bold(f"{study.spec.l1_ratio:g}"),
        bold(number(cv.lams[index])),
        study.criterion.noun,
        bold(number(cv.val_error[index], 4), study.penalty),
        least,
        verdict,
    )
