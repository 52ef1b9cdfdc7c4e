"""Two coefficients along λ: the budget that each λ amounts to, and where zeros come from."""

from dataclasses import dataclass

import numpy as np

from shrinklab.analysis.lessons.fitted import Fitted, Stops, correlations, rounded
from shrinklab.analysis.lessons.plane import Plane, best_alone
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.study import Study
from shrinklab.solvers import Path, fit_path, split_penalty
from shrinklab.solvers.arrays import Flags, Floats

EXAMPLE_NAMES = "β₁", "β₂"
EXAMPLE_LAMS = np.r_[0, rounded(np.geomspace(0.02, 20, 91), 2)]
_TRAIL_LAMS = np.r_[0, np.geomspace(1e-6, 0.02, 60), np.geomspace(0.02, 20, 300)[1:], 1e2, 1e4]


@dataclass(frozen=True)
class Pair:
    """The fits of two coefficients under one penalty. Arrays have one row a λ, ascending."""

    names: tuple[str, ...]  # only one where the data have one feature
    penalty: Penalty
    lams: Floats
    plane: Plane  # the objective at each λ
    unit: Plane  # the penalty at λ = 1, whose height is the budget t
    solutions: Floats
    converged: Flags
    minimum_norm: Flags
    trail_lams: Floats
    trail: Floats

    @property
    def budgets(self) -> Floats:
        return self.unit.height(self.solutions)

    @property
    def centres(self) -> Floats:
        return np.broadcast_to(self.plane.centre, self.solutions.shape)

    def balls(self, points: int = 64) -> Floats:
        """The edge of all that each budget allows."""
        return self.unit.contours(np.zeros(2), self.budgets, points)

    def touching_ellipses(self, points: int = 96) -> Floats:
        """The contour of the loss through each solution."""
        offsets = self.solutions - self.centres
        rises = Plane(self.plane.gram, np.zeros(2)).height(offsets)
        return self.plane.loss.contours(self.centres, rises, points)


def example_pair(
    centre: tuple[float, float], correlation: float, l1_ratio: float, lams: Stops
) -> Pair:
    loss = Plane.about(centre, correlation)
    # Two rows are enough to give any cross-products.
    X = np.sqrt(2) * np.linalg.cholesky(loss.gram).T

    def solved(at: Stops | Floats) -> Path:
        return fit_path(X, X @ centre, l1_ratio, lams=at, standardize=False, intercept=False)

    path, trail = solved(lams), solved(_TRAIL_LAMS)
    unit = split_penalty(1.0, l1_ratio, 1.0)
    return Pair(
        names=EXAMPLE_NAMES,
        penalty=Penalty.of(l1_ratio),
        lams=np.array(lams),
        plane=loss.penalised(*np.outer(unit, lams)),
        unit=loss.penalised(*unit).penalty,
        solutions=_without_dust(path.coefs[::-1]),
        converged=path.converged[::-1],
        minimum_norm=path.minimum_norm[::-1],
        trail_lams=trail.lams[::-1],
        trail=trail.coefs[::-1],
    )


def _without_dust(coefs: Floats) -> Floats:
    """The example's round numbers often give a true zero, which rounding leaves at 1e-16."""
    return np.where(np.abs(coefs) < 1e-11, 0.0, coefs)


def data_pair(study: Study, fitted: Fitted, names: tuple[str, ...]) -> Pair:
    """The exact slice through each fit: the other coefficients stay at their fitted values."""
    problem, features = study.problem, np.array([study.design.names.index(name) for name in names])
    columns, slopes = problem.columns.take(features).dense(), correlations(study, fitted, features)
    loss = Plane.through(columns, fitted.coefs[:, features], slopes)
    factors = np.resize(problem.factors[features], 2)
    solutions = np.zeros((len(fitted.lams), 2))
    solutions[:, : len(features)] = fitted.coefs[:, features]
    unit = split_penalty(1.0, fitted.l1_ratio, problem.scaling.y_scale)
    return Pair(
        names=names,
        penalty=Penalty.of(fitted.l1_ratio),
        lams=fitted.lams,
        plane=loss.penalised(fitted.l1, fitted.l2, factors),
        unit=loss.penalised(*unit, factors).penalty,
        solutions=solutions,
        converged=fitted.converged,
        minimum_norm=fitted.minimum_norm,
        trail_lams=fitted.lams,
        trail=solutions,
    )


def parting_lam(pair: Pair, least: float) -> float:
    """The first λ from `least` up at which the fit stands clear of least squares, and of 0."""
    extent = np.abs(np.r_[pair.centres, pair.solutions]).max()
    gaps = np.minimum(np.linalg.norm(pair.centres - pair.solutions, axis=1), 0.4 * extent)
    gaps[(pair.lams < least) | ~pair.solutions.any(axis=1)] = 0
    return float(pair.lams[np.argmax(gaps)]) if gaps.any() else least


def zero_region(plane: Plane, zero: int, extent: float) -> Floats:
    """The least-squares points b for which coefficient `zero` is 0, as a polygon (9, frames, 2).

    It is exact wherever neither coordinate of b exceeds `extent`. The optimality conditions,
    read backwards, give b = β + gram⁻¹(l1·s + l2·β), where s is the sign of a non-zero β and
    anything in [−1, 1] at a zero. Without l1 that freedom is gone, and with it the area.
    """
    free, inverse = 1 - zero, np.linalg.inv(plane.gram)
    strongest_pull = extent * np.abs(plane.gram[free]).sum()
    furthest = strongest_pull / (plane.gram[free, free] + plane.l2[..., free])
    # The whole picture is covered long before this, and larger numbers would not draw.
    l1 = np.minimum(plane.l1, 100 * extent * np.abs(plane.gram).sum())
    one_side = [(-1, -1, 1), (0, -1, 1), (0, 1, 1), (1, 1, 1)]
    other_side = [(end, sign, -1) for end, sign, _ in reversed(one_side)]
    vertices = []
    for end, sign, side in [*one_side, *other_side, one_side[0]]:
        beta = np.multiply.outer(end * furthest, np.eye(2)[free])
        signs = np.array([sign, side] if zero else [side, sign])
        vertices.append(beta + (l1 * signs + plane.l2 * beta) @ inverse)
    return np.array(vertices)


def zero_margins(plane: Plane, zero: int, points: Floats) -> tuple[Floats, Floats]:
    """For least-squares `points` (k, 2): by how much each coefficient is short of leaving zero.

    Both are (k, frames). The first is for coefficient `zero` with the other at its best; the
    second is for the other, with coefficient `zero` at 0. A negative margin means it has left.
    """
    free, pulls = 1 - zero, (points @ plane.gram)[:, None]
    l1, l2 = plane.l1[:, free], plane.l2[:, free]
    other = best_alone(pulls[..., free], plane.gram[free, free], l1, l2)
    left_over = pulls[..., zero] - plane.gram[zero, free] * other
    return plane.l1[:, zero] - np.abs(left_over), l1 - np.abs(pulls[..., free])
