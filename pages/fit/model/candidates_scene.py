"""Candidates against the best of them, with paired standard errors."""

from collections.abc import Sequence
from dataclasses import replace

from markupsafe import Markup

from shrinklab.analysis.study import Study
from shrinklab.datasets.wording import number
from shrinklab.figures.axes import Axis, span
from shrinklab.figures.model.parts import round_axis
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene
from shrinklab.figures.words import bold, listing, sentence
from shrinklab.pages.fit.model.candidates import Candidate


def candidates_scene(study: Study, candidates: Sequence[Candidate]) -> Scene:
    criterion = replace(study.criterion, logged=False)
    best = min(candidates, key=lambda one: float(criterion.loss(one.error)))
    gaps = [one.against(best) for one in candidates]
    extent = span([(gap - se, gap + se) for gap, se in gaps], 0, padding=0.25)
    panel = Panel(
        round_axis(f"Difference from {best.label} ± paired SE", extent, 2),
        Axis.of_names([one.label for one in candidates]),
        title=f"{criterion.title} on unseen rows",
    )
    panel.vline(0, "muted", width=1, dash="dash")
    for row, (one, (gap, se)) in enumerate(zip(candidates, gaps, strict=True)):
        colour = one.analysis.spec.penalty
        panel.line([gap - se, gap + se], [row, row], colour, width=3)
        panel.dots([gap], [row], colour, size=11, hover=f"{number(gap)} ± {number(se, 2)}")
        panel.text([gap], [row], number(one.error, 4), shift=(0, -15))
    clear = [
        one.label for one, (gap, se) in zip(candidates, gaps, strict=True) if abs(gap) > 2 * se
    ]
    verdict = "No other is behind by more than two paired standard errors."
    if clear:
        verdict = (
            f"{listing(clear, 4)} {'are' if clear[1:] else 'is'} behind by more than two paired "
            "standard errors."
        )
    readout = sentence(
        "{} has the {} {}. {}", bold(best.label), criterion.best, criterion.noun, verdict
    )
    if len(candidates) == 1:
        readout = Markup(
            "Pin this model, change its penalty, roles or logs, and compare the two here."
        )
    units = " in the target's own units" * study.quadratic
    note = (
        f"The mean over the same {len(best.errors)} folds{units}. A rule chooses λ again inside "
        "each."
    )
    return Scene("Candidates", [panel], readout, note=note, height=0.75)
