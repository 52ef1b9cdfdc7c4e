"""The coefficient path, with a bar chart of the model under the cursor."""

from typing import Literal

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.off_grid import path_through
from shrinklab.analysis.study import Study
from shrinklab.datasets.wording import counted, number
from shrinklab.figures.axes import Axis
from shrinklab.figures.coefficients import (
    MOST_ROWS,
    CoefficientBars,
    coefficient_label,
    coefficient_unit,
    largest,
    thinning_note,
)
from shrinklab.figures.curves import coefficient_curves
from shrinklab.figures.features import feature_colours, short_names
from shrinklab.figures.frames import Frames
from shrinklab.figures.lam import caveat, lam_scrubber, mark_uncertified
from shrinklab.figures.lam_axis import LamAxis
from shrinklab.figures.panel import Panel
from shrinklab.figures.ranking import Ranking, row_axis
from shrinklab.figures.scene import Scene
from shrinklab.figures.words import bold, listing, sentence
from shrinklab.solvers import Path
from shrinklab.solvers.arrays import Floats

Against = Literal["lam", "norm", "dof"]

MOST_FEATURES = 500
RANKED_BARS = 14
_TRUTH = "True coefficient"


def path_scene(
    study: Study,
    extra_lam: float | None = None,
    against: Against = "lam",
    feature: int | None = None,
    in_column_order: bool = False,
) -> Scene:
    """`feature` is picked out. Of many bars only the largest show, unless `in_column_order`."""
    path = path_through(study, extra_lam)
    # Frames run from left to right, so the cursor moves the same way as the scrubber.
    order = np.arange(len(path.lams))[:: -1 if against == "lam" else 1]
    picked = [] if feature is None else [feature]
    curves, note = path_curves(study, path, against, picked, width=1.7)
    names = short_names(study.design.names, 40)
    return Scene(
        "Coefficient path",
        [curves, _bars(study, path.std_coefs[order], in_column_order)],
        Frames([_readout(study, path, i, names, feature) for i in order]),
        lam_scrubber(path.lams[order]),
        note=note,
    )


def path_curves(
    study: Study, path: Path, against: Against, picked: list[int], width: float
) -> tuple[Panel, str]:
    """The panel of curves, and a note on what it leaves out."""
    order = slice(None, None, -1 if against == "lam" else 1)
    drawn = sorted({*largest(path.std_coefs, MOST_FEATURES).tolist(), *picked})
    names, colours = short_names(study.design.names), feature_colours(study)
    along: LamAxis | tuple[str, Floats] = LamAxis(study.path.lams, path.lams[order])
    if against == "dof":
        along = "Degrees of freedom", study.freedom(path)
    elif against == "norm":
        along = "L1 norm of the coefficients", np.abs(path.std_coefs).sum(axis=1)
    panel = coefficient_curves(
        along,
        path.std_coefs[order][:, drawn],
        [names[j] for j in drawn],
        [colours[j] for j in drawn],
        label=coefficient_label(study.spec.standardize),
        title=f"{study.penalty.label}: every coefficient, at every λ",
        width=width,
        picked=[drawn.index(j) for j in picked],
    )
    x, note = (along.places, along.note) if isinstance(along, LamAxis) else (along[1], "")
    mark_uncertified(panel, x, 0.0, path.converged[order])
    if np.delete(path.std_coefs, drawn, axis=1).any():
        note = f"{thinning_note(len(study.design.names), len(drawn))} {note}".strip()
    return panel, note


def _bars(study: Study, coefs: Floats, in_column_order: bool) -> Panel:
    names, label = short_names(study.design.names), coefficient_label(study.spec.standardize)
    truth = None
    if study.truth is not None:
        truth = np.where(study.truth, study.truth, np.nan) * study.path.scaling.x_scale
    if len(names) > MOST_ROWS and not in_column_order:
        return _ranked_bars(study, coefs, truth, label)
    drawn, colours = largest(coefs, MOST_FEATURES), feature_colours(study)
    bars = CoefficientBars(
        [names[j] for j in drawn],
        coefs[:, drawn],
        [colours[j] for j in drawn],
        label=label,
        title="The model at this λ",
    )
    if truth is not None:
        bars.mark(truth[drawn], _TRUTH)
    return bars


def _ranked_bars(study: Study, coefs: Floats, truth: Floats | None, label: str) -> Panel:
    ranking = Ranking.of(np.abs(coefs), RANKED_BARS)
    lengths = ranking.pick(coefs)
    reach = 1.08 * np.nanmax(
        np.abs(np.r_[coefs.max(), coefs.min(), [] if truth is None else truth])
    )
    panel = Panel(
        Axis(label, (-reach, reach) if reach else (-1, 1)),
        row_axis(RANKED_BARS),
        title="The largest at this λ",
    )
    series = ranking.series(study.design.names, feature_colours(study))
    panel.bars(ranking.rows, Frames(lengths), horizontal=True, series=series)
    if truth is not None:
        true = Frames(ranking.pick(truth))
        panel.dots(true, ranking.rows, size=7, symbol="diamond", hollow=True, name=_TRUTH)
    # Each name stands across the zero line from its bar.
    labels = Frames(ranking.labels(study.design.names))
    panel.text(
        Frames(np.where(lengths > 0, 0, np.nan)), ranking.rows, labels, anchor="end", shift=(-6, 0)
    )
    panel.text(
        Frames(np.where(lengths < 0, 0, np.nan)), ranking.rows, labels, anchor="start", shift=(6, 0)
    )
    return panel


def model_size(study: Study, path: Path, index: int) -> Markup:
    method = bold(study.penalty.label.lower(), study.penalty)
    return caveat(path.converged[index], path.minimum_norm[index]) + sentence(
        "At λ = {}, {} keeps {} of {}.",
        bold(number(path.lams[index])),
        method if path.lams[index] else study.terms.unpenalised,
        bold(f"{np.count_nonzero(path.std_coefs[index]):,}"),
        counted(len(study.design.names), "feature"),
    )


def _readout(study: Study, path: Path, index: int, names: list[str], feature: int | None) -> Markup:
    coef, unit = path.std_coefs[index], coefficient_unit(study.spec.standardize)
    text, zeros = model_size(study, path, index), np.flatnonzero(coef == 0)
    if feature is not None:
        name = bold(names[feature])
        return text + sentence(
            " The coefficient of {} is {} {}.", name, number(coef[feature]), unit
        )
    if not coef.any():
        return text + " This penalty is strong enough to make every coefficient zero."
    top = int(np.argmax(np.abs(coef)))
    text += sentence(" {} has the largest coefficient, {} {}.", names[top], number(coef[top]), unit)
    if 0 < len(zeros) <= 4:
        text += sentence(" Exactly zero: {}.", listing([names[j] for j in zeros], 4))
    return text
