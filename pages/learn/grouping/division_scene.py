"""The correlated groups in the current data, under each penalty."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.study import Study
from shrinklab.datasets.wording import counted, number, shorten
from shrinklab.figures.axes import Axis, span
from shrinklab.figures.coefficients import MOST_ROWS, CoefficientBars, coefficient_label, largest
from shrinklab.figures.frames import Frames
from shrinklab.figures.lam import caveat, lam_scrubber
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene
from shrinklab.figures.words import bold, sentence
from shrinklab.pages.learn.grouping.division import ORDER, Matched, matched_paths
from shrinklab.pages.learn.grouping.marks import shade
from shrinklab.solvers.arrays import Indices

MOST_BARS = 300


def division_scene(
    study: Study, extra_lam: float | None, mix: float, groups: tuple[tuple[int, ...], ...]
) -> Scene:
    """The readout follows the first of `groups`; as many others are drawn as fit."""
    matched = matched_paths(study, extra_lam, mix)
    own, followed = matched[ORDER.index(study.penalty)], np.array(groups[0])
    drawn = [followed[largest(own.coefs[:, followed], MOST_BARS)]]
    room = (MOST_ROWS - 4 if len(followed) <= MOST_ROWS else MOST_BARS) - len(drawn[0])
    for group in groups[1:]:
        if len(group) <= room:
            drawn.append(np.array(group))
            room -= len(group)
    members = np.concatenate(drawn)
    axis = Axis(
        coefficient_label(study.spec.standardize),
        span(0, *(each.coefs[:, members] for each in matched)),
    )
    measure = "R²" if study.quadratic else "deviance explained"
    note = f"Drawn in bands: {len(drawn)} of {counted(len(groups), 'group')}"
    if len(drawn[0]) < len(followed):
        note += f", cut to its {MOST_BARS} largest coefficients"
    if len(members) <= MOST_ROWS:
        note += "; a ring is an exact 0"
    return Scene(
        "Correlated groups",
        [_bars(study.design.names, each, drawn, axis, measure) for each in matched],
        Frames([_readout(study, matched, followed, i) for i in range(len(own.lams))]),
        lam_scrubber(own.lams),
        note=f"{note}. λ is that of the {study.penalty.label.lower()} fit; the other two are "
        f"taken where they come nearest to its training {measure}.",
    )


def _bars(
    names: Sequence[str], matched: Matched, groups: list[Indices], axis: Axis, measure: str
) -> Panel:
    members, penalty = np.concatenate(groups), matched.penalty
    shown, coefs = [names[j] for j in members], matched.coefs[:, members]
    panel = CoefficientBars(shown, coefs, penalty, label=axis.label, title=penalty.label)
    if panel.in_rows:
        # A row's worth of room at the top, for the caption.
        headroom = 0.6 + 0.08 * len(members)
        panel.x, panel.y = axis, replace(panel.y, range=(len(members) - 0.4, -headroom))
        zeros = Frames(np.where(coefs == 0, 0.0, np.nan))
        panel.dots(zeros, panel.places, penalty, size=7, hollow=True)
    else:
        panel.x, panel.y = replace(panel.x, label="Features, group by group", ticks=[]), axis
    edges = panel.places[0] - 0.5 + np.cumsum([0, *map(len, groups)])
    shade(panel, list(zip(edges[:-1:2], edges[1::2], strict=True)), panel.in_rows)
    captions = [
        f"λ = {number(lam)}, {measure} = {explained:.3f}"
        for lam, explained in zip(matched.lams, matched.explained, strict=True)
    ]
    top = -np.inf if panel.in_rows else np.inf
    panel.text(np.inf, top, Frames(captions), "muted", anchor="end", shift=(-2, 7))
    return panel


def _readout(study: Study, matched: list[Matched], group: Indices, frame: int) -> Markup:
    names = [shorten(study.design.names[j]) for j in group]
    clauses = []
    for each in matched:
        sizes = np.abs(each.coefs[frame, group])
        clause = bold(each.penalty.label.lower(), each.penalty)
        if np.count_nonzero(sizes) == 1:
            clause += sentence(" keeps only {}", names[np.argmax(sizes)])
        elif sizes.any():
            clause += sentence(
                " keeps {}, with {:.0%} of the weight on {}",
                bold(f"{np.count_nonzero(sizes):,} of them"),
                sizes.max() / sizes.sum(),
                names[np.argmax(sizes)],
            )
        else:
            clause += " keeps none"
        clauses.append(clause)
    certified = all(each.converged[frame] for each in matched)
    return caveat(certified, any(each.minimum_norm[frame] for each in matched)) + sentence(
        "Of the {} in the group of {}, {}.",
        counted(len(names), "feature"),
        bold(names[0]),
        Markup("; ").join(clauses),
    )
