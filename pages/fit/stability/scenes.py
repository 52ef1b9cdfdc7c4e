"""How often half-samples select each feature or group: lasso beside elastic net."""

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.study import Study
from shrinklab.datasets.wording import counted, number
from shrinklab.figures.axes import Axis
from shrinklab.figures.coefficients import MOST_DRAWN
from shrinklab.figures.curves import draw_backdrop
from shrinklab.figures.features import short_names
from shrinklab.figures.frames import Frames
from shrinklab.figures.lam import add_cursor, caveat, mark_uncertified
from shrinklab.figures.lam_axis import LamAxis
from shrinklab.figures.panel import Panel, Series
from shrinklab.figures.ranking import Ranking, row_axis
from shrinklab.figures.scene import Scene, Scrubber
from shrinklab.figures.words import bold, listing, sentence
from shrinklab.pages.fit.stability.frequencies import Frequencies
from shrinklab.solvers.arrays import Floats

LEADING_CURVES = 30
BOLD_CURVES = 80
RANKED_ROWS = 10
PERCENTS = [(share / 4, f"{25 * share}%") for share in range(5)]


def stability_scene(
    study: Study, found: Frequencies, threshold: float, mix: float, by_group: bool, so_far: str = ""
) -> Scene:
    along = LamAxis(study.path.lams * study.spec.l1_ratio, found.l1s)
    names = unit_names(study, found)
    paths = [_paths(found, penalty, along, names, threshold, mix) for penalty in found.of_units]
    say = _group_readout if by_group else _feature_readout
    readouts = [
        caveat(found.converged[row])
        + sentence("{}At λ₁ = {}, ", so_far, bold(number(l1)))
        + say(study, found, row, threshold)
        for row, l1 in enumerate(found.l1s)
    ]
    note = "Bold curves reach the threshold at this λ₁, which both penalties share."
    if by_group:
        note += " A diamond in a group's bar is its most frequent member alone."
    if any(np.count_nonzero(shares.any(axis=0)) > MOST_DRAWN for shares in found.of_units.values()):
        note += f" The {MOST_DRAWN} most frequent are drawn."
    return Scene(
        "Stability selection",
        [*paths, _ranking(found, names, threshold)],
        Frames(readouts),
        Scrubber("λ", found.lams, [f"λ₁ = {number(l1)}" for l1 in found.l1s]),
        note=f"{note} {along.note}".strip(),
    )


def unit_names(study: Study, found: Frequencies) -> list[str]:
    alone, among_others = (short_names(study.design.names, most) for most in (40, 14))
    return [
        listing([among_others[j] for j in members], 2) if len(members) > 1 else alone[members[0]]
        for members in found.members
    ]


def _paths(
    found: Frequencies,
    penalty: Penalty,
    along: LamAxis,
    names: list[str],
    threshold: float,
    mix: float,
) -> Panel:
    shares, x, first = found.of_units[penalty], along.places, penalty is Penalty.LASSO
    panel = Panel(
        along.axis("L1 strength λ₁ (log scale)"),
        Axis("Selected in this share of half-samples" * first, (-0.02, 1.03), ticks=PERCENTS),
        title=penalty.label if first else f"{penalty.label}, ρ = {mix:g}",
        width=1.08 if first else 1,
    )
    along.mark_break(panel)
    order = np.argsort(-shares.sum(axis=0), kind="stable")[:MOST_DRAWN]
    for units in (order[LEADING_CURVES:], order[:LEADING_CURVES]):
        draw_backdrop(panel, x, shares[:, units], penalty, [names[unit] for unit in units])
    reaching = order[(shares[:, order] >= threshold).any(axis=0)][:BOLD_CURVES]
    for unit in reaching:
        whole = Frames(len(x) * (shares[:, unit] >= threshold))
        width = 1.8 if len(reaching) <= LEADING_CURVES else 1.1
        panel.line(
            x, shares[:, unit], penalty, width=width, reveal=whole, series=Series([names[unit]])
        )
    mark_uncertified(panel, x, 0.0, found.converged)
    panel.hline(threshold, "ink", width=1, dash="dash")
    add_cursor(panel, x)
    return panel


def _ranking(found: Frequencies, names: list[str], threshold: float) -> Panel:
    both = sum(found.of_units.values(), np.zeros(1))
    # Of those that are always selected, the ones that entered first come first.
    ranking = Ranking.of(both * (1 + 1e-6 * both.mean(axis=0)), RANKED_ROWS)
    panel = Panel(
        Axis("Share of half-samples", (0, 1.04), ticks=PERCENTS),
        row_axis(max(len(ranking.rows), 6), above=0.75),
        title="The most frequent at this λ₁",
    )
    for penalty, offset in zip(found.of_units, (-0.02, 0.22), strict=True):
        rows, shares = ranking.rows + offset, Frames(ranking.pick(found.of_units[penalty]))
        panel.bars(
            rows, shares, penalty, horizontal=True, thickness=0.2, series=ranking.series(names)
        )
        if len(found.members) < found.of_features[penalty].shape[1]:
            alone = Frames(ranking.pick(_best_members(found, penalty)))
            panel.dots(alone, rows, size=6, symbol="diamond")
    panel.vline(threshold, "ink", width=1, dash="dash")
    panel.text(
        0,
        ranking.rows - 0.12,
        Frames(ranking.labels(names, 44)),
        anchor="start",
        shift=(2, -7),
    )
    return panel


def _best_members(found: Frequencies, penalty: Penalty) -> Floats:
    """For each group, the frequency of its most frequent member; NaN for a lone feature."""
    best = np.full(found.of_units[penalty].shape, np.nan)
    for unit, members in enumerate(found.members):
        if len(members) > 1:
            best[:, unit] = found.of_features[penalty][:, members].max(axis=1)
    return best


def _feature_readout(study: Study, found: Frequencies, row: int, threshold: float) -> Markup:
    lasso, net = found.of_features
    stable = [np.flatnonzero(shares[row] >= threshold) for shares in found.of_features.values()]
    bounds = [found.bound(penalty, threshold)[row] for penalty in found.of_features]
    text = sentence(
        "{} has {} and {} {}.",
        bold("lasso", lasso),
        bold(counted(len(stable[0]), "stable feature")),
        bold("elastic net", net),
        bold(f"{len(stable[1]):,}"),
    )
    if not any(map(len, stable)):
        return text
    text += sentence(
        " The expected number of false ones is at most {} and {}",
        *(bold(number(bound, 2)) for bound in bounds),
    )
    idle = all(bound >= len(features) for bound, features in zip(bounds, stable, strict=True))
    text += ", which promises nothing: the bound needs a larger λ." if idle else "."
    if study.truth is not None:
        false = study.truth == 0
        text += sentence(" In truth there are {} and {}.", *(false[j].sum() for j in stable))
    return text


def _group_readout(study: Study, found: Frequencies, row: int, threshold: float) -> Markup:
    groups = [unit for unit, members in enumerate(found.members) if len(members) > 1]
    if not groups:
        return Markup("no features are this closely correlated, so each stands alone.")
    lasso, net = found.of_units
    shares = found.of_units[lasso][row]
    alone = {unit: found.best_member(lasso, row, unit) for unit in groups}
    # The telling group is often selected, though none of its members is.
    unit = max(groups, key=lambda unit: (shares[unit] * (shares[unit] - alone[unit]), shares[unit]))
    members = short_names([study.design.names[j] for j in found.members[unit]], 26)
    return sentence(
        "in the group of {}, {} chooses at least one {} of the time, and none alone above {}. "
        "For {} the figures are {} and {}.",
        listing(members),
        bold("lasso", lasso),
        bold(_percent(shares[unit])),
        bold(_percent(alone[unit])),
        bold("elastic net", net),
        _percent(found.of_units[net][row, unit]),
        _percent(found.best_member(net, row, unit)),
    )


def _percent(share: float) -> str:
    return f"{round(100 * share, 1):g}%"
