"""Coordinate descent as frames that can be stepped through in both directions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shrinklab.analysis import progress
from shrinklab.analysis.lessons.plane import Plane
from shrinklab.datasets.wording import number, shorten
from shrinklab.figures.axes import Axis, span
from shrinklab.figures.frames import Frames
from shrinklab.figures.lessons.marks import power_ticks
from shrinklab.figures.lessons.plane import draw_contours, moving, plane_panel, window
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene, TextPanel
from shrinklab.pages.learn.descent import words
from shrinklab.pages.learn.descent.feature_panels import check_panel, coefficient_panel
from shrinklab.pages.learn.descent.playback import Playback
from shrinklab.pages.learn.descent.replay import CORRELATE, SUBTRACT, THRESHOLD, WHOLE, Replay, Step
from shrinklab.pages.learn.descent.runs import OnData, Runner, Toy

MOST_FRAMES = 420
MOST_BYTES = 950_000
SCATTER_ROWS = 100
# The staircase has every corner of this many updates. Later steps are too small to see.
STAIRS = 400
CONTOURS = 7
RIVAL = "muted"


@dataclass(frozen=True)
class Descent:
    scene: Scene
    opening: float
    thinned: bool


def descent_lesson(
    source: OnData | Toy,
    runners: tuple[Runner, ...] = (Runner(),),
    step: Step = "coordinate",
    max_sweeps: int = 10_000,
    focus: int = 0,
    hide: frozenset[str] = frozenset(),
    frames: int = MOST_FRAMES,
) -> Descent:
    """A long run is thinned, except around update number `focus`."""
    task, replays = source.task(), []
    for finished, runner in enumerate(runners):
        progress.task("Running coordinate descent")(finished / len(runners))
        replays.append(Replay(task, runner.run(task, max_sweeps)))
    frames //= 1 if len(task.names) < 40 else 2
    while True:
        playback = Playback(runners, replays, step, focus, frames)
        scene = _scene(playback, hide)
        if scene.nbytes <= MOST_BYTES:
            return Descent(scene, playback.opening, playback.timeline.unbroken is not None)
        frames = int(0.9 * frames * MOST_BYTES / scene.nbytes)


def _scene(playback: Playback, hide: frozenset[str]) -> Scene:
    with_scatter = playback.step == "part"
    parts = {"scatter": _scatter} if with_scatter else {}
    parts |= {"coefficients": coefficient_panel, "check": check_panel, "distance": _distance}
    plots = [draw(playback) for name, draw in parts.items() if name not in hide]
    if plots and "coefficients" in hide and "distance" in hide:
        plots[0].leads = True
    if playback.features == 2:
        plots.insert(0, _staircase(playback))
    rows: list[Sequence[Panel | TextPanel]] = [plots or [coefficient_panel(playback)]]
    if playback.step != "sweep" and "pseudocode" not in hide:
        rows.append(words.pseudocode(playback))
    return Scene(
        "Coordinate descent",
        rows,
        words.readout(playback),
        words.scrubber(playback),
        note=words.note(playback, SCATTER_ROWS * with_scatter),
    )


def _scatter(playback: Playback) -> Panel:
    """The residual against the active column, with the line that the update fits to it."""
    task, parts, live = playback.task, playback.timeline.parts, playback.live
    rows = np.random.default_rng(0).permutation(len(task.y))[:SCATTER_ROWS]
    columns, column_of = np.unique(playback.active, return_inverse=True)
    x = task.X[np.ix_(rows, columns)].T
    # One axis serves all columns, so each is scaled to fill it.
    sizes = np.where(x.any(axis=1), np.abs(x).max(axis=1), 1.0)
    x = x / sizes[:, None]

    partial = live & (parts != SUBTRACT)
    done = np.where(playback.timeline.updates > 0, playback.entry + 1, 0)
    _, firsts, dots_of = np.unique(2 * done + partial, return_index=True, return_inverse=True)
    size, new = sizes[column_of], playback.trace.new[playback.entry]
    added = (partial * new * size)[firsts, None] * x[column_of[firsts]]
    y = playback.replay.residuals(done[firsts], rows) + added

    ends = np.array([-1.1, 1.1])
    panel = Panel(
        Axis("Active column xⱼ", tuple(ends), ticks=[(0, "0")]),
        Axis("Residual r", span(y)),
        title="Residual against the column",
        width=1.4,
    )
    panel.dots(Frames(x, column_of), Frames(y, dots_of), "muted/0.55", size=5)
    stage = np.where(partial, np.where(parts == WHOLE, SUBTRACT, parts), 0)
    thresholded = np.array([playback.updates[entry].thresholded for entry in playback.entry])
    per_z = size / np.where(task.mean_squares > 0, task.mean_squares, np.inf)[playback.active]
    unpenalised = np.where(
        stage >= CORRELATE, playback.trace.correlation[playback.entry] * per_z, np.nan
    )
    chosen = np.select(
        [stage == THRESHOLD, stage > THRESHOLD], [thresholded * per_z, new * size], np.nan
    )
    panel.line(ends, Frames(np.outer(chosen, ends)), "accent", width=2.5)
    panel.line(ends, Frames(np.outer(unpenalised, ends)), "ink", width=1.2, dash="dash")
    names = Frames([shorten(task.names[j], 24) for j in columns], column_of)
    panel.text(-np.inf, np.inf, names, "accent", anchor="start", shift=(6, 8), size=14)
    for slopes, label, colour, rise in (
        (unpenalised, "- - least squares", "ink", 24),
        (chosen, "— after the penalty", "accent", 10),
    ):
        edge = Frames(np.where(np.isnan(slopes), np.nan, -np.inf))
        panel.text(np.inf, edge, label, colour, anchor="end", shift=(-2, -rise), size=11)
    return panel


def _powers_of_ten(low: float, high: float) -> Axis:
    every = 1 + int(np.log10(high) // 1 - np.ceil(np.log10(low))) // 6
    ticks = power_ticks(low, high, max(every, 1))
    return Axis("Objective − its minimum", (low, high), log=True, ticks=ticks)


def _distance(playback: Playback) -> Panel:
    sweeps, gaps = (
        playback.done / playback.features,
        [standing.gaps for standing in playback.standings],
    )
    lowest = min(gap[-1] for gap in gaps)
    highest = max(*(gap[0] for gap in gaps), 1e3 * lowest)
    # On a linear axis the unbroken start of a very long run would be too short to see.
    log = (sweeps if playback.step == "sweep" else playback.done)[-1] > 5 * MOST_FRAMES
    # A log axis has no 0, so the start stands at its edge.
    x_range = span(sweeps, sweeps[1] / 2, log=log, padding=0.04)
    panel = Panel(
        Axis("Sweeps (log scale)" if log else "Sweeps", x_range, log),
        _powers_of_ten(*span([lowest, highest], log=True, padding=0.07)),
        title="Distance from the optimum",
        width=1.3,
    )
    sweeps = np.maximum(sweeps, x_range[0])
    colours = [playback.task.penalty, RIVAL]
    for run in reversed(range(len(gaps))):
        replay, colour, gap = playback.replays[run], colours[run], gaps[run]
        last = int(np.searchsorted(playback.done, replay.length))
        x, y, state = sweeps[: last + 1], gap[: last + 1], np.minimum(playback.state, last)
        panel.line(x, y, f"{colour}/0.4", width=1.5)
        panel.line(x, y, colour, width=2.5, reveal=Frames(state + 1))
        panel.dots(Frames(x[state]), Frames(y[state]), colour, size=9)
        if not replay.trace.converged:
            panel.dots(x[-1], y[-1], "warning", symbol="square", front=True)
            panel.text(x[-1], y[-1], "stopped", "warning", anchor="end", shift=(-8, 10))
        amounts = ["0, to rounding" if each <= replay.floor else number(each, 2) for each in y]
        if len(gaps) == 1:
            places = Frames(x[state]), Frames(y[state])
            panel.text(*places, Frames(amounts, state), anchor="start", shift=(8, -10))
        else:
            texts = Frames([f"{playback.labels[run]}: {amount}" for amount in amounts], state)
            panel.text(
                np.inf, np.inf, texts, colour, anchor="end", shift=(0, 8 + 16 * run), size=13
            )
    panel.scrub_along(np.maximum(playback.timeline.values / playback.features, x_range[0]))
    return panel


def _staircase(playback: Playback) -> Panel:
    """Each step runs along one axis and ends where that line touches a contour."""
    task, rows = playback.task, len(playback.task.y)
    loss = Plane(task.X.T @ task.X / rows, task.y @ task.X / rows)
    plane = loss.penalised(task.l1, task.l2, task.factors)
    corners = np.union1d(np.arange(min(STAIRS, playback.done[-1])), playback.done)
    routes = [replay.coefs(corners) for replay in playback.replays]
    ranges = window(*routes, task.best, aspect=0.85 if playback.step == "part" else 1.15)
    labels = [f"Coefficient of {shorten(name)}" for name in task.names]
    panel = plane_panel(labels, ranges, title="Contours of the objective", width=1.75)
    highest = max(standing.gaps[0] for standing in playback.standings)
    if highest <= playback.replay.floor:
        highest = float(plane.height(np.transpose(ranges)).max() - plane.height(task.best))
    draw_contours(panel, plane, task.best, highest * np.geomspace(1, 2.5**-CONTOURS, CONTOURS + 1))

    x, y = plane.contours(task.best, playback.standing.gaps, 56).T
    panel.line(Frames(x, playback.state), Frames(y, playback.state), "ink/0.7", width=1.2)
    here = playback.standing.coefs[playback.state]
    held = [np.where(playback.live & (playback.active != j), here[:, j], np.nan) for j in (0, 1)]
    panel.vline(Frames(held[0]), "accent", dash="dot")
    panel.hline(Frames(held[1]), "accent", dash="dot")
    reached = np.searchsorted(corners, playback.timeline.done)
    for route, colour in reversed(list(zip(routes, [task.penalty, RIVAL], strict=False))):
        panel.line(route[:, 0], route[:, 1], f"{colour}/0.35", width=1.5)
        panel.line(route[:, 0], route[:, 1], colour, width=2.5, reveal=Frames(reached + 1))
        panel.dots(*moving(route[reached]), colour, size=10)
    panel.dots(task.best[0], task.best[1], size=8, symbol="diamond", hollow=True, front=True)
    panel.text(task.best[0], task.best[1], "optimum", anchor="start", shift=(10, -10))
    return panel
