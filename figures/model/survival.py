"""A Cox model on unseen rows: Kaplan–Meier curves by risk, and survival at a chosen time."""

import math

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.metrics import Score
from shrinklab.analysis.spec import LamChoice
from shrinklab.analysis.study import Study
from shrinklab.analysis.validation.performance import Z95, RiskGroup, risk_groups
from shrinklab.datasets import Floats
from shrinklab.datasets.wording import number, shorten
from shrinklab.figures.axes import Axis, span
from shrinklab.figures.frames import Frames
from shrinklab.figures.lam import add_cursor
from shrinklab.figures.model.parts import (
    PERCENTS,
    honest,
    percent,
    round_axis,
)
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene, Scrubber
from shrinklab.figures.words import bold, sentence

NAMES = {1: ["All"], 2: ["Lower risk", "Higher risk"], 3: ["Low risk", "Middle", "High risk"]}
UNIT = (-0.03, 1.03)


def survival_scene(study: Study, choice: LamChoice, score: Score, horizon: float) -> Scene:
    # Round times give no single row away.
    last = min(score.actual[:, 0].max(), study.design.y[:, 0].max())
    step = 10.0 ** math.floor(math.log10(last / 40 or 1.0))
    step *= next(m for m in (5, 2, 1) if step * m <= last / 40 or m == 1)
    times = np.unique(
        [*(float(f"{t:.6g}") for t in step * np.arange(int(last / step) + 1)), horizon]
    )
    groups, time = risk_groups(score, times), shorten(study.outcome.time or "", 24)
    styles = [
        *zip(NAMES[len(groups)], ["muted", "ink", study.penalty][-len(groups) :], strict=True)
    ]
    lead = honest(study, choice, score)
    return Scene(
        "Scores on unseen rows",
        [_curves(groups, styles, times, time), _at_one_time(groups, styles)],
        Frames(
            [
                lead + _readout(groups, styles, f"{time} = {number(t, 6)}", i)
                for i, t in enumerate(times)
            ]
        ),
        Scrubber("Time", times, [f"{shorten(time, 10)} = {number(t, 6)}" for t in times]),
        note="Rows are grouped by predicted risk. Bars are 95% limits. Predictions use this time.",
    )


def _curves(
    groups: list[RiskGroup], styles: list[tuple[str, str]], times: Floats, label: str
) -> Panel:
    panel = Panel(
        round_axis(label, span(times, padding=0.02), 4),
        Axis("Without the event", UNIT, ticks=PERCENTS),
        title="Kaplan–Meier curves; the model's are dotted",
        width=1.6,
    )
    for group, (name, colour) in zip(groups, styles, strict=True):
        corners = np.repeat(times, 2)[1:], np.repeat(group.observed, 2)[:-1]
        panel.line(*corners, colour, width=2.5, name=f"{name} ({group.rows:,})")
        panel.line(times, group.predicted, colour, width=1.3, dash="dot")
    add_cursor(panel, times)
    return panel


def _at_one_time(groups: list[RiskGroup], styles: list[tuple[str, str]]) -> Panel:
    panel = Panel(
        Axis("Predicted survival", UNIT, ticks=PERCENTS),
        Axis("Observed survival", UNIT, ticks=PERCENTS),
        title="At this time",
    )
    panel.line([0, 1], [0, 1], "muted", width=1, dash="dash")
    for group, (_, colour) in zip(groups, styles, strict=True):
        limits = np.clip(group.observed[:, None] + Z95 * np.outer(group.se, [-1, 1]), 0, 1)
        panel.line(
            Frames(np.c_[group.predicted, group.predicted]), Frames(limits), colour, width=1.5
        )
        panel.dots(Frames(group.predicted), Frames(group.observed), colour, size=11)
    return panel


def _readout(groups: list[RiskGroup], styles: list[tuple[str, str]], when: str, i: int) -> Markup:
    parts = [
        sentence(
            "{} {} (predicted {}; {} at risk)",
            name.lower(),
            bold("unknown" if np.isnan(group.observed[i]) else percent(group.observed[i]), colour),
            percent(group.predicted[i]),
            f"{group.followed[i]:,}",
        )
        for group, (name, colour) in zip(groups, styles, strict=True)
    ]
    return sentence("<br>Survival at {}: {}.", when, Markup(", ").join(parts))
