"""A yes/no model on unseen rows: ROC curve, calibration, and the calls at a threshold."""

import numpy as np

from shrinklab.analysis.metrics import Score
from shrinklab.analysis.spec import LamChoice
from shrinklab.analysis.study import Study
from shrinklab.analysis.validation.performance import Confusion, calibration, confusion
from shrinklab.datasets import Floats
from shrinklab.datasets.wording import counted, number, quoted, shorten
from shrinklab.figures.axes import Axis
from shrinklab.figures.frames import Frames, joined
from shrinklab.figures.model.parts import PERCENTS, honest, percent
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene, Scrubber
from shrinklab.figures.words import bold, sentence

UNIT = (-0.03, 1.03)


def default_threshold(score: Score) -> float:
    """The share of events, which weighs a missed event and a false alarm by their rarity."""
    return float(f"{np.average(score.actual, weights=score.weights):.2g}")


def yes_no_scene(study: Study, choice: LamChoice, score: Score, threshold: float) -> Scene:
    # Round values give no single row away, and the quantiles serve a rare event.
    spread = (float(f"{p:.2g}") for p in np.quantile(score.predicted, np.linspace(0.01, 0.99, 40)))
    thresholds = np.unique(
        [*np.arange(101) / 100, *(p for p in spread if 1e-4 < p < 0.1), threshold]
    )
    calls, lead = confusion(score, thresholds), honest(study, choice, score)
    readouts = [
        lead
        + sentence(
            "<br>Calling {} from a probability of {} finds {} of the events (sensitivity) and "
            "clears {} of the others (specificity).",
            quoted(study.outcome.event or ""),
            bold(number(value)),
            bold(percent(calls.sensitivity[i])),
            bold(percent(calls.specificity[i])),
        )
        for i, value in enumerate(thresholds)
    ]
    return Scene(
        "Scores on unseen rows",
        [_roc(study, calls), _calibration(study, score, thresholds), _table(study, calls, score)],
        Frames(readouts),
        Scrubber("Threshold", thresholds, [f"From {number(value)}" for value in thresholds]),
        note="Calibration: rows in groups of like predictions, with 95% limits. On the diagonal, "
        "the probabilities can be taken at their word.",
    )


def _roc(study: Study, calls: Confusion) -> Panel:
    panel = Panel(
        Axis("1 − specificity", UNIT, ticks=PERCENTS),
        Axis("Sensitivity", UNIT, ticks=PERCENTS),
        title="ROC curve",
    )
    x, y = 1 - calls.specificity, calls.sensitivity
    panel.line([0, 1], [0, 1], "muted", width=1, dash="dash")
    panel.line(np.r_[x, 0], np.r_[y, 0], study.penalty, width=2.5)
    panel.dots(Frames(x), Frames(y), "accent", size=12)
    return panel


def _calibration(study: Study, score: Score, thresholds: Floats) -> Panel:
    groups = calibration(score)
    low, high = groups.wilson_interval()
    top = 1.0 if max(high.max(), groups.expected.max()) > 0.4 else 0.4
    ticks = [(top * k / 4, percent(top * k / 4)) for k in range(5)]
    extent = (-0.03 * top, 1.03 * top)
    panel = Panel(
        Axis("Predicted probability", extent, ticks=ticks),
        Axis("Observed share of events", extent, ticks=ticks),
        title="Calibration",
    )
    panel.line([0, 1], [0, 1], "muted", width=1, dash="dash")
    x = groups.expected
    panel.line(joined(np.c_[x, x]), joined(np.c_[low, high]), f"{study.penalty}/0.45", width=1.5)
    panel.line(x, groups.observed, f"{study.penalty}/0.6", width=1.5)
    hover = [f"About {counted(round(rows), 'row')}" for rows in groups.rows]
    panel.dots(x, groups.observed, study.penalty, hover=hover)
    panel.vline(Frames(thresholds), "accent")
    panel.scrub_along(thresholds)
    return panel


def _table(study: Study, calls: Confusion, score: Score) -> Panel:
    other, event = (shorten(level, 13) for level in study.design.target_levels or ("0", "1"))
    panel = Panel(
        Axis("Called", (-0.5, 1.5), ticks=[(0, event), (1, other)], grid=False),
        Axis("Actual", (1.5, -0.5), ticks=[(0, event), (1, other)], grid=False),
        title="Rows" + ", weighted" * (score.weights is not None) + ", at this threshold",
        width=0.95,
    )
    cells = {
        (0, 0): (calls.true_positive, "found"),
        (1, 0): (calls.false_negative, "missed"),
        (0, 1): (calls.false_positive, "false alarms"),
        (1, 1): (calls.true_negative, "cleared"),
    }
    for (x, y), (counts, name) in cells.items():
        fill = f"{study.penalty}/0.18" if x == y else "muted/0.12"
        box = x + 0.48 * np.array([-1, 1, 1, -1]), y + 0.48 * np.array([-1, -1, 1, 1])
        panel.line(*box, "paper/0", width=0, fill=fill)
        panel.text(x, y, Frames([f"{count:,.0f}" for count in counts]), size=24, shift=(0, -8))
        panel.text(x, y, name, "muted", shift=(0, 18))
    return panel
