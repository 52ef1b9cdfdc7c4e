"""The descent lesson's two panels with a place for each feature: coefficients and their check."""

from functools import partial

import numpy as np

from shrinklab.datasets.wording import number, shorten
from shrinklab.figures.axes import Axis, span
from shrinklab.figures.coefficients import MOST_ROWS, coefficient_label
from shrinklab.figures.features import short_names
from shrinklab.figures.frames import Frames, Values
from shrinklab.figures.panel import EDGES, Panel, Series
from shrinklab.pages.learn.descent.playback import Playback
from shrinklab.solvers.arrays import Floats

# The last frame's check shows at most this many features beyond those drawn throughout.
MOST_CHECKED = 2000
# The check's axis is linear out to ±λ₁, at ±1, and logarithmic from there to this.
CHECK_REACH = 2.2


class FeaturePanel(Panel):
    """A named row for each of a few features; many stand side by side. The active one is lit."""

    def __init__(
        self, playback: Playback, axis: Axis, title: str, width: float, letters: int
    ) -> None:
        self.in_rows = playback.features <= MOST_ROWS
        if not self.in_rows:
            places = Axis("Feature", span([1, playback.features], padding=0.02), grid=False)
        else:
            places = Axis.of_names(short_names(playback.task.names, letters))
        first = 0 if self.in_rows else 1
        self.places = playback.drawn + first
        self.active = np.where(playback.live, playback.active + first, np.nan)
        # The share of a row that its marks take: two or three features need no slabs.
        self.pitch = min(1.0, playback.features / 6)
        x, y = (axis, places) if self.in_rows else (places, axis)
        super().__init__(x, y, title=title, width=width)
        if self.in_rows:
            band = Frames(np.add.outer(self.active, self.pitch * np.array([-1, -1, 1, 1]) / 2))
            self.line([*EDGES, *EDGES[::-1]], band, width=0, fill="accent/0.13")
        else:
            self.vline(Frames(self.active), "accent/0.45")

    def at(self, places: Values, values: Values) -> tuple[Values, Values]:
        return (values, places) if self.in_rows else (places, values)


def coefficient_panel(playback: Playback) -> Panel:
    task, coefs, best = playback.task, playback.standing.coefs, playback.task.best[playback.drawn]
    title, width = "Coefficients (◇ the optimum)", 1.25
    label = coefficient_label(task.standardized)
    if playback.features == 2:
        title, label, width = "Coefficients", "βⱼ", 0.7
    panel = FeaturePanel(
        playback, Axis(label), title, width, letters=8 if playback.features == 2 else 16
    )
    bars = partial(panel.bars, horizontal=panel.in_rows, thickness=0.62 * panel.pitch)
    colours = task.colours and [task.colours[j] for j in playback.drawn]
    series = Series([task.names[j] for j in playback.drawn], colours)
    bars(panel.places, Frames(coefs, playback.state), task.penalty, series=series)
    updated = playback.timeline.done == playback.timeline.updates
    now = np.where(updated, playback.trace.new[playback.entry], playback.trace.old[playback.entry])
    bars(Frames(panel.active), Frames(now), "accent")
    targets = panel.at(panel.places, best if panel.in_rows else np.where(best == 0, np.nan, best))
    diamonds = partial(panel.dots, size=6 if panel.in_rows else 4, symbol="diamond", front=True)
    diamonds(*targets, "paper")
    diamonds(*targets, "ink", hollow=True)
    if not panel.in_rows:
        names = Frames([shorten(task.names[j]) for j in playback.active])
        panel.text(Frames(panel.active), np.inf, names, "accent", shift=(0, 6))
    return panel


def check_panel(playback: Playback) -> Panel:
    """Each feature's pull against the band ±λ₁; a dot is filled once its feature passes."""
    task, standing = playback.task, playback.standing
    factors = np.where(task.factors > 0, task.factors, 1.0)
    pulls = standing.pulls / factors[playback.drawn]
    strongest = float(np.abs(pulls).max())
    unit = task.l1 or strongest / 100 or 1.0
    reach = max(strongest / unit, CHECK_REACH)

    def placed(values: Floats) -> Floats:
        size = np.abs(values) / unit
        beyond = (CHECK_REACH - 1) * np.log(np.clip(size, 1, reach)) / np.log(reach)
        return np.asarray(np.sign(values) * (np.minimum(size, 1) + beyond))

    in_rows = playback.features <= MOST_ROWS
    ticks = [(0.0, "0"), *([(-1.0, "−λ₁"), (1.0, "λ₁")] if task.l1 else [])]
    if not (in_rows and task.l1):
        ticks += [(side * CHECK_REACH, number(side * reach * unit, 2)) for side in (-1, 1)]
    label = (
        "Pull" if playback.features == 2 else "Pull, xⱼ·r/n − λ₂βⱼ" if task.l2 else "Pull, xⱼ·r/n"
    )
    axis = Axis(label, (-CHECK_REACH - 0.3, CHECK_REACH + 0.3), ticks=ticks)
    title, width = (
        ("Check", 0.7) if playback.features == 2 else ("Optimality check (● passes)", 1.0)
    )
    if not in_rows:
        title, width = "Optimality check", 1.15
    letters = 5 if playback.features == 2 else 10 if playback.step == "part" else 16
    panel = FeaturePanel(playback, axis, title, width, letters)
    if task.l1:
        band = panel.at([*EDGES, *EDGES[::-1]], [-1, -1, 1, 1])
        panel.line(*band, width=0, fill=f"{task.penalty}/0.1", front=True)

    if in_rows:
        waiting = Frames(np.where(standing.passing, np.nan, placed(pulls)), playback.state)
        passed = Frames(np.where(standing.passing, placed(pulls), np.nan), playback.state)
        panel.dots(waiting, panel.places, "muted", size=7, hollow=True)
        panel.dots(passed, panel.places, task.penalty, size=9)
        return panel

    ended = playback.timeline.values >= playback.replay.length
    shown = Frames(np.where(ended, 0, len(pulls.T)))
    panel.dots(panel.places, Frames(placed(pulls), playback.state), "muted", size=3, reveal=shown)
    final = playback.replay.standing(
        np.array([playback.replay.length]), np.arange(playback.features)
    )
    last, passing = final.pulls[0] / factors, final.passing[0]
    checked = np.lexsort((-np.abs(last), passing))[:MOST_CHECKED]
    good, bad = checked[passing[checked]], checked[~passing[checked]]
    shown = Frames(ended * MOST_CHECKED)
    panel.dots(good + 1, placed(last[good]), task.penalty, size=4, reveal=shown)
    panel.dots(bad + 1, placed(last[bad]), "ink", size=6, hollow=True, reveal=shown)
    if playback.features > MOST_CHECKED:
        panel.title = f"Check: at the end, the {MOST_CHECKED:,} worst"
    return panel
