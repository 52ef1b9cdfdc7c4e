"""The unit ball as q changes, and the same norm as a price and as a budget."""

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.lessons.plane import Plane
from shrinklab.datasets.wording import number
from shrinklab.figures.axes import Axis
from shrinklab.figures.frames import Frames
from shrinklab.figures.lessons.plane import (
    draw_solution,
    label_point,
    moving,
    plane_panel,
    round_ticks,
    still,
    window,
)
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene, Scrubber
from shrinklab.figures.words import bold, sentence
from shrinklab.pages.learn.norms.norms import EXPONENTS, nearest_in_ball, norm, unit_balls
from shrinklab.solvers import split_penalty
from shrinklab.solvers.arrays import Floats

# A scrubber's values must be finite, so this one stands for q = ∞.
INFINITE = 1000.0

_LABELS = "β₁", "β₂"
_COLOURS = {1.0: "lasso", 2.0: "ridge"}
# The search for the nearest point is good to this.
_TINY = 1e-4


def ball_scene(
    point: tuple[float, float],
    mix: float,
    exponents: tuple[float, ...] = tuple(EXPONENTS),
    hide: frozenset[str] = frozenset(),
) -> Scene:
    q = np.array(exponents)
    balls, fits = unit_balls(q), nearest_in_ball(point, q)
    panels = [_ball(q, balls, mix)] if "ball" not in hide else []
    if "budget" in hide or "price" not in hide:
        panels.append(_price(q))
    if "budget" not in hide:
        panels.append(_budget(q, balls, point, fits))
    return Scene(
        "The unit ball",
        panels,
        Frames([_readout(one, fit, point, hide) for one, fit in zip(q, fits, strict=True)]),
        Scrubber("q", np.minimum(q, INFINITE), [f"q = {number(one)}" for one in q], 14),
        note="Drag the least-squares point. The two features are uncorrelated, "
        "so the best fit within the budget is the nearest point of the ball.",
    )


def _draw_ball(panel: Panel, exponents: Floats, balls: Floats) -> None:
    """In the lasso's or ridge's colour where it is their ball."""
    others = np.isin(exponents, list(_COLOURS), invert=True)
    panel.line(*moving(np.where(others[:, None], balls, np.nan)), "ink", width=2.2, fill="ink/0.07")
    for q, colour in _COLOURS.items():
        x, y = (_only_at(q, exponents, values) for values in unit_balls(np.array([q]))[:, 0].T)
        panel.line(x, y, colour, width=2.8, fill=f"{colour}/0.18")


def _only_at(q: float, exponents: Floats, values: Floats) -> Frames:
    return Frames([np.full_like(values, np.nan), values], np.equal(exponents, q).astype(int))


def _ball(exponents: Floats, balls: Floats, mix: float) -> Panel:
    panel = plane_panel(_LABELS, ((-1.3, 1.3), (-1.3, 1.45)), title="The unit ball: ‖β‖ ≤ 1")
    diamond, circle = unit_balls(np.array([1.0, 2.0])).swapaxes(0, 1)
    blend = Plane.about((0, 0), 0).penalised(*split_penalty(1.0, mix, 1.0)).penalty
    rounded = blend.contours(np.zeros(2), blend.height((1.0, 0.0)))
    references = {"lasso": diamond, "elastic-net": rounded, "ridge": circle}
    for colour, curve in references.items():
        panel.line(*still(curve), f"{colour}/0.8", width=1.2)
    _draw_ball(panel, exponents, balls)
    panel.text(0.5, 0.5, "lasso", "lasso", anchor="end", shift=(-5, 7), size=13)
    panel.text(0.71, 0.71, "ridge", "ridge", anchor="start", shift=(4, -7), size=13)
    on_curve = rounded[np.argmin(np.abs(rounded - (-0.45, 0.7)).sum(axis=1))]
    panel.line([on_curve[0], -0.8], [on_curve[1], 1.12], "elastic-net/0.8", width=1)
    panel.text(-0.8, 1.12, "elastic net", "elastic-net", shift=(0, -8), size=13)
    return panel


def _price(exponents: Floats) -> Panel:
    half = np.r_[np.linspace(0, 0.98, 31) ** 2, 0.98, 0.999, 1.001, np.linspace(1.02, 1.5, 17)]
    beta = np.r_[-half[::-1], half]
    x = Axis("One coefficient β", (-1.5, 2.15), ticks=round_ticks((-1, 1), 1), grid=False)
    y = Axis("|β| to the power q", (-0.08, 2.4), ticks=[(0, "0"), (1, "1")], grid=False)
    panel = Panel(x, y, title="As a price on each coefficient", width=0.9)
    panel.line(0, [0, 2.4], "faint", width=1)
    panel.line(beta, np.abs(beta), "lasso/0.8", width=1.2)
    panel.line(beta, beta**2, "ridge/0.8", width=1.2)
    prices = np.minimum(np.abs(beta) ** exponents[:, None], 20)
    panel.line(beta, Frames(prices), "ink", width=2.2)
    for q, colour in _COLOURS.items():
        panel.line(beta, _only_at(q, exponents, np.abs(beta) ** q), colour, width=2.8)
        panel.text(1.5, 1.5**q, colour, colour, anchor="start", shift=(4, 0), size=13)
    return panel


def _budget(exponents: Floats, balls: Floats, point: tuple[float, float], fits: Floats) -> Panel:
    held = (-1.15, -1.15), (2.35, 1.3), np.add(point, 0.5), np.subtract(point, 0.5)
    ranges = window(*held, aspect=1.1, padding=0)
    panel = plane_panel(_LABELS, ranges, title="As a budget for the fit", width=1.1)
    _draw_ball(panel, exponents, balls)
    circle = unit_balls(np.array([2.0])) * np.linalg.norm(fits - point, axis=1)[:, None] + point
    panel.line(*moving(circle), "accent/0.8", width=1.3, fill="accent/0.06")
    draw_solution(panel, *moving(fits), "ink")
    panel.handle("ls", *point, "Least-squares point")
    above = np.full(len(fits), point[1] >= 0)
    label_point(panel, np.broadcast_to(point, fits.shape), above, "least squares", "accent", 26)
    label_point(panel, fits, ~above, "fit", "ink", 17)
    return panel


def _readout(q: float, fit: Floats, point: tuple[float, float], hide: frozenset[str]) -> Markup:
    exponent = bold(f"q = {number(q)}", _COLOURS.get(q, "ink"))
    if {"ball", "budget"} <= hide:
        small, large = (bold(number(size**q, 2)) for size in (0.1, 1.5))
        return sentence(
            "At {}, a coefficient of 0.1 costs {}, and 1.5 costs {}.", exponent, small, large
        )
    text = sentence("At {} {}", exponent, _character(q))
    if "budget" in hide:
        return text
    if norm(point, q) <= 1:
        return text + sentence(" Least squares is within the budget, so it is the fit.")
    values = [
        sentence("{} {}", name, _value(value, q <= 1 or wanted == 0))
        for name, value, wanted in zip(_LABELS, fit, point, strict=True)
    ]
    return text + sentence(" Within the budget, the best fit has {} and {}.", *values)


def _value(value: float, can_vanish: bool) -> Markup:
    if value == 0 and can_vanish:
        return sentence("= {}", bold("exactly 0"))
    return sentence("{}", "tiny but not 0" if abs(value) < _TINY else f"= {number(value)}")


def _character(q: float) -> str:
    if q < 1:
        return "the ball has spikes on the axes. It caves in between them, so this is no true norm."
    if q == 1:
        return (
            "the ball is lasso’s diamond. No other q gives corners on the axes without caving in."
        )
    if q == 2:
        return "the ball is ridge’s circle, the same in every direction."
    if q < 2:
        return "the corners are rounded off. The price is level at 0, so nothing is held there."
    if q < np.inf:
        return "the ball swells towards a square: small coefficients are cheap, large ones dear."
    return "only the largest coefficient counts, and the ball is a square."
