"""Where features enter and leave the model as λ falls along the grid."""

from dataclasses import dataclass

import numpy as np

from shrinklab.analysis import progress
from shrinklab.analysis.off_grid import fit_along, path_through
from shrinklab.analysis.study import Study
from shrinklab.solvers import Path
from shrinklab.solvers.arrays import Indices
from shrinklab.solvers.lars import Event, Knots, lars

MOST_KNOTS = 600
MOST_KNOT_CELLS = 10_000_000
# Each halving of a grid step of 7% costs one short path; these leave under a millionth of λ.
HALVINGS = 16


@dataclass(frozen=True)
class Entries:
    events: tuple[Event, ...]  # in descending order of λ
    exact: bool  # every knot of the lasso, by LARS; otherwise those of some features, by bisection

    def of(self, *features: int) -> list[Event]:
        return [event for event in self.events if event.feature in features]


def first_entrants(path: Path, most: int) -> Indices:
    """The first features to be selected on the grid, unpenalised ones included."""
    selected = path.std_coefs != 0
    ever = np.flatnonzero(selected.any(axis=0))
    return ever[np.argsort(selected[:, ever].argmax(axis=0), kind="stable")[:most]]


def find_entries(study: Study, features: Indices) -> Entries:
    """The events of at least these features.

    Only the path of a lasso on squared error is piecewise linear. For others, and for one with too
    many knots or levels, each change of sign between two points of the grid is narrowed down.
    """
    path = study.path
    steps = min(MOST_KNOTS, MOST_KNOT_CELLS // path.coefs.shape[1])
    linear = study.quadratic and path.l1_ratio == 1 and not study.size.is_sparse
    if linear and np.count_nonzero(path.coefs.any(axis=0)) < steps:
        problem, report = study.problem, progress.task("Following the exact path")
        knots = lars(
            problem.X,
            problem.y,
            problem.factors,
            lam_min=path.lams[-1],
            max_steps=steps,
            progress=report,
        )
        if knots.complete and _same_selections(knots, path):
            return Entries(knots.events, exact=True)
    return Entries(_bisected(study, features), exact=False)


def _same_selections(knots: Knots, path: Path) -> bool:
    """With dependent columns the lasso has many answers, and LARS may have found another."""
    exact = np.array([knots.coef_at(lam) for lam in path.lams])
    return bool(np.abs(exact - path.std_coefs).max() <= 1e-5 * np.abs(exact).max())


def _bisected(study: Study, features: Indices) -> tuple[Event, ...]:
    grid = study.path.lams
    features = features[study.penalised[features]]
    signs = np.sign(study.path.std_coefs[:, features]).astype(int)
    changes = [
        (step, features[column], enters, sign)
        for step, column in np.argwhere(signs[:-1] != signs[1:])
        for enters in (0, 1)
        if (sign := signs[step + enters, column])
    ]
    if not changes:
        return ()
    step, feature, enters, sign = np.array(changes).T
    high, low = grid[step], grid[step + 1]
    report = progress.task("Locating entries and exits")
    for halving in range(HALVINGS):
        report(halving / HALVINGS)
        middle = np.sqrt(high * low)
        with progress.reported_to(lambda _label, _share: None):
            path = fit_along(study, np.unique(middle).tolist())
        inside = np.sign(path.std_coefs[np.searchsorted(-path.lams, -middle), feature]) == sign
        passed = inside == enters
        high, low = np.where(passed, high, middle), np.where(passed, middle, low)
    lams = np.where(enters, high, low)
    return tuple(
        Event(float(lams[i]), int(feature[i]), bool(enters[i]), int(sign[i]))
        for i in np.argsort(-lams, kind="stable")
    )


def path_with_knots(
    study: Study, events: list[Event], extra_lam: float | None
) -> tuple[Path, Indices]:
    """The path through the events, and the point of each on it."""
    path = path_through(study, *(event.lam for event in events), extra_lam)
    points = np.array([np.abs(path.lams - event.lam).argmin() for event in events], np.intp)
    if path is not study.path:
        for event, point in zip(events, points, strict=True):
            # At its own knot a coefficient is 0; a solver may leave a rounding error there.
            sizes = np.abs(path.std_coefs[:, event.feature])
            if sizes[point] <= 1e-3 * sizes.max():
                path.std_coefs[point, event.feature] = path.coefs[point, event.feature] = 0.0
    return path, points
