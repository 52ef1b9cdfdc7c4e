"""The soft-threshold lesson: the rule from input to estimate, linked to the objective behind it."""

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.lessons.fitted import Fitted, Stops, stand_in_note
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.study import Study
from shrinklab.datasets.wording import counted, number, shorten
from shrinklab.figures.axes import Axis, spread
from shrinklab.figures.coefficients import coefficient_label, largest, thinning_note
from shrinklab.figures.features import feature_colours, short_names
from shrinklab.figures.frames import Frames
from shrinklab.figures.lam import caveat, lam_scrubber
from shrinklab.figures.lessons.plane import draw_solution, round_ticks
from shrinklab.figures.panel import Panel, Series
from shrinklab.figures.scene import Scene
from shrinklab.figures.words import bold, sentence
from shrinklab.pages.learn.soft_threshold.kink_panels import objective_panel, slope_panel
from shrinklab.pages.learn.soft_threshold.threshold import (
    EXAMPLE_REACH,
    Coordinate,
    Features,
    example_coordinate,
    hard_threshold,
    rule,
)
from shrinklab.solvers.arrays import Floats

MOST_FRAMES = 151
MOST_POINTS = 200
NAMED_POINTS = 8


def example_scene(
    z: float | Stops,
    lam: float | Stops,
    chosen: Penalty,
    mix: float,
    hide: frozenset[str] = frozenset(),
) -> Scene:
    """One of `z` and `lam` is a single number; the scrubber runs over the other."""
    inputs, lams = np.broadcast_arrays(np.array(z, float), np.array(lam, float))
    every = {
        penalty: example_coordinate(inputs, lams, penalty.l1_ratio(mix)) for penalty in Penalty
    }
    one, reach = every[chosen], 1.1 * EXAMPLE_REACH
    panel = _rule_panel("Least-squares value z", "Estimate β", reach, one.l1)
    panel.title = "From least squares to the estimate"

    if "hard" not in hide:
        _draw_hard_threshold(panel, inputs, lams, reach)
    ends: dict[tuple[str, str], Floats] = {}
    others = [] if "others" in hide else [other for other in Penalty if other is not chosen]
    for penalty in [*others, chosen]:
        x, y = rule(every[penalty].l1, every[penalty].l2, reach)
        panel.line(Frames(x), Frames(y), penalty, width=3.2 if penalty is chosen else 1.5)
        panel.dots(Frames(inputs), Frames(every[penalty].best), penalty, size=7)
        ends[penalty.label.lower(), penalty] = y[:, -1]
    panel.vline(Frames(inputs), "ink/0.35", width=1)
    draw_solution(panel, Frames(inputs), Frames(one.best), chosen)
    _name_curves(panel, ends, reach)

    if isinstance(z, tuple):
        panel.scrub_along(inputs)
    linked = _linked_panels(one, chosen, EXAMPLE_REACH, "Coefficient β", "slope" not in hide)
    linked[0].leads = "others" in hide and "slope" in hide
    panels = dict(zip(("rule", "objective", "slope"), [panel, *linked], strict=True))
    return Scene(
        "Soft threshold",
        [each for name, each in panels.items() if name not in hide] or [panel],
        Frames([_working(one, chosen, frame, "slope" not in hide) for frame in range(len(lams))]),
        lam_scrubber(inputs, "z") if isinstance(z, tuple) else lam_scrubber(lams),
        note="One standardised feature. "
        "The hard threshold keeps z whole if |z| > λ, and otherwise gives 0."
        + (_FAN if one.l1.any() else ""),
    )


def data_scene(study: Study, fitted: Fitted, name: str) -> Scene:
    names, colour = study.design.names, study.penalty
    feature = names.index(name)
    drawn = np.union1d(largest(fitted.coefs, MOST_POINTS), [feature])
    place, features = int(np.searchsorted(drawn, feature)), Features.of(study, fitted, drawn)
    x, y = features.on_one_rule()
    reach = 1.1 * np.nanmax(np.abs(x), initial=0) or 1.0

    labels = (
        "Correlation z with the partial residual",
        coefficient_label(study.spec.standardize),
    )
    if not features.share_a_rule:
        labels = "Correlation z, per unit of penalty factor", "Coefficient, rescaled"
    panel = _rule_panel(*labels, reach, fitted.l1)
    panel.title = "Every feature lies on the curve"
    knots, heights = rule(fitted.l1, fitted.l2, reach)
    panel.line(Frames(knots), Frames(heights), colour, width=2.5)
    short, colours = short_names(names), feature_colours(study)
    series = Series([short[j] for j in drawn], [colours[j] for j in drawn])
    panel.dots(Frames(x), Frames(y), size=8 if len(drawn) < 50 else 5, series=series)
    draw_solution(panel, Frames(x[:, place]), Frames(y[:, place]), colour)
    _name_points(panel, x, y, list(series.names), place, reach, colour)
    _name_curves(panel, {(colour.label.lower(), colour): heights[:, -1]}, reach)

    one = features.coordinate(place)
    own_reach = np.abs(one.least_squares).max() or 1.0
    readouts = [
        caveat(fitted.converged[frame], fitted.minimum_norm[frame])
        + sentence(
            "Exactly 0: {} of {}. For {}, {}",
            bold(f"{np.count_nonzero(coef == 0):,}"),
            counted(len(names), "feature"),
            bold(shorten(name, 24)),
            _working(one, colour, frame),
        )
        for frame, coef in enumerate(fitted.coefs)
    ]
    notes = [
        stand_in_note(study),
        "z is a column’s mean product with what all the other features leave unexplained.",
        "" if features.share_a_rule else _RESCALED,
        "" if features.factors.all() else "Features without a penalty are not drawn.",
        thinning_note(len(names), len(drawn)),
    ]
    return Scene(
        "Soft threshold",
        [panel, *_linked_panels(one, colour, own_reach, f"Coefficient of {shorten(name)}")],
        Frames(readouts),
        lam_scrubber(fitted.lams),
        note=" ".join(filter(None, notes)),
    )


_FAN = " The fan holds every tangent at the kink."
_RESCALED = "These columns differ in size or penalty, so the points are rescaled to one curve."


def _linked_panels(
    one: Coordinate, colour: str, reach: float, label: str, fan: bool = True
) -> list[Panel]:
    return [objective_panel(one, colour, reach, label, fan), slope_panel(one, colour, reach, label)]


def _rule_panel(x_label: str, y_label: str, reach: float, l1: Floats) -> Panel:
    """Axes with the dead zone, the line of no shrinkage, and room for names on the right."""
    ticks = round_ticks((-reach, reach), reach / 4)
    x = Axis(x_label, (-reach, 1.52 * reach), ticks=ticks, grid=False)
    y = Axis(y_label, (-1.05 * reach, 1.05 * reach), ticks=ticks, grid=False)
    panel = Panel(x, y, width=1.55)
    panel.line([-reach, reach], 0, "faint", width=1)
    panel.line(0, [-1.05 * reach, 1.05 * reach], "faint", width=1)
    panel.line([-reach, reach], [-reach, reach], "faint/0.55", width=5)
    if l1.any():
        edges = np.outer(np.minimum(l1, reach), [-1, 1, 1, -1])
        panel.line(Frames(edges), np.inf * np.array([-1, -1, 1, 1]), "accent/0", fill="accent/0.1")
        panel.text(
            0, Frames(np.where(l1 > 0, -0.95 * reach, np.nan)), "dead zone", "accent", size=13
        )
    return panel


def _draw_hard_threshold(panel: Panel, inputs: Floats, lams: Floats, reach: float) -> None:
    x = np.outer(lams, [0, -1, -1, 1, 1, 0]) + reach * np.array([-1, 0, 0, 0, 0, 1])
    y = x * [1, 1, 0, 0, 1, 1]
    panel.line(Frames(x), Frames(y), "ink", width=1, dash="dot")
    broken_x, broken_y = np.insert([x, y], [2, 4], np.nan, axis=2)
    panel.line(Frames(broken_x), Frames(broken_y), "ink", width=1.5)
    panel.dots(Frames(inputs), Frames(hard_threshold(inputs, lams)), "ink", size=7)
    middle = Frames((lams + reach) / 2)
    panel.text(middle, middle, "hard threshold", anchor="end", shift=(-8, -5), size=13)


def _name_curves(panel: Panel, ends: dict[tuple[str, str], Floats], reach: float) -> None:
    ends = {("no penalty", "muted"): np.full_like(next(iter(ends.values())), reach), **ends}
    wanted = np.array(list(ends.values())).T
    heights = np.array([spread(row, 0.13 * reach, -reach, 0.99 * reach) for row in wanted])
    for (name, colour), height in zip(ends, heights.T, strict=True):
        panel.text(reach, Frames(height), name, colour, anchor="start", shift=(6, 0), size=13)


def _name_points(
    panel: Panel, x: Floats, y: Floats, names: list[str], chosen: int, reach: float, colour: str
) -> None:
    """The chosen feature is named above the curve; below it, the largest that have room."""
    places, labels = np.full((2, len(x), NAMED_POINTS), np.nan), []
    for frame, heights in enumerate(np.nan_to_num(y)):
        named: list[int] = []
        for j in np.argsort(-np.abs(heights))[: 3 * NAMED_POINTS]:
            apart = all(abs(heights[j] - heights[other]) > 0.11 * reach for other in named)
            if heights[j] and j != chosen and apart and len(named) < NAMED_POINTS:
                named.append(j)
        places[:, frame, : len(named)] = x[frame, named], y[frame, named]
        labels.append([names[j] for j in named])
    panel.text(Frames(places[0]), Frames(places[1]), Frames(labels), anchor="start", shift=(7, 8))
    own = Frames(x[:, chosen]), Frames(y[:, chosen])
    panel.text(*own, names[chosen], colour, anchor="end", shift=(-7, -11), size=13)


def _working(one: Coordinate, penalty: Penalty, frame: int, slope: bool = True) -> Markup:
    """The update in this frame's numbers, and what the slope does at zero."""
    z, l1, l2, best = one.z[frame], one.l1[frame], one.l2[frame], one.best[frame]
    if not one.mean_square:
        return sentence("this column takes no part in the fit, so its coefficient stays 0.")
    left, right = (number(end) for end in one.jump[frame])
    jump = f"from {left} to {right}" if left != right else f"by {number(2 * l1)} about {left}"
    parts = {
        "z": bold(f"z = {number(z)}"),
        "penalty": bold(penalty.label.lower(), penalty),
        "zone": bold(f"dead zone ±{number(l1)}", "accent"),
        "jump": f"At β = 0 the slope jumps {jump}",
        "best": bold(number(best)),
    }
    if l1 and not best:
        caught = " {jump}, which catches zero: neither direction is downhill." * slope
        return sentence(
            "{z} is within the {zone}, so {penalty} gives <b>exactly 0</b>." + caught, **parts
        )
    working, steps = number(z), []
    if l1:
        working += f" {'−' if z > 0 else '+'} {number(l1)}"
        steps.append("moves it towards 0")
    if l2 or not np.isclose(one.mean_square, 1):
        size = number(one.mean_square)
        divisor = f"({size} + {number(l2)})" if l2 else size
        working = f"({working}) / {divisor}" if l1 else f"{working} / {divisor}"
        steps.append("divides")
    if not steps:
        return sentence(
            "{z} meets no penalty, so the estimate is least squares: β = {best}.", **parts
        )
    result = "{penalty} {steps}: β = {working} = {best}."
    if l1:
        template = (
            f"{{z}} is beyond the {{zone}}, so {result}" + " {jump}, which misses zero." * slope
        )
    elif not slope:
        template = f"For {{z}}, {result}"
    else:
        template = f"{{z}} meets no dead zone; {result} Only z = 0 gives β = 0."
    return sentence(template, steps=" and ".join(steps), working=working, **parts)
