"""The twins' coefficients over many fresh samples."""

import numpy as np
from markupsafe import Markup

from shrinklab.datasets.wording import number
from shrinklab.figures.axes import Axis, span
from shrinklab.figures.frames import Frames
from shrinklab.figures.lam import add_cursor, caveat
from shrinklab.figures.lessons.marks import fewer_samples
from shrinklab.figures.lessons.plane import plane_panel, window
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene
from shrinklab.figures.words import bold, sentence
from shrinklab.pages.learn.grouping import marks
from shrinklab.pages.learn.grouping.marks import method, named_method, place
from shrinklab.pages.learn.grouping.twins import L2S, SAMPLES, Twins, over_fresh_samples
from shrinklab.solvers.arrays import Floats


def cloud_scene(
    twins: Twins, l1: float, hide: frozenset[str] = frozenset(), samples: int = SAMPLES
) -> Scene:
    coefs, converged = over_fresh_samples(twins, l1, samples)
    aligned = coefs * twins.signs
    splits, totals = (aligned[..., 0] - aligned[..., 1]).std(axis=1), aligned.sum(axis=2)
    dropped = np.count_nonzero((coefs == 0).any(axis=2), axis=1)

    def under(i: int) -> Markup:
        return sentence(
            "Under {}, the twins’ gap varies by {}, their total averages {}, and {} one.",
            named_method(l1, L2S[i]),
            bold(number(splits[i], 2)),
            number(totals[i].mean()),
            {0: "no fit drops", 1: "1 fit drops"}.get(dropped[i], f"{dropped[i]} fits drop"),
        )

    readouts = [
        caveat(converged[0] and converged[i])
        + fewer_samples(samples, SAMPLES)
        + Markup(" ").join(map(under, sorted({0, i})))
        + marks.IDENTICAL * twins.identical
        for i in range(len(L2S))
    ]
    panels = [_cloud(twins, l1, coefs)]
    if "spreads" not in hide:
        panels.append(_spreads(twins.rows, l1, splits, totals.std(axis=1)))
    return Scene(
        "Fresh samples",
        panels,
        Frames(readouts),
        marks.l2_scrubber(twins.rows),
        note=f"Each dot is the fit to one of {SAMPLES} fresh samples of {twins.rows} rows, at "
        f"λ₁ = {number(l1 / twins.rows)}. "
        "The gap is between x1 and x2; variation is a standard deviation.",
    )


def _cloud(twins: Twins, l1: float, coefs: Floats) -> Panel:
    pairs = coefs[..., :2]
    ranges = window(pairs, np.zeros(2), aspect=1.25, padding=0.07)
    labels = "Coefficient of x1", "Coefficient of x2"
    panel = plane_panel(labels, ranges, title="One dot for each sample", width=1.15)
    reach = 0.93 * min(ranges[0][1], max(np.multiply(ranges[1], twins.signs[1])))
    even = np.outer([0, reach], twins.signs[:2])
    panel.line(even[:, 0], even[:, 1], "muted", width=1, dash="dot")
    panel.text(even[1, 0], even[1, 1], "even split", "muted", anchor="start", shift=(5, 0))

    (plain, plain_colour), (mixed, colour) = method(l1, 0), method(l1, 1)
    panel.dots(pairs[0, :, 0], pairs[0, :, 1], f"{plain_colour}/0.55", size=7)
    # In several layers, so that overlapping dots look darker.
    for layer in np.array_split(pairs, 3, axis=1):
        x, y = (marks.by_method(l1, layer[..., axis])[1][0] for axis in (0, 1))
        panel.dots(x, y, f"{colour}/0.6", size=7)
    outer = pairs[0, np.argsort(pairs[0, :, 0])[-pairs.shape[1] // 6]]
    panel.text(outer[0], outer[1], plain, plain_colour, anchor="start", shift=(12, -10), size=14)
    x, y = (marks.by_method(l1, pairs[..., axis].mean(axis=1))[1][0] for axis in (0, 1))
    panel.text(x, y, mixed, colour, anchor="end", shift=(-22, 2), size=14)
    return panel


def _spreads(rows: int, l1: float, splits: Floats, totals: Floats) -> Panel:
    x, colour = place(L2S), method(l1, 1)[1]
    high = span(splits, totals, 0, padding=0.12)[1]
    panel = Panel(
        marks.penalty_axis("λ₂", rows, L2S[-1]),
        Axis("Standard deviation", (-0.02 * high, high)),
        title="What varies from sample to sample",
    )
    panel.line(x, totals, "ink", width=1.5, dash="dash")
    panel.line(x, splits, colour, width=2.5)
    panel.dots(x[0], splits[0], method(l1, 0)[1])
    add_cursor(panel, x)
    panel.text(x[0], splits[0], "the twins’ gap", anchor="start", shift=(4, -14), size=13)
    panel.text(x[-8], totals[-8], "their total", shift=(0, -16), size=13)
    panel.dots(Frames(x), Frames(totals), "ink")
    for values, own_colour in marks.by_method(l1, splits):
        panel.dots(Frames(x), values, own_colour, size=11)
    return panel
