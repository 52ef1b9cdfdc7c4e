"""The boundary and the probability's contours, the S-curve across them, and the path."""

import numpy as np
from markupsafe import Markup
from scipy.special import expit, logit

from shrinklab.datasets.wording import counted, number, shorten
from shrinklab.figures.axes import Axis, span
from shrinklab.figures.frames import Frames
from shrinklab.figures.lam import LAM_LABEL, add_cursor, caveat
from shrinklab.figures.lessons.marks import power_ticks
from shrinklab.figures.lessons.plane import Window, moving, plane_panel, window
from shrinklab.figures.panel import Dash, Panel, Symbol
from shrinklab.figures.scene import Scene, Scrubber
from shrinklab.figures.words import bold, sentence
from shrinklab.pages.learn.classification.classes import Classes, Logistic
from shrinklab.solvers.arrays import Floats

FEWEST_POINTS, MOST_POINTS = 1, 40
MOST_DRAWN = 400
LEVELS = 0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99
_EXAMPLE_WINDOW = (-3.6, 3.6), (-3.0, 3.0)
_LOOKS: tuple[tuple[str, Symbol], ...] = ("muted", "square"), ("accent", "circle")
_DASHES: tuple[Dash, ...] = "solid", "dash"


def classification_scene(fits: Logistic, colour: str, adds: str, hide: frozenset[str]) -> Scene:
    classes, separable = fits.classes, fits.classes.separable()
    panels = [_plane(fits, colour, adds, hide)]
    if "curve" not in hide:
        panels.append(_s_curve(fits, colour))
    if "path" not in hide:
        panels.append(_path(fits, colour))
    readouts = [_readout(fits, colour, separable, hide, i) for i in range(len(fits.lams))]
    scrubber = Scrubber("λ", fits.lams, [f"λ = {number(lam)}" for lam in fits.lams], 9)
    note = ""
    if not classes.editable:
        note = "A model of these two features alone, each in standard deviations from its mean."
        if len(classes.X) > MOST_DRAWN:
            note += f" All {len(classes.X):,} rows are fitted, and {MOST_DRAWN} drawn."
    moves = len(fits.lams) > 1
    return Scene("Classification", panels, Frames(readouts), scrubber if moves else None, note=note)


def _drawn(classes: Classes, yes: bool) -> Floats:
    """The rows of one class that are drawn."""
    rows = np.sort(np.random.default_rng(0).permutation(len(classes.X))[:MOST_DRAWN])
    return np.asarray(classes.X[rows[classes.is_yes[rows] == yes]])


def _plane(fits: Logistic, colour: str, adds: str, hide: frozenset[str]) -> Panel:
    classes = fits.classes
    ranges: Window = _EXAMPLE_WINDOW
    if not classes.editable:
        ranges = window(np.quantile(classes.X, [0.005, 0.995], axis=0), aspect=1.2, padding=0.08)
    no, yes = (shorten(name) for name in classes.names)
    labels = [shorten(name, 30) for name in classes.features]
    panel = plane_panel(labels, ranges, title=f"● {yes} and ■ {no}", width=1.5)
    if "probability" not in hide:
        _draw_probability(panel, fits, ranges)
    panel.line(*moving(_contour(fits, 0.5, ranges)[:2]), colour, width=3)
    for is_yes, (shade, symbol) in enumerate(_LOOKS):
        key, points = ("no", "yes")[is_yes], _drawn(classes, bool(is_yes))
        if classes.editable:
            bounds = {"least": FEWEST_POINTS, "most": MOST_POINTS}
            label = f"{classes.names[is_yes]} point"
            panel.points(key, points, label, shade, symbol=symbol, adds=adds == key, **bounds)
        else:
            panel.dots(
                points[:, 0], points[:, 1], f"{shade}/0.7", size=5, symbol=symbol, front=True
            )
    return panel


def _contour(fits: Logistic, level: float, ranges: Window, along: float = 3.0) -> Floats:
    """The corners (4, frames, 2) of all that lies beyond a probability, seen from one half.

    The first two lie on the contour, `along` heights of the window to either side of its middle.
    """
    centre, size = np.mean(ranges, axis=1), np.ptp(ranges[1])
    steepness = np.where(fits.steepness > 0, fits.steepness, np.nan)
    normal = fits.coefs / steepness[:, None]
    tangent = normal[:, ::-1] * (-1, 1)
    distance = (logit(level) - fits.scores(centre[None])[:, 0]) / steepness
    foot = centre + np.clip(distance, -2 * size, 2 * size)[:, None] * normal
    side, beyond = along * size * tangent, np.sign(level - 0.5) * 5 * size * normal
    return np.array([foot - side, foot + side, foot + side + beyond, foot - side + beyond])


def _draw_probability(panel: Panel, fits: Logistic, ranges: Window) -> None:
    for level in (*LEVELS[:3], 0.4999, 0.5001, *LEVELS[4:]):
        shade = _LOOKS[level > 0.5][0]
        corners = _contour(fits, level, ranges)
        panel.line(*moving(corners), f"{shade}/0.35", width=1, fill=f"{shade}/0.06")
    low, high = np.transpose(ranges)
    # Each at a place of its own along its line, so that lines close together keep their names.
    for level, along in (0.1, 0.25), (0.5, 0.33), (0.9, 0.41):
        places = _contour(fits, level, ranges, along)[1]
        places[((places < low) | (places > high)).any(axis=1)] = np.nan
        panel.text(*moving(places), f"{level:.0%}", size=13)


def _s_curve(fits: Logistic, colour: str) -> Panel:
    classes = fits.classes
    ticks = [(share, f"{share:.0%}") for share in (0, 0.25, 0.5, 0.75, 1)]
    y = Axis(f"Probability of {shorten(classes.names[1])}", (-0.06, 1.06), ticks=ticks)
    panel = Panel(Axis("Distance across the boundary", (-4, 4)), y, title="Seen from the side")
    places = 4 * np.sinh(np.linspace(-5, 5, 81)) / np.sinh(5)
    level = np.where(fits.steepness > 0, 0, fits.intercepts)[:, None]
    panel.line(places, Frames(expit(np.outer(fits.steepness, places) + level)), colour, width=3)
    steepness = np.where(fits.steepness > 0, fits.steepness, np.nan)[:, None]
    for is_yes, (shade, symbol) in enumerate(_LOOKS):
        distances = fits.scores(_drawn(classes, bool(is_yes))[:100]) / steepness
        panel.dots(
            Frames(np.clip(distances, -4, 4)), is_yes, f"{shade}/0.75", size=8, symbol=symbol
        )
    return panel


def _path(fits: Logistic, colour: str) -> Panel:
    low, high = span(fits.lams, log=True, padding=0.02)
    x = Axis(LAM_LABEL, (low, high), log=True, ticks=power_ticks(low, high, 2))
    y = Axis("Coefficient", span(fits.coefs, 0, padding=0.1), follows=True)
    panel = Panel(x, y, title="The two coefficients")
    for name, coefs, dash in zip(fits.classes.features, fits.coefs.T, _DASHES, strict=True):
        panel.line(fits.lams, coefs, colour, width=2.5, dash=dash, name=shorten(name, 14))
    add_cursor(panel, fits.lams)
    panel.dots(Frames(fits.lams), Frames(fits.coefs), colour, size=9)
    return panel


def _readout(fits: Logistic, colour: str, separable: bool, hide: frozenset[str], i: int) -> Markup:
    classes, text = fits.classes, caveat(fits.converged[i])
    if len(fits.lams) > 1:
        values = [bold(number(coef) if coef else "exactly 0") for coef in fits.coefs[i]]
        lam, name = bold(f"λ = {number(fits.lams[i])}"), bold(colour.replace("-", " "), colour)
        text += sentence("At {}, {} gives the coefficients {} and {}. ", lam, name, *values)
    if not fits.steepness[i]:
        chance = expit(fits.intercepts[i])
        return text + sentence(
            "There is no boundary: the probability is {:.0%} everywhere.", chance
        )
    text += sentence(
        "The boundary has {} of {} on the wrong side.",
        bold(f"{fits.mistakes[i]:,}"),
        counted(len(classes.X), "point"),
    )
    if separable and "path" not in hide:
        text += " A line can part these classes, so at λ = 0 there is no finite answer."
    return text
