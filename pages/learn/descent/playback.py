"""A run of coordinate descent, and perhaps a rival, cut into frames."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shrinklab.pages.learn.descent.replay import Replay, Step, plan_timeline
from shrinklab.pages.learn.descent.runs import Runner
from shrinklab.solvers import soft_threshold

MOST_FEATURES = 200
# The playback opens within this many updates, where the moves are large and none is thinned out.
EARLY = 20


@dataclass(frozen=True)
class Update:
    """The numbers in one update. λ₁ and λ₂ include the feature's penalty factor."""

    name: str
    old: float
    z: float
    l1: float
    mean_square: float
    l2: float
    new: float

    @property
    def thresholded(self) -> float:
        return soft_threshold(self.z, self.l1) if self.new else 0.0


class Playback:
    """The first run is the one followed. `state` gives each frame its row in the standings."""

    def __init__(
        self,
        runners: Sequence[Runner],
        replays: Sequence[Replay],
        step: Step,
        focus: int,
        frames: int,
    ) -> None:
        self.runners, self.replays, self.step = runners, replays, step
        self.replay, self.task, self.trace = replays[0], replays[0].task, replays[0].trace
        self.features = len(self.task.names)
        lengths = [replay.length for replay in replays]
        self.timeline = plan_timeline(lengths, self.features, step, focus, frames)
        self.done, self.state = np.unique(self.timeline.done, return_inverse=True)
        ranking = np.lexsort((-self.replay.reach, -np.abs(self.task.best)))
        self.drawn = np.sort(ranking[:MOST_FEATURES])
        self.standings = [replay.standing(self.done, self.drawn) for replay in replays]
        self.standing = self.standings[0]

        updates = self.timeline.updates
        # Whether each frame shows an update, and which entry of the trace that is.
        self.live = (updates > 0) & (updates <= self.replay.length) & (step != "sweep")
        self.entry = np.clip(updates, 1, self.replay.length) - 1
        self.active = self.trace.coordinate[self.entry]
        self.updates = {entry: self._update(entry) for entry in np.unique(self.entry).tolist()}

    def _update(self, entry: int) -> Update:
        task, trace, j = self.task, self.trace, self.trace.coordinate[entry]
        return Update(
            name=task.names[j],
            old=float(trace.old[entry]),
            z=float(trace.correlation[entry]),
            l1=float(task.l1 * task.factors[j]),
            mean_square=float(task.mean_squares[j]),
            l2=float(task.l2 * task.factors[j]),
            new=float(trace.new[entry]),
        )

    @property
    def labels(self) -> list[str]:
        """What tells the runs apart."""
        by_start = self.runners[0].start != self.runners[-1].start
        return [f"{run.start} start" if by_start else f"{run.order} order" for run in self.runners]

    @property
    def opening(self) -> float:
        """A frame worth opening on: a large early move, with more to come."""
        if self.trace.sweeps == 1:
            return 0.0
        if self.step == "sweep":
            return float(self.features)
        if self.features == 2:
            return 2.2 if self.step == "part" else 3.0
        old, new = self.trace.old[:EARLY], self.trace.new[:EARLY]
        moves = np.abs(new - old)
        if self.step != "part":
            return float(np.argmax(moves[: self.features]) + 1)
        # From a coefficient of 0, the first part would have nothing to add back.
        return float(np.lexsort((moves, old * new != 0))[-1] + 0.2)
