"""Prior times likelihood, for the two priors whose modes are the lasso and ridge."""

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.lessons.fitted import Stops
from shrinklab.datasets.wording import number
from shrinklab.figures.axes import Axis, span
from shrinklab.figures.frames import Frames
from shrinklab.figures.lam import lam_scrubber
from shrinklab.figures.lessons.plane import draw_solution, round_ticks
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene
from shrinklab.figures.words import bold, sentence
from shrinklab.pages.learn.norms.priors import REACH, Belief
from shrinklab.solvers.arrays import Floats

_EDGE = REACH + 1
_TALL = 1.3  # the height of the posterior


def prior_scene(
    z: float | Stops,
    width: float | Stops,
    noise: float,
    rows: int,
    hide: frozenset[str] = frozenset(),
) -> Scene:
    """One of `z` and `width` is a single number; the scrubber runs over the other."""
    estimates, widths = np.broadcast_arrays(np.array(z, float), np.array(width, float))
    beliefs = [Belief(estimates, noise**2 / rows, widths, laplace) for laplace in (True, False)]
    along_z = isinstance(z, tuple)
    panels = [_densities(belief) for belief in beliefs]
    if along_z:
        for panel in panels:
            panel.scrub_along(estimates)
    if "summary" not in hide:
        panels.append(_summaries(beliefs[0], beliefs[1], along_z))
    return Scene(
        "Priors",
        panels,
        Frames([_readout(beliefs[0], beliefs[1], frame) for frame in range(len(widths))]),
        lam_scrubber(estimates, "z") if along_z else lam_scrubber(widths, "τ"),
        note="Both priors have standard deviation τ. Each curve is scaled to its own peak.",
    )


def _densities(belief: Belief) -> Panel:
    """Three rows, read downwards as a product."""
    family, colour = ("Laplace", "lasso") if belief.laplace else ("Gaussian", "ridge")
    x = Axis("Coefficient β", (-_EDGE, _EDGE), grid=False)
    y = Axis(range=(0, 3.75), ticks=[], grid=False)
    panel = Panel(x, y, title=f"{family} prior: the mode is {colour}", width=1.15)
    panel.line(0, [0, 3.75], "faint", width=1)
    z, mode, mean = belief.z, belief.mode, belief.mean
    error = np.full_like(z, np.sqrt(belief.variance))
    rows = [
        ("prior", belief.prior, 0 * z, belief.width, colour, 2.75, 0.8),
        ("× likelihood", belief.likelihood, z, error, "muted", 1.7, 0.8),
        ("= posterior", belief.posterior, mode, np.minimum(error, belief.width), colour, 0, _TALL),
    ]
    for name, density, peak, size, shade, base, height in rows:
        beta = _about(peak, size)
        heights = base + height * density(beta) / density(peak[:, None])
        heights[:, [0, -1]] = base
        width, opacity = (1.5, 0.1) if base else (2.8, 0.22)
        panel.line(Frames(beta), Frames(heights), shade, width=width, fill=f"{shade}/{opacity}")
        # Each name keeps to the side that its curve leaves free.
        margin = Frames(np.where(peak < -0.8, 0.76 * _EDGE, -0.72 * _EDGE))
        panel.text(margin, base + 0.7, name, shade, size=14)
    lams = Frames([f"λ = {number(lam)}" for lam in belief.lam])
    panel.text(_EDGE, 3.45, lams, colour, anchor="end", size=14)
    panel.line(Frames(z), [0, 2.5], "muted", width=1, dash="dot")
    panel.text(Frames(z), 2.5, "z", "muted", shift=(0, -9), size=13)

    at_mean = _TALL * (belief.posterior(mean[:, None]) / belief.posterior(mode[:, None]))[:, 0]
    panel.line(Frames(mode), [0, _TALL], colour, width=1.3)
    draw_solution(panel, Frames(mode), _TALL, colour)
    if belief.laplace:
        panel.dots(Frames(mean), Frames(at_mean), "ink", size=8, symbol="diamond")
        panel.line(Frames(mean), Frames(np.c_[0 * mean, at_mean]), "ink", width=1.3)
        for side in -1, 1:
            here = np.where((mean >= mode) == (side > 0), 1, np.nan)
            for name, place, top, shade, way in [
                ("mean", mean, at_mean, "ink", side),
                ("mode", mode, _TALL, colour, -side),
            ]:
                at = Frames(here * place), Frames(here * top)
                panel.text(*at, name, shade, shift=(26 * way, -5), size=13)
    else:
        panel.text(Frames(mode), _TALL, "mode = mean", colour, shift=(0, -15), size=13)
    return panel


def _about(peak: Floats, size: Floats) -> Floats:
    """Values of β (frames, points) that are dense about `peak` and hold zero and both edges."""
    offsets = np.sinh(np.linspace(-2.4, 2.4, 71))
    near = np.clip(peak[:, None] + 1.3 * size[:, None] * offsets, -1.1 * _EDGE, 1.1 * _EDGE)
    fixed = np.broadcast_to(_EDGE * np.array([-1.2, -1.1, 0, 1.1, 1.2]), (len(peak), 5))
    return np.sort(np.hstack([near, fixed]), axis=1)


def _summaries(laplace: Belief, gaussian: Belief, along_z: bool) -> Panel:
    places = laplace.z if along_z else laplace.width
    x = Axis("Least-squares value z" if along_z else "Prior SD τ (log scale)", log=not along_z)
    low, high = span(laplace.z, 0)
    panel = Panel(
        x,
        Axis("Estimate", (low, high), ticks=round_ticks((low, high), (high - low) / 7)),
        title="Mode and mean",
    )
    panel.line(places, gaussian.mode, "ridge")
    panel.line(places, laplace.mean, "ink", width=1.3)
    panel.line(places, laplace.mode, "lasso", width=2.5)
    panel.vline(Frames(places), "ink/0.35", width=1)
    panel.scrub_along(places)
    panel.dots(Frames(places), Frames(gaussian.mode), "ridge")
    panel.dots(Frames(places), Frames(laplace.mean), "ink", size=7, symbol="diamond")
    panel.dots(Frames(places), Frames(laplace.mode), "lasso")
    keys = [("● Laplace mode", "lasso"), ("◆ Laplace mean", "ink"), ("● Gaussian, both", "ridge")]
    rising = along_z or laplace.z[0] >= 0
    for row, (name, colour) in enumerate(keys):
        shift = 6, 17 * row + (10 if rising else -44)
        panel.text(
            places[0], high if rising else low, name, colour, anchor="start", shift=shift, size=13
        )
    return panel


def _readout(laplace: Belief, gaussian: Belief, frame: int) -> Markup:
    mode, mean = laplace.mode[frame], laplace.mean[frame]
    return sentence(
        "The data say z = {}. The Laplace prior is {} with λ = {}: the mode is {}, "
        "{} the mean is {}. The Gaussian prior is {} with λ = {}: "
        "mode and mean are both {}.",
        number(laplace.z[frame]),
        bold("lasso", "lasso"),
        bold(number(laplace.lam[frame])),
        bold(number(mode) if mode else "exactly 0"),
        "but" if mean and not mode else "and",
        bold(number(mean)),
        bold("ridge", "ridge"),
        bold(number(gaussian.lam[frame])),
        bold(number(gaussian.mode[frame])),
    )
