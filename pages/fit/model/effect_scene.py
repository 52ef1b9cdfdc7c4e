"""One column's effect as λ changes."""

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.study import Study
from shrinklab.datasets.wording import number, shorten
from shrinklab.figures.axes import Axis, span
from shrinklab.figures.frames import Frames
from shrinklab.figures.lam import caveat, lam_scrubber
from shrinklab.figures.model.parts import round_axis
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene
from shrinklab.figures.words import bold, sentence
from shrinklab.pages.fit.model.effect import MOST_LEVELS, MOST_ROWS, Effect, effect_of


def effect_scene(study: Study, name: str, lam: float) -> Scene:
    effect, design, colour = effect_of(study, name, lam), study.design, study.penalty
    scale = study.terms.scale or design.target_transform.name(shorten(design.target, 24))
    # A few wild residuals must not flatten the curve.
    extent = span(
        effect.fitted,
        np.quantile(effect.partial, [0.003, 0.997])
        if not effect.grouped
        else np.clip(effect.partial, effect.fitted.min() - 3, effect.fitted.max() + 3),
    )
    height = round_axis(f"Effect on {scale}, against the mean", extent, 4)
    dots = "Partial residuals" + ", by group of rows" * effect.grouped
    partial, fitted = Frames(np.clip(effect.partial, *extent)), Frames(effect.fitted)
    size, shade = (9, "ink/0.7") if effect.grouped else (5, "muted/0.55")
    if effect.levels is None:
        panel = Panel(round_axis(shorten(name, 60), span(effect.x, padding=0.02), 5), height)
        panel.hline(0, "muted", width=1, dash="dash")
        panel.dots(effect.dot_x, partial, shade, size=size, name=dots)
        panel.line(effect.x, fitted, colour, width=3.5, name="Fitted effect")
    else:
        panel = Panel(height, Axis.of_names(effect.levels))
        jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(effect.dot_x)) * (
            not effect.grouped
        )
        panel.vline(0, "muted", width=1, dash="dash")
        panel.dots(partial, effect.dot_x + jitter, shade, size=size, name=dots)
        panel.dots(fitted, effect.x, colour, size=12, symbol="diamond", name="Fitted effect")
    readouts = [_readout(effect, i, name, scale) for i in range(len(effect.lams))]
    return Scene(
        f"The effect of {name}",
        [panel],
        Frames(readouts),
        lam_scrubber(effect.lams),
        note=_note(effect),
    )


def _readout(effect: Effect, i: int, name: str, scale: str) -> Markup:
    lead = caveat(effect.converged[i]) + sentence(
        "At λ = {}, {} ", bold(number(effect.lams[i])), bold(shorten(name, 40))
    )
    if not (reach := np.ptp(effect.fitted[i])):
        return lead + "has no effect among the values drawn."
    over = "from its lowest level to its highest" if effect.levels else "over its range"
    return lead + sentence(
        "moves the fitted {} by {} {}, with all else held.", scale, bold(number(reach)), over
    )


def _note(effect: Effect) -> str:
    notes = ["A dot is the effect plus what the model misses."]
    if effect.levels is None:
        notes.append("Dots that bend away from the line ask for a log or a power.")
    elif len(effect.levels) == MOST_LEVELS:
        notes.append(f"At most the {MOST_LEVELS} commonest levels are drawn.")
    if len(effect.dot_x) == MOST_ROWS:
        notes.append(f"At most {MOST_ROWS} rows are drawn.")
    return " ".join(notes)
