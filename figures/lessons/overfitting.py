"""A polynomial as its degree or its penalty grows. The landing page shows it too."""

from dataclasses import dataclass, replace

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.lessons.fitted import Stops, rounded
from shrinklab.analysis.lessons.polynomial import (
    MOST_DEGREE,
    Polynomials,
    Scatter,
    along_degree,
    along_lam,
    measure,
)
from shrinklab.analysis.penalties import Penalty
from shrinklab.datasets.wording import number
from shrinklab.figures.axes import Axis
from shrinklab.figures.frames import Frames, joined
from shrinklab.figures.lam import add_cursor, caveat
from shrinklab.figures.lam_axis import LamAxis
from shrinklab.figures.lessons import curves
from shrinklab.figures.lessons.marks import power_ticks, raised
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene, Scrubber
from shrinklab.figures.words import bold, sentence
from shrinklab.solvers.arrays import Floats

POINTS, SEED = 12, 780
DEGREES = tuple(range(1, MOST_DEGREE + 1))
PARTS = "misses", "test", "truth", "errors", "coefficients"
SAMPLES = 12
DRAWN_TEST_POINTS = 150


def lam_grid(scatter: Scatter) -> Floats:
    """λ is in the units of y, so the grid moves with the height of the picture."""
    return np.append(0.0, rounded(scatter.unit * np.geomspace(1e-8, 100, 61), 2))


@dataclass(frozen=True)
class Sweep:
    """One of `degree` and `lam` is a single number; the frames run over the other."""

    degree: int | tuple[int, ...]
    lam: float | Stops
    l1_ratio: float

    @property
    def by_degree(self) -> bool:
        return isinstance(self.degree, tuple)

    @property
    def degrees(self) -> Floats:
        return np.broadcast_arrays(np.array(self.degree, float), self.lam)[0]

    @property
    def lams(self) -> Floats:
        return np.broadcast_arrays(np.array(self.lam, float), np.array(self.degree, float))[0]

    @property
    def colour(self) -> str:
        return Penalty.of(self.l1_ratio) if self.lams.any() else "ink"

    def fits(self, scatter: Scatter) -> Polynomials:
        if isinstance(self.degree, tuple):
            return along_degree(scatter, list(self.degree), self.l1_ratio, self.lams[0])
        return along_lam(scatter, self.degree, self.l1_ratio, self.lams)

    def only(self, value: float) -> "Sweep":
        if self.by_degree:
            return replace(self, degree=(int(value),))
        return replace(self, lam=(value,))


def fresh_curves(scatter: Scatter, sweep: Sweep, x: Floats) -> Floats:
    """Heights (frames, samples, len(x)) of fits to other samples like `scatter`."""
    rng = np.random.default_rng(0)

    def sample() -> Floats:
        if scatter.simulated:
            return measure(scatter.x, rng)
        rows = np.vstack([scatter.points, scatter.test])
        return rows[rng.permutation(len(rows))[: len(scatter.points)]]

    fits = [sweep.fits(scatter.with_points(sample())) for _ in range(SAMPLES)]
    return np.stack([each.at(x) for each in fits], axis=1)


def overfitting_scene(
    scatter: Scatter, sweep: Sweep, hide: frozenset[str], fresh: Sweep | None = None
) -> Scene:
    """`fresh` is the sweep, or one frame of it, at which fresh samples are fitted too."""
    fits = sweep.fits(scatter)
    training, test = fits.errors(scatter.points), fits.errors(scatter.test)
    # A curve through every point misses them by rounding alone.
    training[training < 1e-12 * np.var(scatter.y)] = 0
    panels = [_curve(fits, sweep, hide, fresh)]
    if "errors" not in hide:
        panels.append(_errors(scatter, sweep, training, test))
    if "coefficients" not in hide:
        panels.append(_coefficients(fits, sweep))
    panels[-1].leads = hide == set(PARTS) - {"coefficients"}
    readouts = [_readout(fits, sweep, hide, training, test, i) for i in range(len(test))]
    if sweep.by_degree:
        scrubber = Scrubber("Degree", sweep.degrees, [f"degree {d:g}" for d in sweep.degrees], 1.5)
    else:
        scrubber = Scrubber("λ", sweep.lams, [f"λ = {number(lam)}" for lam in sweep.lams], 10)
    note = scatter.note
    if "test" not in hide and not scatter.simulated:
        note += f" The test points are {len(scatter.test):,} other rows in the same range."
    return Scene("Overfitting", panels, Frames(readouts), scrubber, note=note)


def _curve(fits: Polynomials, sweep: Sweep, hide: frozenset[str], fresh: Sweep | None) -> Panel:
    scatter = fits.scatter
    panel = curves.scatter_panel(scatter, "The points and the fitted curve", 1.6)
    if "truth" not in hide:
        curves.draw_truth(panel, scatter)
    if "test" not in hide:
        shown = scatter.test[:DRAWN_TEST_POINTS].T
        panel.dots(shown[0], shown[1], "accent/0.75", size=6, hollow=True, name="Test points")
    if fresh:
        x = curves.curve_places(scatter, 70)
        fan = joined(curves.drawable(scatter, fresh_curves(scatter, fresh, x)))
        heights = Frames(fan) if fresh == sweep else fan[0]
        across, shade = joined(np.tile(x, (SAMPLES, 1))), f"{sweep.colour}/0.35"
        panel.line(across, heights, shade, width=1.2, name="Fits to fresh samples")
    if "misses" not in hide:
        curves.draw_misses(panel, scatter, fits.at(scatter.x), "muted")
    x = curves.curve_places(scatter, 160)
    panel.line(x, Frames(curves.drawable(scatter, fits.at(x))), sweep.colour, width=3)
    curves.draw_points(panel, scatter)
    return panel


def _errors(scatter: Scatter, sweep: Sweep, training: Floats, test: Floats) -> Panel:
    if sweep.by_degree:
        places = sweep.degrees
        x = Axis("Degree", ticks=[(d, f"{d:g}") for d in places[::2]], grid=False)
    else:
        along = LamAxis(lam_grid(scatter)[1:], sweep.lams)
        places, x = along.places, along.axis()
        x = replace(x, ticks=[(places[0], "0"), *power_ticks(30 * places[1], places[-1], 3)])
    # A wild curve's error is so large that it would flatten all the rest.
    flat = float(np.mean((scatter.test[:, 1] - scatter.y.mean()) ** 2))
    top = 1.08 * max(min(test.max(), max(3 * flat, 2 * test.min())), training.max())
    y = Axis("Mean squared miss", (-0.02 * top, top))
    panel = Panel(x, y, title="Training and test error")
    add_cursor(panel, places)
    for name, errors, colour in ("Training", training, "ink"), ("Test", test, "accent"):
        panel.line(places, np.minimum(errors, 20 * top), colour, width=2.5, name=name)
        panel.dots(Frames(places), Frames(np.minimum(errors, top)), colour, size=9)
    best = int(np.argmin(test))
    panel.dots(places[best], test[best], "accent", size=15, hollow=True)
    panel.text(places[best], test[best], "lowest", "accent", shift=(0, -18), size=13)
    return panel


def _coefficients(fits: Polynomials, sweep: Sweep) -> Panel:
    """The axis is linear near 0 and logarithmic beyond, since the sizes span many powers of ten."""
    unit = fits.scatter.unit
    lengths, powers = np.arcsinh(fits.std_coefs / unit), np.arange(fits.std_coefs.shape[1])
    reach = 1.1 * max(float(np.abs(lengths).max()), 3.0)
    every = 1 + int(reach / 6.5)
    sizes = 10.0 ** np.arange(every, reach / np.log(10), every)
    ticks = [(float(np.arcsinh(size)), number(size * unit)) for size in (*-sizes, 0, *sizes)]
    names = [f"x{raised(power + 1)}" if power else "x" for power in powers.tolist()]
    x = Axis("Coefficient (squeezed scale)", (-reach, reach), ticks=ticks)
    panel = Panel(x, Axis.of_names(names), title="The coefficient of each power", width=0.95)
    panel.bars(powers, Frames(lengths), sweep.colour, horizontal=True)
    zeros = (lengths == 0) & (powers < sweep.degrees[:, None])
    panel.dots(Frames(np.where(zeros, 0, np.nan)), powers, sweep.colour, size=8, hollow=True)
    return panel


def _readout(
    fits: Polynomials, sweep: Sweep, hide: frozenset[str], training: Floats, test: Floats, i: int
) -> Markup:
    degree, lam = int(sweep.degrees[i]), sweep.lams[i]
    text = caveat(fits.converged[i], fits.minimum_norm[i])
    text += sentence("At {}", bold(f"degree {degree}"))
    if lam:
        name = bold(sweep.colour.replace("-", " "), sweep.colour)
        text += sentence(" with {} at {}", name, bold(f"λ = {number(lam)}"))
    elif not sweep.by_degree:
        text += " with no penalty"
    text += sentence(", the training error is {}", bold(number(training[i])))
    if "test" not in hide:
        text += sentence(" and the test error {}", bold(number(test[i]), "accent"))
    text += "." if training[i] else ": the curve passes through every training point."
    if "coefficients" not in hide:
        coefs = fits.std_coefs[i, :degree]
        text += sentence(" The largest coefficient has size {}", bold(number(np.abs(coefs).max())))
        zeros = np.count_nonzero(coefs == 0)
        text += sentence("; exactly 0: {} of {}.", bold(str(zeros)), degree) if zeros else "."
    return text
