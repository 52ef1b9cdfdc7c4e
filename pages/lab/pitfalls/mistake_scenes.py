"""Pitfalls that change the model. Each function gives a scene and the place at which it opens."""

from dataclasses import replace

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.penalties import Penalty
from shrinklab.datasets import sparse_example
from shrinklab.datasets.wording import counted, number
from shrinklab.figures.axes import Axis, span
from shrinklab.figures.frames import Frames
from shrinklab.figures.lessons.marks import compared, percent
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene, Scrubber
from shrinklab.figures.words import bold, sentence
from shrinklab.pages.lab.pitfalls import mistakes
from shrinklab.pages.lab.pitfalls.contrast import WRONG, Contrast
from shrinklab.pages.lab.pitfalls.mistakes import COLLINEAR, LINE, ORDINARY, Mistake, TunedMistake
from shrinklab.solvers import split_penalty, to_glmnet

_TEST_ERROR = Axis("Test error")
_NEW_ROWS = 80


def _error_cost(mistake: Mistake, i: int, colour: str) -> Markup:
    wrong, right = mistake.wrong.errors[i], mistake.right.errors[i]
    return sentence(
        "The test error is {}, {} the right way’s {}.",
        bold(number(wrong), WRONG),
        compared(wrong, right),
        bold(number(right), colour),
    )


def _tuned_cost(contrast: Contrast, mistake: TunedMistake, x: Axis) -> Panel:
    wrong, right = mistake.wrong.errors, mistake.right.errors
    cost = contrast.cost(x, replace(_TEST_ERROR, range=span(0, wrong, 2 * right)), wrong, right)
    cost.line(mistake.sizes, mistake.retuned_errors, WRONG, width=1.5, dash="dot", name="Retuned")
    return cost


def _tuned_scene(contrast: Contrast, mistake: TunedMistake, leads: list[Markup]) -> Scene:
    colour = contrast.sides[1][1]
    readouts = [
        sentence(
            "{} {} Retuning λ for the wrong way gives {}.",
            lead,
            _error_cost(mistake, i, colour),
            number(mistake.retuned_errors[i]),
        )
        for i, lead in enumerate(leads)
    ]
    note = (
        f"{ORDINARY.n} simulated rows; {ORDINARY.nonzero} of {ORDINARY.p} features matter. "
        f"Both ways use λ = {number(mistake.lam)}, the best for the right one."
    )
    return contrast.scene(readouts, mistake.certified, note)


def units_scene(l1_ratio: float, seed: int) -> tuple[Scene, float]:
    mistake, penalty = mistakes.unscaled_column(l1_ratio, seed), Penalty.of(l1_ratio)
    scrubber = Scrubber(
        "Unit of x1", mistake.sizes, [f"x1 × {number(k)}" for k in mistake.sizes], 6
    )
    contrast = Contrast("Unscaled columns", ("raw columns", "standardised"), penalty, scrubber)
    contrast.coefficients(mistake.wrong.coefs, mistake.right.coefs, ORDINARY.truth, "Truth")
    leads = [
        sentence(
            "With x1 multiplied by {}, its effect comes out as {}; standardised, it stays {}.",
            bold(number(unit)),
            bold(number(wrong[0]), WRONG),
            bold(number(right[0]), penalty),
        )
        for unit, wrong, right in zip(
            mistake.sizes, mistake.wrong.coefs, mistake.right.coefs, strict=True
        )
    ]
    _tuned_cost(contrast, mistake, Axis("x1 multiplied by (log scale)", log=True))
    return _tuned_scene(contrast, mistake, leads), 0.01


def intercept_scene(l1_ratio: float, seed: int) -> tuple[Scene, float]:
    mistake, penalty = mistakes.penalised_intercept(l1_ratio, seed), Penalty.of(l1_ratio)
    scrubber = Scrubber("Added to y", mistake.sizes, [f"y + {k:g}" for k in mistake.sizes], 6)
    how = "intercept penalised", "intercept free"
    contrast = Contrast("A penalised intercept", how, penalty, scrubber)
    X, y = mistakes.sample_of(replace(ORDINARY, n=_NEW_ROWS), seed + 1)
    actual = np.tile(y, (len(mistake.sizes), 1))
    contrast.predictions(
        actual, mistake.wrong.predict(X), mistake.right.predict(X), ", less the offset"
    )
    leads = [
        sentence(
            "With {} added to y, the penalised intercept is {} and the free one {}.",
            bold(f"{offset:g}"),
            bold(number(offset + mistake.wrong.intercepts[i]), WRONG),
            bold(number(offset + mistake.right.intercepts[i]), penalty),
        )
        for i, offset in enumerate(mistake.sizes)
    ]
    cost = _tuned_cost(contrast, mistake, Axis("Offset added to y"))
    if penalty is Penalty.LASSO:  # which gets off so lightly that it would hide the lesson
        ridge = mistakes.penalised_intercept(0.0, seed).wrong.errors
        cost.line(mistake.sizes, ridge, Penalty.RIDGE, width=1.5, dash="dash")
        i = np.argmin(np.abs(ridge - 1.8 * mistake.right.errors))
        name = "Wrong, with ridge"
        cost.text(mistake.sizes[i], ridge[i], name, Penalty.RIDGE, anchor="start", shift=(10, 0))
    return _tuned_scene(contrast, mistake, leads), 40


def stopping_scene(l1_ratio: float, seed: int) -> tuple[Scene, float]:
    mistake, penalty = mistakes.early_stop(l1_ratio, seed), Penalty.of(l1_ratio)
    sweeps = [counted(int(k), "sweep") for k in mistake.sizes]
    scrubber = Scrubber("Sweeps", mistake.sizes, sweeps, 8)
    contrast = Contrast("Stopping early", ("stopped here", "certified"), penalty, scrubber)
    wrong, right = mistake.wrong.coefs, mistake.right.coefs
    contrast.coefficients(wrong, right, right[0], "Optimum")
    misses = np.abs(wrong - right).max(axis=1)
    axes = Axis("Sweeps (log scale)", log=True), Axis("Largest error in a coefficient")
    cost = contrast.cost(*axes, misses, 0 * misses)
    stalled = mistake.stall, misses[mistake.sizes == mistake.stall]
    cost.dots(*stalled, "ink", size=15, hollow=True)
    cost.text(*stalled, "looks finished", anchor="start", shift=(10, -10))
    readouts = []
    for i, mistaken in enumerate(((wrong == 0) != (right == 0)).sum(axis=1)):
        text = sentence(
            "After {} the objective is {} above its minimum, and a coefficient is off by {}",
            bold(sweeps[i]),
            percent(max(mistake.excess[i], 1e-16)),
            bold(number(misses[i], 2), WRONG),
        )
        if mistaken:
            text += f", with {counted(mistaken, 'feature')} wrongly kept or dropped"
        readouts.append(text + ". " + _error_cost(mistake, i, penalty))
    note = (
        f"Coordinate descent at λ = {mistakes.COLLINEAR_LAM} on {COLLINEAR.p} features that "
        f"correlate at {COLLINEAR.correlation}. It “looks finished” once a sweep gains less "
        f"than {percent(mistakes.STALL)}."
    )
    return contrast.scene(readouts, mistake.certified, note), mistake.stall


def alpha_scene(l1_ratio: float, _seed: int) -> tuple[Scene, float]:
    (wrong, right, certified), penalty = mistakes.copied_alpha(l1_ratio), Penalty.of(l1_ratio)
    _, y, truth = sparse_example()
    alphas, n = mistakes.ALPHAS, len(y)
    scrubber = Scrubber("alpha", alphas, [f"alpha = {number(alpha)}" for alpha in alphas], 8)
    how = "alpha copied", "alpha converted"
    contrast = Contrast("The same alpha in two libraries", how, penalty, scrubber)
    contrast.coefficients(wrong, right, truth, "Truth")
    if penalty is Penalty.RIDGE:
        measure, sizes = "Length of the coefficients", np.linalg.norm([wrong, right], axis=2)
        template = (
            "gives coefficients of length {} in scikit-learn’s ElasticNet, and {} in its Ridge"
        )
    else:
        measure, sizes = "Features kept", np.count_nonzero([wrong, right], axis=2)
        source = "Lasso" if penalty is Penalty.LASSO else "ElasticNet"
        template = f"keeps {{}} of {len(truth)} features in scikit-learn’s {source}, and {{}} in "
        template += "code that adds the penalty to ½RSS"
    contrast.cost(Axis("alpha (log scale)", log=True), Axis(measure), *sizes)
    y_sd = float(np.sqrt(np.mean(y**2)))
    readouts = [
        sentence(
            "alpha = {} " + template + ". The same model needs alpha = {} there; in glmnet, where "
            "alpha is the mix, it needs lambda = {} and alpha = {}.",
            bold(number(alpha)),
            bold(number(sizes[1, i]), penalty),
            bold(number(sizes[0, i]), WRONG),
            bold(number(n * alpha)),
            *map(number, to_glmnet(*split_penalty(alpha, l1_ratio, 1.0), y_sd)),
        )
        for i, alpha in enumerate(alphas)
    ]
    note = f"The sparse example: {n} rows, no scaling, no intercept, l1_ratio = {l1_ratio:g}."
    return contrast.scene(readouts, certified, note), 0.1


def outlier_scene(_l1_ratio: float, seed: int) -> tuple[Scene, float]:
    # Here the right way is not the lasso, so it must not wear the lasso's colour.
    mistake, colour = mistakes.outlier(seed), "ink"
    scrubber = Scrubber("Outlier", mistake.sizes, [f"pushed by {k:g}" for k in mistake.sizes], 6)
    how = "lasso, with its squared loss", "the same penalty, L1 loss"
    contrast = Contrast("An outlier", how, colour, scrubber)
    ends, pushed = np.array(span(mistake.x)), mistake.y[mistake.row] - mistake.sizes
    panels = contrast.pair(Axis("x", span(mistake.x)), Axis("y", span(mistake.y, pushed)))
    for (panel, shade), models in zip(panels, (mistake.wrong, mistake.right), strict=True):
        panel.line(ends, LINE.truth[0] * ends, "muted", width=1.2, dash="dash", name="Truth")
        panel.dots(
            np.delete(mistake.x, mistake.row), np.delete(mistake.y, mistake.row), "muted", size=6
        )
        panel.line(ends, Frames(models.predict(ends[:, None])), shade, width=3, name="Fit")
        outlier = mistake.x[mistake.row], Frames(pushed)
        panel.dots(*outlier, "ink", size=10)
        panel.text(*outlier, "outlier", anchor="end", shift=(-10, 0))
    contrast.cost(Axis("Size of the push"), _TEST_ERROR, mistake.wrong.errors, mistake.right.errors)
    readouts = [
        sentence(
            "With one y pushed down by {}, the lasso’s slope is {}; with the same penalty on "
            "absolute errors it is {}, and the truth is {}. {}",
            bold(f"{push:g}"),
            bold(number(mistake.wrong.coefs[i, 0]), WRONG),
            bold(number(mistake.right.coefs[i, 0]), colour),
            number(LINE.truth[0]),
            _error_cost(mistake, i, colour),
        )
        for i, push in enumerate(mistake.sizes)
    ]
    note = f"{LINE.n} simulated rows. Both fits have the L1 penalty, at λ = {mistakes.LINE_LAM}."
    return contrast.scene(readouts, mistake.certified, note), 20
