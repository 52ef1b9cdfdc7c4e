"""A model of counts on unseen rows: observed against expected, and their scatter."""

from shrinklab.analysis.diagnosis.events import OVERDISPERSED
from shrinklab.analysis.metrics import Score
from shrinklab.analysis.spec import LamChoice
from shrinklab.analysis.study import Study
from shrinklab.analysis.validation.performance import calibration
from shrinklab.datasets.wording import number, shorten
from shrinklab.figures.axes import Axis, span
from shrinklab.figures.model.parts import honest, round_axis, row_dots, thinning
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene
from shrinklab.figures.words import bold, sentence


def count_scene(study: Study, choice: LamChoice, score: Score, row_level: bool = True) -> Scene:
    groups, target = calibration(score), shorten(study.design.target, 24)
    drawn = [score.actual, score.predicted] if row_level else [groups.expected, groups.observed]
    extent = span(*drawn, 0)
    means = Panel(
        round_axis(f"Expected {target}", span(drawn[int(row_level)], 0)),
        round_axis(f"Observed {target}", extent),
        title="Observed against expected",
    )
    means.line(extent, extent, "muted", width=1, dash="dash")
    if row_level:
        row_dots(means, study, score, score.predicted, score.actual, False, "Rows")
    means.dots(groups.expected, groups.observed, symbol="diamond", size=10, name="Group means")

    extent = span(groups.expected, groups.squared_miss, log=True, padding=0.1)
    scatter = Panel(
        Axis(
            f"Expected {target} (log scale)", span(groups.expected, log=True, padding=0.1), log=True
        ),
        Axis("Mean squared miss (log scale)", extent, log=True),
        title="Scatter against Poisson's",
    )
    scatter.line(extent, extent, "muted", width=1.5, dash="dash", name="Poisson: variance = mean")
    scatter.dots(groups.expected, groups.squared_miss, symbol="diamond", size=10, name="Groups")

    verdict = (
        "so they are overdispersed"
        if score.dispersion > OVERDISPERSED
        else "so they show no marked overdispersion"
    )
    readout = honest(study, choice, score) + sentence(
        "<br>The counts scatter with {} times the variance of Poisson counts, {}.",
        bold(number(score.dispersion)),
        verdict,
    )
    note = f"A group holds rows with like predictions. {thinning(score) * row_level}".strip()
    return Scene("Scores on unseen rows", [means, scatter], readout, note=note)
