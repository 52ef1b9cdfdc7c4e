"""Why is this coefficient zero? One feature's correlation against the threshold."""

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.study import Study
from shrinklab.datasets.wording import number
from shrinklab.figures.axes import Axis, span
from shrinklab.figures.coefficients import coefficient_unit
from shrinklab.figures.features import feature_colours, picked_colour, short_names
from shrinklab.figures.frames import Frames, joined
from shrinklab.figures.lam import add_cursor, caveat, lam_scrubber, mark_uncertified
from shrinklab.figures.lam_axis import LamAxis
from shrinklab.figures.panel import Panel
from shrinklab.figures.ranking import Ranking, row_axis
from shrinklab.figures.scene import Scene
from shrinklab.figures.words import bold, listing, sentence
from shrinklab.pages.fit.path.entries import Entries, path_with_knots
from shrinklab.pages.fit.path.zeros import Account, account_for
from shrinklab.solvers import Path
from shrinklab.solvers.arrays import Floats
from shrinklab.solvers.lars import Event

NAMED_TAKERS = 5


def zero_scene(
    study: Study, entries: Entries, feature: int, extra_lam: float | None = None
) -> Scene:
    events = entries.of(feature)
    path, points = path_with_knots(study, events, extra_lam)
    account = account_for(study, path, feature)
    along = LamAxis(study.path.lams, path.lams[::-1])
    names, colour = (
        short_names(study.design.names, 26),
        picked_colour(feature_colours(study)[feature]),
    )
    race = _race(study, along, account, names[feature], colour, events, account.threshold[points])
    mark_uncertified(race, along.places, np.abs(account.left[::-1]), path.converged[::-1])
    readouts = [
        _readout(study, path, i, names, feature, account, events) for i in range(len(path.lams))
    ]
    return Scene(
        "Why is this coefficient zero?",
        [race, _waterfall(study, account, names, colour)],
        Frames(readouts[::-1]),
        lam_scrubber(along.lams),
        note=along.note,
    )


def _race(
    study: Study,
    along: LamAxis,
    account: Account,
    name: str,
    colour: str,
    events: list[Event],
    at: Floats,
) -> Panel:
    x, left, threshold = along.places, np.abs(account.left[::-1]), account.threshold[::-1]
    on_grid = np.isin(along.lams, along.grid)
    # The correlation passes through zero when it changes sign; a log axis cannot follow it there.
    lowest = threshold[on_grid].min() / 4 or left.max() / 1e3 or 1.0
    bottom, top = span(lowest, threshold[on_grid], left.max(), log=True, padding=0.04)
    bottom = max(bottom, lowest / 1.5)
    left, threshold = np.clip(left, bottom, top), np.clip(threshold, bottom, top)
    panel = Panel(
        along.axis(),
        Axis("|Correlation with the residual|", (bottom, top), log=True),
        title=f"{name} against the threshold",
        width=1.4,
    )
    along.mark_break(panel)
    under = np.r_[x, x[-1], x[0]], np.r_[threshold, bottom, bottom]
    panel.line(*under, "paper/0", width=0, fill=f"{study.penalty}/0.1")
    panel.line(x, left, colour, width=3, name=name)
    panel.line(x, threshold, study.penalty, name="Threshold: under it, the coefficient is 0")
    add_cursor(panel, x)
    panel.dots(Frames(x), Frames(left), colour, size=10)
    if events:
        lams = [event.lam for event in events]
        panel.dots(lams, at, "ink", size=8, hollow=True, front=True)
        labels = [f"{'enters' if e.enters else 'leaves'} at {number(e.lam, 4)}" for e in events[:3]]
        panel.text(lams[:3], at[:3], labels, anchor="start", shift=(9, 9))
    return panel


def _waterfall(study: Study, account: Account, names: list[str], colour: str) -> Panel:
    """From the correlation with the target, step by step, to that with the residual."""
    left, threshold = account.left[::-1], account.threshold[::-1]
    steps, labels = _shares(account.taken[::-1], [names[j] for j in account.others])
    if not study.quadratic:
        rest = account.rest[::-1]
        steps = np.c_[steps, rest]
        for row, step in zip(labels, rest, strict=True):
            row += [""] * (steps.shape[1] - 1 - len(row))
            row.append(_share("The loss's bend", step) if abs(step) > 1e-4 * account.signal else "")
    ends = account.signal - np.cumsum(steps, axis=1)
    rows, last = 1.0 + np.arange(steps.shape[1]), steps.shape[1] + 1
    low, high = span(ends, account.signal, 0, left, -0.1 * account.signal)
    panel = Panel(
        Axis("Correlation, xᵀr / n", (low, high)),
        row_axis(last + 1, above=0.8),
        title="Which features account for its signal",
    )
    limits = np.clip(threshold[:, None] * [-1, 1, 1, -1], low, high)
    band = last + np.array([-0.22, -0.22, 0.5, 0.5])
    panel.line(Frames(limits), band, "paper/0", width=0, fill=f"{study.penalty}/0.25")
    panel.bars([0], [account.signal], f"{colour}/0.5", horizontal=True, thickness=0.36)
    corners = np.stack([ends + steps, ends, ends, ends + steps], axis=-1)
    heights = rows[:, None] + [-0.18, -0.18, 0.18, 0.18]
    if steps.size:
        for side, fill in ((steps > 0, "muted/0.7"), (steps < 0, f"{colour}/0.25")):
            boxes = Frames(joined(np.where(side[..., None], corners, np.nan)))
            panel.line(boxes, joined(heights), "paper/0", width=0, fill=fill)
        panel.text(low, rows - 0.18, Frames(labels), anchor="start", shift=(4, -8))
    panel.bars([last], Frames(left), colour, horizontal=True, thickness=0.36)
    start = f"With the target: {number(account.signal)}"
    panel.text(low, -0.18, start, anchor="start", shift=(4, -8))
    verdicts = [
        f"Left: {number(value)}, against a threshold of ±{number(limit)}"
        for value, limit in zip(left, threshold, strict=True)
    ]
    panel.text(low, last - 0.22, Frames(verdicts), anchor="start", shift=(4, -8))
    return panel


def _shares(taken: Floats, names: list[str]) -> tuple[Floats, list[list[str]]]:
    """In each frame, the largest shares and then the sum of the rest, with their labels."""
    ranking = Ranking.of(np.abs(taken), NAMED_TAKERS)
    steps, takers = np.nan_to_num(ranking.pick(taken)), ranking.labels(names)
    if len(names) > NAMED_TAKERS:
        steps = np.c_[steps, taken.sum(axis=1) - steps.sum(axis=1)]
        for frame in np.flatnonzero(np.count_nonzero(taken, axis=1) > NAMED_TAKERS):
            takers[frame].append("The rest")
    return steps, [
        [_share(name, step) for name, step in zip(named, row, strict=False)]
        for named, row in zip(takers, steps, strict=True)
    ]


def _share(name: str, step: float) -> str:
    return f"{name} {'takes' if step > 0 else 'adds'} {number(abs(step))}"


def _readout(
    study: Study,
    path: Path,
    index: int,
    names: list[str],
    feature: int,
    account: Account,
    events: list[Event],
) -> Markup:
    lam, coef = path.lams[index], path.std_coefs[index, feature]
    left, threshold = abs(account.left[index]), account.threshold[index]
    text = caveat(path.converged[index], path.minimum_norm[index]) + sentence(
        "At λ = {}, {} is {}: ",
        bold(number(lam)),
        bold(names[feature]),
        bold(f"{number(coef)} {coefficient_unit(study.spec.standardize)}" if coef else "zero"),
    )
    if not threshold:
        return (
            text
            + ("it is unpenalised, " if lam else "there is no penalty, ")
            + "so it faces no threshold."
        )
    side = "over" if coef else "just at" if left > threshold * (1 - 1e-4) else "under"
    text += sentence(
        "its correlation with the residual, {}, is {} the threshold, {}.",
        number(left),
        side,
        number(threshold),
    )
    if coef:
        return text
    taken = account.taken[index]
    takers = [k for k in np.argsort(-taken)[:2] if taken[k] > 0.1 * account.signal]
    if account.signal > threshold and takers:
        text += sentence(
            " Alone it would pass; {} {} of its signal.",
            listing([names[account.others[k]] for k in takers]),
            "take the largest shares" if len(takers) > 1 else "takes the largest share",
        )
    entry = next((e for e in events if e.enters and e.lam <= lam * (1 + 1e-5)), None)
    if entry is None:
        return text + " It stays out down to the end of the grid." * int(lam > study.path.lams[-1])
    return text + sentence(" It enters at λ = {}.", number(entry.lam, 4))
