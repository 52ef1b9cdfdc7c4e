"""Where lasso and ridge trade places, and where least squares blows up."""

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.penalties import Penalty
from shrinklab.datasets import Simulation
from shrinklab.datasets.wording import counted, number
from shrinklab.figures.axes import Axis, span
from shrinklab.figures.frames import Frames
from shrinklab.figures.lam import add_cursor, caveat
from shrinklab.figures.lessons.marks import compared, feature_axis, name_curves
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene, Scrubber
from shrinklab.figures.words import bold, sentence
from shrinklab.pages.learn.bias_variance.regimes import (
    SAMPLES,
    DensitySweep,
    WidthSweep,
    least_squares_theory,
    sweep_density,
    sweep_width,
)

_TUNING = "at the λ with the lowest mean test error, which only a known truth can tell"


def density_scene(simulation: Simulation, l1_ratio: float) -> tuple[Scene, float]:
    """Lasso and ridge, joined by the elastic net where that is the chosen penalty."""
    sweep = sweep_density(simulation, sorted({1.0, l1_ratio, 0.0}))
    counts = sweep.nonzero
    scene = Scene(
        "Sparse against dense truth",
        [_density_errors(simulation, sweep), _truths(sweep)],
        Frames([_density_readout(simulation, sweep, i) for i in range(len(counts))]),
        Scrubber("True features", counts, [counted(k, "true feature") for k in counts], 2),
        note=f"{SAMPLES} samples of {simulation.n} rows a point. Each penalty is {_TUNING}.",
    )
    return scene, float(counts[0])


def _density_errors(simulation: Simulation, sweep: DensitySweep) -> Panel:
    counts, noise = sweep.nonzero, simulation.noise**2
    means = {Penalty.of(ratio): results.mean for ratio, results in sweep.results.items()}
    ticks = [(float(k), str(k)) for k in counts]
    room = simulation.p**0.02
    panel = Panel(
        Axis(
            "Features that share the signal (log scale)",
            (1 / room, simulation.p * room**10),
            True,
            ticks,
        ),
        Axis("Mean squared error on new rows", span(*means.values(), noise)),
        title="From a sparse truth to a dense one",
        width=1.45,
    )
    panel.line(counts[[0, -1]], noise, "muted", width=1.2, dash="dot")
    add_cursor(panel, counts)
    for penalty, mean in means.items():
        panel.line(counts, mean, penalty, width=3)
        panel.dots(Frames(counts), Frames(mean), penalty, size=10)
    ends = [(penalty.label, mean[-1], str(penalty)) for penalty, mean in means.items()]
    name_curves(panel, counts[-1], [*ends, ("Noise", noise, "muted")])
    return panel


def _truths(sweep: DensitySweep) -> Panel:
    places = np.arange(1, sweep.truths.shape[1] + 1)
    panel = Panel(
        feature_axis(len(places)),
        Axis("Coefficient"),
        title="The truth, and a typical sample’s fits",
    )
    panel.bars(places, Frames(sweep.truths), "faint", thickness=0.85, name="Truth")
    lasso, ridge = sweep.results[1.0], sweep.results[0.0]
    panel.dots(places, Frames(ridge.example(lasso)), "ridge", size=6, symbol="square", name="Ridge")
    panel.dots(places, Frames(lasso.example(lasso)), "lasso", size=6, name="Lasso")
    return panel


def _density_readout(simulation: Simulation, sweep: DensitySweep, i: int) -> Markup:
    lasso, ridge = sweep.results[1.0], sweep.results[0.0]
    if not lasso.differs_from(ridge)[i]:
        verdict = "Between lasso and ridge it is too close to call."
    elif lasso.mean[i] < ridge.mean[i]:
        verdict = f"Lasso’s is {compared(lasso.mean[i], ridge.mean[i])} ridge’s."
    else:
        verdict = f"Ridge’s is {compared(ridge.mean[i], lasso.mean[i])} lasso’s."
    errors = [
        sentence("{} for {}", bold(number(results.mean[i]), penalty), penalty.label.lower())
        for ratio, results in reversed(sweep.results.items())
        for penalty in [Penalty.of(ratio)]
    ]
    certified = all(results.converged[i] for results in sweep.results.values())
    return caveat(certified) + sentence(
        "With the same signal in {} of {} features, the test error is {} and {}. {}",
        bold(str(sweep.nonzero[i])),
        simulation.p,
        Markup(", ").join(errors[:-1]),
        errors[-1],
        verdict,
    )


def width_scene(simulation: Simulation, l1_ratio: float) -> tuple[Scene, float]:
    sweep, penalty = sweep_width(simulation, l1_ratio), Penalty.of(l1_ratio)
    widths = sweep.features
    scene = Scene(
        "Least squares as p nears n",
        [_width_errors(simulation, sweep, penalty), _one_sample(sweep, penalty)],
        Frames([_width_readout(simulation, sweep, penalty, i) for i in range(len(widths))]),
        Scrubber("Features", widths, [f"p = {p}" for p in widths], 2),
        note=f"{SAMPLES} samples, with "
        f"{counted(int(np.count_nonzero(sweep.truth)), 'true feature')} throughout. "
        f"{penalty.label} is {_TUNING}.",
    )
    return scene, round(0.95 * simulation.n)


def _width_errors(simulation: Simulation, sweep: WidthSweep, penalty: Penalty) -> Panel:
    n, widths, noise = simulation.n, sweep.features, simulation.noise**2
    plain, penalised = sweep.least_squares, sweep.penalised
    panel = Panel(
        Axis(f"Features p, with n = {n} rows", (0, 2.7 * n)),
        Axis("Test error (log scale)", span(plain.mean, penalised.mean, noise, log=True), True),
        title="Adding features that carry no signal",
        width=1.45,
    )
    panel.line([0, 2 * n], noise, "muted", width=1.2, dash="dot")
    panel.line(n, panel.y.range or (), "faint", width=1.2, dash="dash")
    panel.dots(
        np.repeat(widths, SAMPLES), plain.errors.ravel(), "muted/0.3", size=4, name="One sample"
    )
    narrow = np.arange(widths[0], n - 1)
    theory = least_squares_theory(n, narrow, simulation.noise)
    panel.line(narrow, theory, "accent/0.45", width=7, name="Theory: σ²(n − 1) / (n − p − 1)")
    add_cursor(panel, widths)
    curves = [("Least squares", plain.mean, "ink"), (penalty.label, penalised.mean, str(penalty))]
    for _, mean, colour in curves:
        panel.line(widths, mean, colour, width=2.4)
        panel.dots(Frames(widths), Frames(mean), colour, size=10)
    ends = [(name, mean[-1], colour) for name, mean, colour in curves]
    name_curves(panel, 2 * n, [*ends, ("Noise", noise, "muted")])
    return panel


def _one_sample(sweep: WidthSweep, penalty: Penalty) -> Panel:
    places, reach = np.arange(1, len(sweep.truth) + 1), 2 * np.abs(sweep.truth).max()
    panel = Panel(
        feature_axis(len(places)),
        Axis(f"Coefficient (cut off at ±{reach:g})", (-reach, reach)),
        title="A typical sample’s coefficients",
    )
    plain = sweep.least_squares
    panel.bars(places, Frames(plain.example(plain)), "ink/0.45", name="Least squares")
    panel.dots(places, Frames(sweep.penalised.example(plain)), penalty, size=5, name=penalty.label)
    return panel


def _width_readout(simulation: Simulation, sweep: WidthSweep, penalty: Penalty, i: int) -> Markup:
    n, p = simulation.n, sweep.features[i]
    if p < n - 1:
        theory = number(least_squares_theory(n, sweep.features[i : i + 1], simulation.noise)[0])
        remark = f"For least squares, theory expects {theory}."
    elif p <= n + 1:
        remark = "This close to p = n, the expected error of least squares is infinite."
    else:
        remark = "Many answers now fit exactly; taking the shortest is itself a kind of shrinkage."
    plain, penalised = sweep.least_squares, sweep.penalised
    return caveat(plain.converged[i] and penalised.converged[i]) + sentence(
        "With {} features and {} rows, the test error averages {} for least squares and {} for {}. "
        "{}",
        bold(str(p)),
        n,
        bold(number(plain.mean[i])),
        bold(number(penalised.mean[i]), penalty),
        penalty.label.lower(),
        remark,
    )
