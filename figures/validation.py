"""Training and validation error against λ, with a close-up of the minimum."""

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.off_grid import cv_through
from shrinklab.analysis.study import Study
from shrinklab.analysis.terms import capitalised
from shrinklab.datasets.wording import counted, number
from shrinklab.figures.axes import Axis, span
from shrinklab.figures.frames import Frames, joined
from shrinklab.figures.lam import LAM_LABEL, add_cursor, caveat, lam_scrubber, mark_uncertified
from shrinklab.figures.lam_axis import LamAxis
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene
from shrinklab.figures.words import bold, sentence
from shrinklab.solvers import CrossValidation

COUNT_TICKS = 9
MOST_FOLD_CURVES = 50
# Where the errors differ by more than this factor, a linear axis would flatten the minimum.
LOG_BEYOND = 20


def validation_scene(
    study: Study, extra_lam: float | None = None, each_fold: bool = False
) -> Scene:
    cv = cv_through(study, extra_lam)
    along = LamAxis(study.cv.lams, cv.lams[::-1])
    y_axis, cut = _error_axis(cv, study, each_fold)
    notes = [along.note, "The largest values run off the top." * cut]
    if each_fold and len(cv.fold_errors) > MOST_FOLD_CURVES:
        notes.append(f"The first {MOST_FOLD_CURVES} of {len(cv.fold_errors):,} folds are drawn.")
    return Scene(
        "Cross-validation",
        [_overview(study, cv, along, y_axis, each_fold), _close_up(study, cv, along)],
        Frames([_readout(study, cv, i) for i in reversed(range(len(cv.lams)))]),
        lam_scrubber(along.lams),
        note=" ".join(filter(None, notes)),
    )


def _error_axis(cv: CrossValidation, study: Study, each_fold: bool) -> tuple[Axis, bool]:
    """An axis that an exploding error does not take over, and whether it cuts the curve off."""
    grid, criterion = study.cv, study.criterion
    lows, highs = [cv.train_error, cv.val_error - cv.val_se], [cv.val_error + cv.val_se]
    null = grid.val_error[0] + grid.val_se[0]
    if each_fold:
        folds = cv.fold_errors[:MOST_FOLD_CURVES]
        lows, highs = [*lows, folds.ravel()], [*highs, folds.ravel()]
        null = max(null, np.nanmax(grid.fold_errors[:MOST_FOLD_CURVES, 0]))
    if criterion.metric.higher_is_better:
        return Axis(criterion.title, span(*lows, *highs, padding=0.07)), False
    low, high = (
        max(np.nanmin(np.concatenate(lows)), 0.0),
        min(np.nanmax(np.concatenate(highs)), 2 * null),
    )
    least, cut = grid.val_error.min(), bool(cv.val_error.max() > high)
    if 0 < LOG_BEYOND * least < high:
        y_range = span(max(low, least / 10), high, log=True)
        return Axis(f"{criterion.title} (log scale)", y_range, log=True), cut
    return Axis(criterion.title, span(low, high, padding=0.07)), cut


def _overview(
    study: Study, cv: CrossValidation, along: LamAxis, y_axis: Axis, each_fold: bool
) -> Panel:
    panel = Panel(
        along.axis(),
        y_axis,
        title=f"{capitalised(study.criterion.noun)}, with features kept along the top",
        width=2.1,
    )
    colour, grid = study.penalty, study.cv
    x, error, se = along.places, cv.val_error[::-1], cv.val_se[::-1]
    bottom, top = y_axis.range or (0, 0)
    limits = bottom / 10 if y_axis.log else bottom, 10 * top
    train = np.clip(cv.train_error[::-1], *limits)
    along.mark_break(panel)
    if each_fold:
        folds = np.clip(cv.fold_errors[:MOST_FOLD_CURVES, ::-1], *limits)
        xs = joined(np.broadcast_to(x, folds.shape))
        panel.line(xs, joined(folds), f"{colour}/0.3", width=1)
    panel.line(x, np.clip(error, *limits), colour, width=2.5, name="Validation")
    band = np.r_[x, x[::-1]], np.clip(np.r_[error - se, (error + se)[::-1]], *limits)
    panel.line(*band, colour, width=0, fill=f"{colour}/0.16", name="± 1 SE")
    panel.line(x, train, "muted", dash="dash", name="Training")
    mark_uncertified(panel, x, error, cv.converged[::-1])

    ticks = np.unique(np.linspace(0, len(grid.lams) - 1, COUNT_TICKS).astype(int))
    kept = np.count_nonzero(study.path.coefs[ticks], axis=1)
    panel.top_axis("", list(zip(grid.lams[ticks], map(str, kept), strict=True)))

    add_cursor(panel, x)
    panel.dots(Frames(x), Frames(train), "muted")
    panel.dots(Frames(x), Frames(error), colour, size=10)
    least = grid.index_min
    side, optimum = -1 if study.criterion.metric.higher_is_better else 1, study.criterion.optimum
    ceiling = grid.val_error[least] + side * grid.val_se[least]
    panel.line([grid.lam_min, grid.lam_1se], ceiling, "muted", width=1, dash="dot")
    panel.dots(grid.lam_min, grid.val_error[least], size=7, symbol="diamond", front=True)
    label = f"{optimum} and 1-SE" if grid.index_1se == least else optimum
    panel.text(grid.lam_min, grid.val_error[least], label, shift=(-6, -13), anchor="end")
    if grid.index_1se != least:
        point = grid.lam_1se, grid.val_error[grid.index_1se]
        panel.dots(*point, size=7, symbol="square", front=True)
        panel.text(*point, "1-SE", shift=(8, 10), anchor="start")
    return panel


def _close_up(study: Study, cv: CrossValidation, along: LamAxis) -> Panel:
    """Magnified until both sides of the U show, however shallow one of them is."""
    grid, best = study.cv, study.cv.index_min
    criterion, errors = study.criterion, study.criterion.loss(grid.val_error)
    least, se = errors[best], grid.val_se[best]
    shallower = min(errors[: best + 1].max(), errors[best:].max()) - least
    depth = max(min(4 * shallower or np.inf, se), 0.15 * se, 1e-4 * least, 1e-300)
    near = np.flatnonzero(errors <= least + depth)
    ends = grid.lams[np.clip([near[0] - 2, near[-1] + 2], 0, len(errors) - 1)]
    rising = criterion.metric.higher_is_better
    percent = 1.0 if rising else 100 / (least or 1.0)
    top = depth * percent
    panel = Panel(
        Axis(LAM_LABEL, span(ends, log=True, padding=0.03), log=True),
        Axis(
            f"{capitalised(criterion.noun)}, below the highest"
            if rising
            else f"Validation {criterion.noun}, % above the least",
            (top, -0.15 * top) if rising else (-0.15 * top, top),
        ),
        title=f"The {criterion.optimum}, magnified",
    )
    excess = np.clip(criterion.loss(cv.val_error[::-1]) - least, -50 * depth, 50 * depth) * percent
    panel.line(along.places, excess, study.penalty, width=2.5)
    add_cursor(panel, along.places)
    panel.dots(Frames(along.places), Frames(excess), study.penalty, size=10)
    panel.dots(grid.lam_min, 0, size=7, symbol="diamond", front=True)
    panel.text(
        grid.lam_min,
        0,
        f"λ = {number(grid.lam_min)}",
        shift=(-6, -14 if rising else 14),
        anchor="end",
    )
    return panel


def _readout(study: Study, cv: CrossValidation, index: int) -> Markup:
    lam, error, grid = cv.lams[index], cv.val_error[index], study.cv
    criterion, se = study.criterion, grid.val_se[grid.index_min]
    excess, optimum = (
        criterion.loss(error) - criterion.loss(grid.val_error[grid.index_min]),
        criterion.optimum,
    )
    if lam == grid.lam_min:
        verdict = f"This is the {optimum}" + (
            ", and the 1-SE choice." if lam == grid.lam_1se else "."
        )
    elif lam == grid.lam_1se:
        verdict = f"This is the largest λ on the grid within one standard error of the {optimum}."
    elif excess < 0:
        verdict = "That is no worse than any λ on the grid."
    elif excess <= se:
        verdict = f"That is within one standard error of the {optimum}."
    else:
        fault = "too much" if lam > grid.lam_min else "too little"
        verdict = (
            f"That is more than one standard error {criterion.worse} the {optimum}: {fault} "
            "shrinkage."
        )
    return caveat(cv.converged[index], cv.path.minimum_norm[index]) + sentence(
        "At λ = {}, with {}, the validation {noun} is {} ± {} and the training {noun} {}. {}",
        bold(number(lam)),
        counted(int(np.count_nonzero(cv.path.coefs[index])), "feature"),
        bold(number(error, 4), study.penalty),
        number(cv.val_se[index], 2),
        number(cv.train_error[index] * (cv.train_error[index] > 1e-20 * error), 4),  # or rounding
        verdict,
        noun=criterion.noun,
    )
