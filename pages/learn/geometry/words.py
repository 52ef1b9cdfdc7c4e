"""What the geometry lesson says about each frame."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.penalties import Penalty
from shrinklab.datasets.wording import number, shorten
from shrinklab.figures.lam import caveat
from shrinklab.figures.words import bold, sentence
from shrinklab.pages.learn.geometry.geometry import EXAMPLE_NAMES, Pair

Aspect = Literal["constraint", "objective", "surface"]

_SHAPES = {
    Penalty.LASSO: "diamond",
    Penalty.RIDGE: "circle",
    Penalty.ELASTIC_NET: "rounded diamond",
}
_SPELLED_OUT = {"‖β‖₁": "|β₁| + |β₂|", "0.5 ‖β‖²": "(β₁² + β₂²) / 2"}


def panel_title(pair: Pair, view: Aspect) -> str:
    if view != "constraint":
        return f"{pair.penalty.label}: loss + λ × penalty"
    if not _is_even(pair):
        return f"{pair.penalty.label}: weighted penalty ≤ t"
    terms = [(pair.unit.l1[0], "‖β‖₁"), (pair.unit.l2[0] / 2, "‖β‖²")]
    parts = [norm if size == 1 else f"{number(size)} {norm}" for size, norm in terms if size]
    formula = " + ".join(parts)
    formula = _SPELLED_OUT.get(formula, formula)
    return f"{pair.penalty.label}: {formula} ≤ t"


def readout(pair: Pair, view: Aspect, frame: int) -> Markup:
    lam = pair.lams[frame]
    parts = {
        "lam": bold(f"λ = {number(lam)}"),
        "budget": bold(f"t = {number(pair.budgets[frame])}"),
        "penalty": bold(pair.penalty.label.lower(), pair.penalty),
        "values": _values(pair, frame),
    }
    if lam == 0:
        template = "At {lam} nothing holds the fit back, and {penalty} is least squares: {values}."
    elif view == "constraint":
        template = (
            "For {penalty}, the price {lam} and the budget {budget} give the same fit: {values}."
        )
        template += _contact(pair, frame)
    else:
        template = (
            "At {lam} the {penalty} objective is lowest at {values}, as under the budget {budget}."
        )
        template += _creases(pair, frame)
    warning = caveat(pair.converged[frame], pair.minimum_norm[frame])
    return warning + sentence(template + _flatness(pair), **parts)


def loss_readout(pair: Pair) -> Markup:
    first, second = (bold(number(round(value, 9))) for value in pair.centres[0])
    text = "The loss is least at β₁ = {} and β₂ = {}. The two features correlate at {}."
    return sentence(text, first, second, bold(number(pair.plane.gram[0, 1])))


def comparison(pairs: Sequence[Pair], frame: int) -> Markup:
    clauses = [
        sentence(
            "{} gives {}", bold(pair.penalty.label.lower(), pair.penalty), _values(pair, frame)
        )
        for pair in pairs
    ]
    warning = caveat(all(pair.converged[frame] for pair in pairs), pairs[0].minimum_norm[frame])
    lam = bold(f"λ = {number(pairs[0].lams[frame])}")
    return warning + sentence("At {}, {}.{}", lam, Markup("; ").join(clauses), _flatness(pairs[0]))


def _values(pair: Pair, frame: int) -> Markup:
    parts = [
        sentence("{} = {}", _symbol(name), number(value) if value else bold("exactly 0"))
        for name, value in zip(pair.names, pair.solutions[frame], strict=False)
    ]
    return Markup(" and ").join(parts)


def _symbol(name: str) -> Markup:
    return sentence("{}" if name in EXAMPLE_NAMES else "β<sub>{}</sub>", shorten(name))


def _is_even(pair: Pair) -> bool:
    """Whether both features bear the same penalty, and some."""
    weights = pair.unit.l1 + pair.unit.l2
    return bool(weights[0] == weights[1] > 0)


def _contact(pair: Pair, frame: int) -> str:
    shape = _SHAPES[pair.penalty] if _is_even(pair) else "allowed region"
    zeros = np.count_nonzero(pair.solutions[frame] == 0)
    if not (pair.unit.l1 + pair.unit.l2).all():
        return " A feature without a penalty costs none of the budget."
    if zeros == 2:
        return f" The {shape} has shrunk to the origin."
    if pair.plane.is_flat:
        return ""
    first = f" The growing ellipse first touches the {shape}"
    if pair.penalty is Penalty.RIDGE:
        where = "on an axis, by coincidence" if zeros else "off the axes"
        return f"{first} {where}: it has no corner to catch on."
    if zeros:
        return f"{first} at a corner, and corners lie on the axes."
    return f"{first} on a side, between two corners."


def _creases(pair: Pair, frame: int) -> str:
    creased = pair.plane.l1[frame] > 0
    if not creased.any():
        return " The surface is smooth: nothing draws its lowest point onto an axis."
    if len(pair.names) == 1 or not creased.all():
        return ""
    places = ["in neither", "in one of them", "where the two cross"]
    place = places[np.count_nonzero(pair.solutions[frame] == 0)]
    return f" The penalty folds a crease along each axis, and the lowest point lies {place}."


def _flatness(pair: Pair) -> str:
    if not pair.plane.is_flat:
        return ""
    if len(pair.names) == 1:
        return " With one feature, the loss does not depend on the second axis."
    cause = "move in step" if pair.plane.gram.diagonal().all() else "do not both vary"
    return f" These columns {cause}, so the loss has a level valley in place of ellipses."
