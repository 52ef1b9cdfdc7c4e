"""One case's prediction, as a sum of contributions or on a nomogram."""

import math

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.cases import Case, Cell, contributions, effects, levels_of, spelled
from shrinklab.analysis.predictions import on_own_scale
from shrinklab.analysis.predictor import Predictor
from shrinklab.analysis.terms import capitalised
from shrinklab.datasets.outcome import OutcomeKind
from shrinklab.datasets.wording import counted, number, shorten
from shrinklab.figures.axes import Axis, span
from shrinklab.figures.frames import joined
from shrinklab.figures.model.parts import (
    percent,
    round_axis,
)
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene
from shrinklab.figures.view import Picture
from shrinklab.figures.words import bold, sentence

MOST_STEPS = 11
MOST_SCALES = 8
LETTER = 1.5  # the width of a label's letter, in points
SHARES = (0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99)


def has_nomogram(predictor: Predictor) -> bool:
    return predictor.outcome.kind in (OutcomeKind.YES_NO, OutcomeKind.SURVIVAL)


def case_picture(predictor: Predictor, case: Case, nomogram: bool, colour: str) -> Picture:
    draw = nomogram_scene if nomogram and has_nomogram(predictor) else sum_scene
    return Picture(draw(predictor, case, colour))


def _prediction(predictor: Predictor, linear: float) -> tuple[str, float]:
    heading, values = on_own_scale(predictor, np.array([linear]), per_unit=True).popitem()
    return heading, float(values[0])


def _scale(predictor: Predictor) -> str:
    target = shorten(predictor.outcome.target, 24)
    return predictor.words.scale or predictor.target_transform.name(target)


def _readout(predictor: Predictor, linear: float, colour: str) -> Markup:
    heading, value = _prediction(predictor, linear)
    median = ", a median" * predictor.target_transform.log
    usual = number(_prediction(predictor, predictor.at_means)[1], 4)
    return sentence(
        "{}: {}{}. With every feature at its mean it would be {}.",
        capitalised(heading),
        bold(number(value, 4), colour),
        median,
        usual,
    )


def sum_scene(predictor: Predictor, case: Case, colour: str) -> Scene:
    parts = contributions(predictor, case)
    steps = [
        (f"{shorten(name, 16)} = {shorten(spelled(case[name]), 12)}", part)
        for name, part in parts.items()
    ]
    if len(steps) > MOST_STEPS:
        rest = steps[MOST_STEPS - 1 :]
        steps[MOST_STEPS - 1 :] = [(f"{len(rest):,} other columns", sum(part for _, part in rest))]
    ends = predictor.at_means + np.cumsum([0.0, *(part for _, part in steps)])
    names = ["At the means", *(name for name, _ in steps), "This case"]
    panel = Panel(
        round_axis(capitalised(_scale(predictor)), span(ends, padding=0.22)),
        Axis("", (len(names) - 0.4, -0.6), ticks=[*enumerate(names)], grid=False),
    )
    for row, (_, part) in enumerate(steps, start=1):
        x, fill = ends[[row - 1, row, row, row - 1]], colour if part > 0 else "muted"
        panel.line(x, row + 0.32 * np.array([-1, -1, 1, 1]), fill, width=1, fill=f"{fill}/0.75")
        panel.text(x.max(), row, "+" * (part > 0) + number(part), anchor="start", shift=(6, 0))
    rows = np.arange(len(ends))
    panel.line(
        joined(np.c_[ends, ends]), joined(np.c_[rows, rows + 1]), "muted", width=1, dash="dot"
    )
    panel.dots(ends[[0, -1]], [0, len(ends)], size=10, symbol="diamond")
    labels = [number(end, 4) for end in ends[[0, -1]]]
    panel.text(ends[[0, -1]], [0, len(ends)], labels, anchor="start", shift=(10, 0))
    note = "Each step is what a column adds, against its mean."
    return Scene("One case as a sum", [panel], _readout(predictor, ends[-1], colour), note=note)


def _marks(predictor: Predictor, name: str, cell: Cell) -> dict[Cell, float]:
    """The values to mark on a column's scale, with their effects. The case's own is among them."""
    usual, cells = predictor.usual[name], list[Cell](levels_of(predictor, name))
    if not cells:
        ticks = (
            round_axis("", (usual.low, usual.high), 4).ticks or [] if usual.high > usual.low else []
        )
        whole = usual.low.is_integer() and usual.high.is_integer() and usual.high - usual.low < 5
        inner = [float(f"{tick:.10g}") for tick, _ in ticks if not whole or tick.is_integer()]
        cells = [usual.low, usual.high, *inner]
    cells = [*dict.fromkeys([*cells, cell])]
    values = effects(predictor, name, cells).tolist()
    return {cell: value for cell, value in zip(cells, values, strict=True) if not math.isnan(value)}


def nomogram_scene(predictor: Predictor, case: Case, colour: str) -> Scene:
    parts = contributions(predictor, case)
    marks = {name: _marks(predictor, name, case[name]) for name in parts}
    lows = {name: min(values.values()) for name, values in marks.items()}
    spans = {name: max(values.values()) - lows[name] for name, values in marks.items()}
    shown = sorted(parts, key=lambda name: -spans[name])[:MOST_SCALES]
    point = max(spans.values(), default=0) / 100 or 1.0
    heading, linear = _prediction(predictor, 0)[0], predictor.at_means + sum(parts.values())
    names = [
        "Points",
        *shown,
        "Total points",
        "Survival" if predictor.horizon is not None else "Probability",
    ]
    panel = Panel(Axis("", (-9, 107), ticks=[], grid=False), Axis.of_names(names))

    _ruler(panel, 0, {points: str(points) for points in range(0, 101, 10)})
    points = {name: (parts[name] - lows[name]) / point for name in shown}
    for row, name in enumerate(shown, start=1):
        drawn = {
            cell: value
            for cell, value in marks[name].items()
            if cell is not None or levels_of(predictor, name)
        }
        _ruler(
            panel,
            row,
            {
                (value - lows[name]) / point: shorten(spelled(cell), 12)
                for cell, value in drawn.items()
            },
            below=bool(levels_of(predictor, name)),
        )
    total, most = sum(points.values()), max(sum(spans[name] for name in shown) / point, 100)
    ticks = round_axis("", (0, most), 5).ticks or []
    _ruler(panel, len(shown) + 1, {100 * tick / most: text for tick, text in ticks}, whole=True)
    _ruler(
        panel,
        len(shown) + 2,
        _share_ticks(predictor, linear - total * point, most * point),
        whole=True,
    )
    panel.dots([*points.values(), *[100 * total / most] * 2], range(1, len(names)), colour, size=11)

    note = f"Add up each column's points, and read the {heading} under the total."
    if len(parts) > len(shown):
        note += f" {counted(len(parts) - len(shown), 'weaker column')} stay at this case's values."
    readout = sentence("This case has {} points. ", bold(f"{total:.0f}")) + _readout(
        predictor, linear, colour
    )
    return Scene("Nomogram", [panel], readout, note=note)


def _share_ticks(predictor: Predictor, start: float, length: float) -> dict[float, str]:
    places = np.linspace(0, 100, 2001)
    shares = on_own_scale(predictor, start + length * places / 100).popitem()[1]
    order = np.argsort(shares)
    inside = [share for share in SHARES if shares.min() <= share <= shares.max()]
    ticks = {
        float(np.interp(share, shares[order], places[order])): percent(share) for share in inside
    }
    return (
        ticks
        if len(ticks) > 2
        else {x: f"{number(100 * shares[20 * x], 2)}%" for x in range(0, 101, 25)}
    )


def _ruler(
    panel: Panel, row: int, ticks: dict[float, str], whole: bool = False, below: bool = False
) -> None:
    """Earlier ticks have the first claim to a label above the line. Others may go `below`."""
    panel.line([0, 100] if whole else [min(ticks), max(ticks)], [row, row], "muted", width=1.5)
    waiting = dict(ticks)
    for side in (-1, 1)[: 1 + below]:
        labelled: dict[float, str] = {}
        for place, text in waiting.items():
            if all(
                abs(place - x) >= LETTER * (len(text) + len(other) + 3) / 2
                for x, other in labelled.items()
            ):
                labelled[place] = text
        waiting = {place: text for place, text in waiting.items() if place not in labelled}
        if labelled:
            places = np.array([*labelled])
            heights = joined([[row + 0.08 * side, row]] * len(places))
            panel.line(joined(np.c_[places, places]), heights, "muted", width=1.2)
            panel.text(places, row, [*labelled.values()], shift=(0, 11 * side), size=11)
