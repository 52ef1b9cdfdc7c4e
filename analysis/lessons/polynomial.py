"""A polynomial through some points: the model of the first lessons.

Its features are the powers of x, with x mapped to about ±1. They are standardised, as on the Fit
pages.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from shrinklab.analysis.lessons.errors import Unsuited
from shrinklab.analysis.lessons.fitted import strengths
from shrinklab.analysis.study import Study
from shrinklab.datasets.encoding import dense
from shrinklab.solvers import fit_path
from shrinklab.solvers.arrays import Flags, Floats

MOST_DEGREE = 11
NOISE = 0.9
TEST_POINTS = 60
MOST_TEST_ROWS = 1000
# A column with fewer different values than this has no shape for a curve to follow.
FEWEST_VALUES = 8
_ENDS = 0.5, 9.5


@dataclass(frozen=True)
class Scatter:
    """Points to fit, and others from the same source to test on. Each is a row (x, y)."""

    points: Floats
    test: Floats
    labels: tuple[str, str] = ("x", "y")
    ranges: tuple[tuple[float, float], tuple[float, float]] = ((0, 10), (-1.6, 11.6))
    simulated: bool = True
    note: str = ""

    @property
    def x(self) -> Floats:
        return self.points[:, 0]

    @property
    def y(self) -> Floats:
        return self.points[:, 1]

    @property
    def unit(self) -> float:
        """A power of ten near the spread of y, which coefficients and λ go with."""
        return float(10 ** np.floor(np.log10(np.ptp(self.ranges[1]) / 10)))

    def powers(self, x: Floats, degree: int) -> Floats:
        low, high = self.ranges[0]
        return np.asarray((2 * (x[:, None] - low) / (high - low) - 1) ** np.arange(1, degree + 1))

    def with_points(self, points: ArrayLike) -> "Scatter":
        return replace(self, points=np.asarray(points, float))


def true_curve(x: Floats) -> Floats:
    return np.asarray(5 + 3 * np.sin(0.62 * x + 0.2))


def measure(x: Floats, rng: np.random.Generator) -> Floats:
    """Points about the true curve, to the two decimals that a link keeps."""
    return np.column_stack([x, true_curve(x) + NOISE * rng.standard_normal(len(x))]).round(2)


def example_scatter(count: int, seed: int) -> Scatter:
    rng = np.random.default_rng(seed)
    x = np.linspace(*_ENDS, count)
    x[1:-1] += rng.uniform(-0.3, 0.3, count - 2) * (x[1] - x[0])
    test = measure(np.linspace(*_ENDS, TEST_POINTS), np.random.default_rng([seed, 1]))
    return Scatter(measure(x, rng), test)


@dataclass(frozen=True)
class Polynomials:
    """One row a fit. Powers beyond a fit's degree have the coefficient 0."""

    scatter: Scatter
    coefs: Floats
    std_coefs: Floats
    intercepts: Floats
    converged: Flags
    minimum_norm: Flags

    def at(self, x: Floats) -> Floats:
        """Heights (fits, len(x))."""
        powers = self.scatter.powers(x, self.coefs.shape[1])
        return np.asarray(self.coefs @ powers.T + self.intercepts[:, None])

    def errors(self, points: Floats) -> Floats:
        return np.asarray(np.mean((self.at(points[:, 0]) - points[:, 1]) ** 2, axis=1))


def along_lam(scatter: Scatter, degree: int, l1_ratio: float, lams: ArrayLike) -> Polynomials:
    """`lams` ascends."""
    if not np.ptp(scatter.y):  # which the solver refuses
        count = np.size(lams)
        zeros, flags = np.zeros((count, degree)), np.ones(count, np.bool_)
        return Polynomials(scatter, zeros, zeros, np.full(count, scatter.y[0]), flags, ~flags)
    path = fit_path(scatter.powers(scatter.x, degree), scatter.y, l1_ratio, lams=lams)
    rows = path.coefs, path.std_coefs, path.intercepts, path.converged, path.minimum_norm
    return Polynomials(scatter, *(values[::-1] for values in rows))  # type: ignore[arg-type]


def along_degree(scatter: Scatter, degrees: list[int], l1_ratio: float, lam: float) -> Polynomials:
    fits = [along_lam(scatter, degree, l1_ratio, [lam]) for degree in degrees]
    coefs, std_coefs = np.zeros((2, len(fits), max(degrees)))
    for row, (degree, one) in enumerate(zip(degrees, fits, strict=True)):
        coefs[row, :degree], std_coefs[row, :degree] = one.coefs, one.std_coefs
    return Polynomials(
        scatter,
        coefs,
        std_coefs,
        np.concatenate([one.intercepts for one in fits]),
        np.concatenate([one.converged for one in fits]),
        np.concatenate([one.minimum_norm for one in fits]),
    )


def curve_columns(study: Study) -> list[str]:
    """The features that a curve can run along, those most related to the outcome first."""
    design = study.design
    some = np.sort(dense(design.X[:: 1 + len(design.y) // 200]), axis=0)
    varied = np.flatnonzero(np.sum(np.diff(some, axis=0) > 0, axis=0) + 1 >= FEWEST_VALUES)
    return [design.names[j] for j in varied[np.argsort(-strengths(study)[varied], kind="stable")]]


def data_scatter(study: Study, columns: list[str], across: str, count: int, seed: int) -> Scatter:
    """`count` rows at random. The others test the curve, wherever it needs no extrapolating."""
    design = study.design
    up, y, note = design.target, design.y, ""
    if not is_number(study):
        if not (up := next((name for name in columns if name != across), "")):
            raise Unsuited("This outcome is not a number, so a curve needs two numeric columns.")
        y = design.cells([design.names.index(up)])[:, 0]
        note = "The outcome is not a plain number, so the curve predicts another column. "
    rows = np.c_[design.cells([design.names.index(across)]), y]
    rows = np.random.default_rng(seed).permutation(rows[~np.isnan(rows).any(axis=1)])
    points, others = np.split(rows, [min(count, 2 * len(rows) // 3)])
    low, high = points[:, 0].min(initial=np.inf), points[:, 0].max(initial=-np.inf)
    test = others[(low <= others[:, 0]) & (others[:, 0] <= high)][:MOST_TEST_ROWS]
    if len(points) < 3 or not len(test) or low == high or not np.ptp(points[:, 1]):
        raise Unsuited("These rows are too few or too alike for a curve. Try another sample.")
    bottom, top = np.quantile(np.r_[points, test][:, 1], [0.01, 0.99])
    bottom, top = min(bottom, points[:, 1].min()), max(top, points[:, 1].max())
    side, room = 0.03 * (high - low), 0.2 * (top - bottom)
    note += f"{len(points)} rows at random, all weighted alike."
    ranges = (low - side, high + side), (bottom - room, top + room)
    return Scatter(points, test, (across, up), ranges, False, note)


def is_number(study: Study) -> bool:
    return study.design.target_levels is None
