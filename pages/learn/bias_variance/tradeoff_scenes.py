"""Bias, variance and selections against λ, over many samples."""

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.lessons.refits import (
    SAMPLES,
    Selections,
    Tradeoff,
    count_selections,
    tradeoff,
)
from shrinklab.analysis.penalties import Penalty
from shrinklab.datasets import Simulation
from shrinklab.datasets.wording import counted, number
from shrinklab.figures.axes import Axis, span
from shrinklab.figures.frames import Frames
from shrinklab.figures.lam import LAM_LABEL, add_cursor, caveat, lam_scrubber
from shrinklab.figures.lessons.marks import (
    compared,
    feature_axis,
    fewer_samples,
    name_curves,
    percent,
)
from shrinklab.figures.lessons.plane import draw_solution
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene
from shrinklab.figures.words import bold, sentence


def tradeoff_scene(
    simulation: Simulation, l1_ratio: float, samples: int = SAMPLES
) -> tuple[Scene, float]:
    """The scene, and the λ at which it opens."""
    result, penalty = tradeoff(simulation, l1_ratio, samples), Penalty.of(l1_ratio)
    scene = Scene(
        "Bias and variance",
        [_errors(simulation, result, penalty), _cloud(simulation, result, penalty)],
        Frames([_error_readout(simulation, result, penalty, i) for i in range(len(result.lams))]),
        lam_scrubber(result.lams),
        note=_note(simulation),
    )
    return scene, float(result.lams[result.best])


def cloud_scene(
    simulation: Simulation, l1_ratio: float, samples: int = SAMPLES
) -> tuple[Scene, float]:
    """The cloud alone, before bias and variance have been added up."""
    result, penalty = tradeoff(simulation, l1_ratio, samples), Penalty.of(l1_ratio)
    firsts = result.coefs[..., 0]
    readouts = [
        _caveats(result, i)
        + sentence(
            "At λ = {}, the coefficient of x1 averages {} and typically lies {} from that average. "
            "The truth is {}.",
            bold(number(lam)),
            bold(number(firsts[:, i].mean(), 2), "accent"),
            bold(number(firsts[:, i].std(), 2)),
            number(simulation.truth[0]),
        )
        for i, lam in enumerate(result.lams)
    ]
    panels, scrubber = [_cloud(simulation, result, penalty)], lam_scrubber(result.lams)
    scene = Scene("Bias and variance", panels, Frames(readouts), scrubber, note=_note(simulation))
    return scene, float(result.lams[0])


def selection_scene(
    simulation: Simulation, l1_ratio: float, samples: int = SAMPLES
) -> tuple[Scene, float]:
    result, penalty = tradeoff(simulation, l1_ratio, samples), Penalty.of(l1_ratio)
    chosen = count_selections(simulation.truth, result.coefs)
    frames = range(len(result.lams))
    scene = Scene(
        "True and false selections",
        [_counts(simulation, result, chosen, penalty), _frequencies(simulation, chosen, penalty)],
        Frames([_selection_readout(simulation, result, chosen, penalty, i) for i in frames]),
        lam_scrubber(result.lams),
        note=_note(simulation),
    )
    return scene, float(result.lams[result.best])


def _caveats(result: Tradeoff, i: int) -> Markup:
    return caveat(result.converged[i]) + fewer_samples(len(result.coefs), SAMPLES)


def _note(simulation: Simulation) -> str:
    return (
        f"{SAMPLES} simulated samples of {simulation.n} rows. The target depends on "
        f"{np.count_nonzero(simulation.truth)} of the {simulation.p} features."
    )


def _errors(simulation: Simulation, result: Tradeoff, penalty: Penalty) -> Panel:
    lams, error, noise = result.lams, result.error, simulation.noise**2
    # Near p = n the weakly penalised end is so high that it would flatten all the rest.
    top = 1.08 * min(error.max(), 2 * error[-1])
    y = Axis("Mean squared error on new rows", (0, top))
    x = Axis(LAM_LABEL, (lams[0], lams[-1] * (lams[-1] / lams[0]) ** 0.24), log=True)
    panel = Panel(x, y, title="Test error = noise + bias² + variance", width=1.45)
    panel.line(lams[[0, -1]], noise, "muted", width=1.2, dash="dot")
    curves = [
        ("Variance", result.variance, "ink"),
        ("Bias²", result.squared_bias, "accent"),
        ("Test error", error, penalty),
    ]
    for _, values, colour in curves:
        panel.line(lams, values, colour, width=3.2 if values is error else 2)
    ends = [(name, values[-1], colour) for name, values, colour in curves]
    if result.least_squares_error < top:
        panel.line(lams[[0, -1]], result.least_squares_error, "faint", width=1.5, dash="dash")
        ends.append(("Least squares", result.least_squares_error, "muted"))
    name_curves(panel, lams[-1], [*ends, ("Noise", noise, "muted")])
    best = lams[result.best], error[result.best]
    panel.dots(*best, penalty, size=14, hollow=True)
    add_cursor(panel, lams)
    panel.text(*best, "lowest", penalty, shift=(-9, -15), anchor="end")
    for _, values, colour in curves:
        panel.dots(Frames(lams), Frames(values), colour)
    return panel


def _cloud(simulation: Simulation, result: Tradeoff, penalty: Penalty) -> Panel:
    """The strongest true feature against the weakest, or against a useless one if it is alone."""
    pair = [0, max(int(np.count_nonzero(simulation.truth)) - 1, 1)]
    truth, points = simulation.truth[pair], result.coefs[:, :, pair]
    mean, reach = points.mean(axis=0), 2 * truth[0]
    axes = [
        Axis(
            f"Coefficient of x{j + 1}",
            span(np.clip(points[..., k], truth[k] - reach, truth[k] + reach), 0, truth[k]),
        )
        for k, j in enumerate(pair)
    ]
    panel = Panel(*axes, title="Each dot is one sample’s estimate")
    plain = result.least_squares[:, pair]
    panel.dots(plain[:, 0], plain[:, 1], "muted/0.3", size=4.5, name="Least squares")
    cloud = Frames(points[..., 0].T), Frames(points[..., 1].T)
    panel.dots(*cloud, f"{penalty}/0.65", size=5.5, name=penalty.label)
    xs, ys = (Frames(np.c_[np.full(len(mean), truth[k]), mean[:, k]]) for k in (0, 1))
    panel.line(xs, ys, "accent", width=3)
    centre = Frames(mean[:, 0]), Frames(mean[:, 1])
    draw_solution(panel, *centre, "accent")
    panel.text(*centre, "average", "accent", anchor="end", shift=(-10, 8), size=13)
    panel.dots(truth[0], truth[1], "paper", size=14, symbol="diamond", front=True)
    panel.dots(truth[0], truth[1], "ink", size=10, symbol="diamond", front=True)
    panel.text(truth[0], truth[1], "truth", shift=(0, -16), size=13)
    return panel


def _error_readout(simulation: Simulation, result: Tradeoff, penalty: Penalty, i: int) -> Markup:
    error, baseline = result.error[i], result.least_squares_error
    rival = "minimum-norm least squares" if simulation.p > simulation.n else "least squares"
    if i == result.best:
        standing = "That is the lowest on the curve"
    else:
        standing = f"That is {compared(error, result.error[result.best])} the lowest on the curve"
    return _caveats(result, i) + sentence(
        "At λ = {}: noise {} + bias² {} + variance {} = test error {}. {}, and {} the {} of {}.",
        bold(number(result.lams[i])),
        number(simulation.noise**2),
        bold(number(result.squared_bias[i]), "accent"),
        bold(number(result.variance[i])),
        bold(number(error), penalty),
        standing,
        compared(error, baseline),
        number(baseline),
        rival,
    )


def _counts(
    simulation: Simulation, result: Tradeoff, chosen: Selections, penalty: Penalty
) -> Panel:
    lams, real = result.lams, np.count_nonzero(simulation.truth)
    most = max(real, chosen.false.max())
    low, high = lams[[0, -1]]
    panel = Panel(
        Axis(LAM_LABEL, (low, high), log=True),
        Axis("Features kept, on average", (-0.02 * most, 1.15 * most)),
        title="True and false features in the model",
        width=1.45,
    )
    panel.hline(real, "muted", width=1.2, dash="dot")
    panel.text(high, real, "every true feature", "muted", anchor="end", shift=(-2, -9))
    panel.vline(lams[result.best], "muted", width=1.2, dash="dash")
    panel.text(lams[result.best], np.inf, "predicts best", "muted", anchor="start", shift=(6, 9))
    add_cursor(panel, lams)
    for name, values, colour in (("True", chosen.true, penalty), ("False", chosen.false, "ink")):
        panel.line(lams, values, colour, width=2.6, name=f"{name} features")
        panel.dots(Frames(lams), Frames(values), colour)
    return panel


def _frequencies(simulation: Simulation, chosen: Selections, penalty: Penalty) -> Panel:
    places, matters = np.arange(1, simulation.p + 1), simulation.truth != 0
    panel = Panel(
        feature_axis(simulation.p),
        Axis("Samples that keep it (%)", (0, 103)),
        title="How often each feature is kept",
    )
    for name, which, colour in (("True", matters, penalty), ("False", ~matters, "ink/0.55")):
        if which.any():
            shares = Frames(100 * chosen.frequency[:, which])
            panel.bars(places[which], shares, colour, name=f"{name} features")
    return panel


def _selection_readout(
    simulation: Simulation, result: Tradeoff, chosen: Selections, penalty: Penalty, i: int
) -> Markup:
    real = np.count_nonzero(simulation.truth)
    text = _caveats(result, i) + sentence(
        "At λ = {}, {} keeps on average {} of {} and {} of {}.",
        bold(number(result.lams[i])),
        penalty.label.lower(),
        bold(number(chosen.true[i]), penalty),
        counted(int(real), "true feature"),
        bold(number(chosen.false[i])),
        counted(simulation.p - int(real), "false one"),
    )
    if penalty is Penalty.RIDGE:
        return text + " Ridge shrinks but never selects."
    peak = int(np.argmax(chosen.exact))
    if chosen.exact[peak] == 0:
        return text + " No λ here finds exactly the true set in any sample."
    text += sentence(" It finds exactly the true set in {} of samples", percent(chosen.exact[i]))
    if chosen.exact[i] == chosen.exact[peak]:
        return text + ", and no λ here does better."
    return (
        text + f"; λ = {number(result.lams[peak])} does best, with {percent(chosen.exact[peak])}."
    )
