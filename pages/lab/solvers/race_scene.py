"""Distance from the optimum, against sweeps and against seconds."""

from collections.abc import Mapping

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.penalties import Penalty
from shrinklab.datasets import Simulation
from shrinklab.datasets.wording import counted, number
from shrinklab.figures.axes import Axis
from shrinklab.figures.frames import Frames
from shrinklab.figures.lam import add_cursor, caveat
from shrinklab.figures.lessons.marks import name_curves
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene, Scrubber
from shrinklab.figures.words import bold, sentence
from shrinklab.pages.lab.solvers.clock import duration, time_axis
from shrinklab.pages.lab.solvers.race import FINISH, SWEEPS, Race, Run, race
from shrinklab.solvers.arrays import Floats

# Exact methods stand under the finishing line, each on a row of its own.
_EXACT_ROWS = FINISH * 10 ** -np.array([0.65, 1.45, 2.25])
_DISTANCE = Axis(
    "Relative distance from the optimum",
    (FINISH / 600, 3),
    log=True,
    ticks=[
        *zip([1, 1e-2, 1e-4, 1e-6, 1e-8], ["1", "10⁻²", "10⁻⁴", "10⁻⁶", "10⁻⁸"], strict=True),
        (_EXACT_ROWS[1], "exact"),
    ],
    grid=False,
)


def race_scene(simulation: Simulation, l1_ratio: float, strength: float) -> tuple[Scene, float]:
    result, penalty = race(simulation, l1_ratio, strength), Penalty.of(l1_ratio)
    colours = dict(zip(result.runs, [str(penalty), "accent", "ink", "muted"], strict=True))

    ticks = [(tick, number(tick)) for tick in (1, 10, 100, 1000)]
    by_sweep = Panel(
        Axis("Sweeps over the data (log scale)", (0.9, 9 * SWEEPS[-1]), True, ticks),
        _DISTANCE,
        title="By work",
    )
    add_cursor(by_sweep, SWEEPS)
    sweeps = {name: run.sweeps.astype(float) for name, run in result.runs.items()}
    _draw_runs(by_sweep, result, sweeps, colours)

    seconds = {name: run.seconds for name, run in result.runs.items()}
    times = np.concatenate([*seconds.values(), [mark.seconds for mark in result.exact.values()]])
    low, high = times.min(), times.max()
    clock = time_axis(low / 1.1, high * (high / low) ** 0.28, high)
    by_time = Panel(clock, _DISTANCE, title="By the clock, on this server")
    _draw_runs(by_time, result, seconds, colours)

    for (name, mark), row in zip(result.exact.items(), _EXACT_ROWS, strict=False):
        height = row if mark.distance <= FINISH else mark.distance
        _mark_exact(by_time, mark.seconds, height, f"{name}, {duration(mark.seconds)}")
        if mark.steps:
            _mark_exact(by_sweep, mark.steps, height, f"{name}, {counted(mark.steps, 'step')}")
    if penalty is Penalty.RIDGE:
        _mark_exact(by_sweep, 1, _EXACT_ROWS[0], "Closed form, one linear system")

    scene = Scene(
        "A race to the optimum",
        [by_sweep, by_time],
        Frames([_readout(result, colours, i) for i in range(len(SWEEPS))]),
        Scrubber("Sweeps", SWEEPS, [counted(k, "sweep") for k in SWEEPS], 8),
        note=f"{penalty.label} at λ = {number(result.lam)} on {simulation.n:,} simulated rows and "
        f"{simulation.p} features. The four curves are compiled code."
        + " LARS runs in numpy."
        * ("LARS" in result.exact),
    )
    return scene, 200


def _draw_runs(
    panel: Panel, result: Race, places: Mapping[str, Floats], colours: Mapping[str, str]
) -> None:
    """A curve that finishes is named on its way down; the others are named where they end."""
    panel.hline(FINISH, "faint", width=1)
    unfinished = []
    for rank, (name, run) in enumerate(result.runs.items()):
        x, y, colour = places[name], np.maximum(run.distance, FINISH), colours[name]
        panel.line(x, y, colour, width=2 if rank else 3.2, hover=name)
        latest = np.minimum(np.arange(len(SWEEPS)), len(x) - 1)
        panel.dots(Frames(x, latest), Frames(y, latest), colour, size=9)
        if not run.finished:
            unfinished.append((name, y[-1], colour))
            continue
        level = FINISH * 4 * 6**rank
        crossings = {each: _crossing(places[each], result.runs[each], level) for each in places}
        place = crossings[name]
        if rank:  # beyond any curve that runs close by
            place = max(other for other in crossings.values() if other < 2 * place)
            panel.text(place, level, name, colour, anchor="start", shift=(10, -3), size=13)
        else:  # on two lines, since the quickest leaves little room to its left
            for line, word in enumerate(name.split(), -1):
                panel.text(
                    place, level, word, colour, anchor="end", shift=(-12, 14 * line), size=13
                )
    if unfinished:
        short = [(name.removesuffix(" descent"), y, colour) for name, y, colour in unfinished]
        last = max(places[name][-1] for name, _, _ in unfinished)
        for name, height, _ in unfinished:
            panel.line([places[name][-1], last], height, "faint", width=1, dash="dot")
        name_curves(panel, last, short)


def _crossing(x: Floats, run: Run, level: float) -> float:
    """Where a run's best distance so far comes down to `level`."""
    best = np.maximum(np.minimum.accumulate(run.distance), FINISH)
    return float(np.exp(np.interp(-np.log(level), -np.log(best), np.log(x), right=np.inf)))


def _mark_exact(panel: Panel, x: float, y: float, label: str) -> None:
    assert panel.x.range
    low, high = np.log(panel.x.range)
    panel.dots(x, y, "ink", size=8, symbol="diamond", front=True)
    if np.log(x) > (low + high) / 2:
        panel.text(x, y, label, anchor="end", shift=(-10, 0))
    else:
        panel.text(x, y, label, anchor="start", shift=(10, 0))


def _readout(result: Race, colours: Mapping[str, str], frame: int) -> Markup:
    standings, zeros = [], {}
    for name, run in result.runs.items():
        i = min(frame, len(run.distance) - 1)
        zeros[name] = np.count_nonzero(run.coefs[i] == 0)
        gap = "finished" if run.distance[i] <= FINISH else number(run.distance[i], 2)
        called = name if name.isupper() else name.lower()
        standings.append(sentence("{} {}", called, bold(gap, colours[name])))
    text = caveat(result.certified) + sentence(
        "Distance after {}: {}.",
        bold(counted(SWEEPS[frame], "sweep")),
        Markup(", ").join(standings),
    )
    if wanted := int(np.count_nonzero(result.optimum == 0)):
        text += (
            f" Coefficients exactly zero: {wanted} at the optimum, {zeros['Coordinate descent']} "
            f"by coordinate descent, {zeros['Subgradient']} by subgradient descent."
        )
    return text
