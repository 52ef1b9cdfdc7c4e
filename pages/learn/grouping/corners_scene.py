"""The plane of (λ₁, λ₂), and how many features are kept across it."""

import numpy as np
from markupsafe import Markup

from shrinklab.datasets.wording import number
from shrinklab.figures.axes import Axis
from shrinklab.figures.frames import Frames
from shrinklab.figures.lam import caveat
from shrinklab.figures.lessons.plane import draw_solution
from shrinklab.figures.panel import Panel
from shrinklab.figures.scene import Scene
from shrinklab.figures.words import bold, sentence
from shrinklab.pages.learn.grouping import marks
from shrinklab.pages.learn.grouping.marks import method, place
from shrinklab.pages.learn.grouping.twins import L1S, L2S, Twins, over_the_plane
from shrinklab.solvers.arrays import Floats, Indices

# The strips for λ₁ = 0 and λ₂ = 0 reach this far on either side of their place.
STRIP = 0.24


def corners_scene(twins: Twins, features: int, l1: float) -> Scene:
    X, y = twins.draw(features)
    rows, features = X.shape
    l1s = np.union1d(L1S, [l1])
    coefs, converged = over_the_plane(X, y, l1s)
    kept, here = np.count_nonzero(coefs, axis=2), int(np.searchsorted(l1s, l1))
    readouts = [
        caveat(converged[i, here], not (l1 or l2) and (features > rows or twins.identical))
        + _readout(l1, l2, kept[i, here], kept[0, 1:].max(), rows, features)
        for i, l2 in enumerate(L2S)
    ]
    note = f"{rows} rows; {twins.size} twins carry the signal, and all other features are noise."
    note += " Click the plane to move there."
    if not converged.all():
        note += f" {np.count_nonzero(~converged)} of the plane's fits are not certified."
    on_grid = kept[:, np.isin(l1s, L1S)]
    return Scene(
        "Four corners",
        [_plane(on_grid, l1, rows, features), _counts(l1s, kept, here, rows, features)],
        Frames(readouts),
        marks.l2_scrubber(rows),
        note=note,
    )


def _edges(grid: Floats) -> tuple[Floats, Floats]:
    """Of the strip for 0, and of the cells for the rest."""
    at = place(grid[1:])
    middles = (at[1:] + at[:-1]) / 2
    cells = np.array([2 * at[0] - middles[0], *middles, 2 * at[-1] - middles[-1]])
    return place(0) + np.array([-STRIP, STRIP]), cells


def _plane(kept: Indices, l1: float, rows: int, features: int) -> Panel:
    panel = Panel(
        marks.penalty_axis("λ₁", rows, L1S[-1], STRIP),
        marks.penalty_axis("λ₂", rows, L2S[-1], STRIP, 0.05),
        title="More colour, more features kept",
        width=1.15,
    )
    across, up, parts = _edges(L1S), _edges(L2S), (slice(1), slice(1, None))
    for has_l1, has_l2 in np.ndindex(2, 2):
        colour = method(has_l1, has_l2)[1]
        heatmap = {
            "type": "heatmap",
            "x": across[has_l1],
            "y": up[has_l2],
            "z": kept[parts[has_l2], parts[has_l1]],
            "colorscale": [[0, f"{colour}/0.05"], [1, f"{colour}/0.6"]],
            "hovertemplate": "%{z} kept<extra></extra>",
        }
        panel.traces.append(heatmap | {"zmin": 0, "zmax": features, "showscale": False})
    zero = float(place(0))
    panel.text(across[0][1], zero, "← least squares", anchor="start", shift=(2, 0), size=13)
    panel.text(across[1][-1], zero, "lasso", "lasso", anchor="end", shift=(-6, 0), size=15)
    panel.text(zero, up[1][-1], "ridge", shift=(0, 14), size=15)
    corner = across[1][-1], up[1][-1]
    panel.text(*corner, "elastic net", "elastic-net", anchor="end", shift=(-6, 14), size=15)

    # In each row, the right-hand edge of the last cell that keeps more than n.
    beyond = kept[1:, 1:] > rows
    last = beyond.shape[1] - np.argmax(beyond[:, ::-1], axis=1)
    border = np.where(beyond.any(axis=1), across[1][last], np.nan)
    panel.line(np.repeat(border, 2), np.repeat(up[1], 2)[1:-1], "ink", width=1.3)
    if beyond.any():
        row = int(np.flatnonzero(beyond.any(axis=1))[-1] * 0.85)
        label = f"← more than n = {rows}"
        panel.text(
            np.nanmin(border[row:]), up[1][row], label, anchor="end", shift=(-6, -6), size=13
        )
    panel.hline(Frames(place(L2S)), "ink/0.6", width=1, dash="dash")
    draw_solution(panel, place(l1), Frames(place(L2S)), "accent")
    panel.clickable("plane")
    return panel


def _counts(l1s: Floats, kept: Indices, here: int, rows: int, features: int) -> Panel:
    x, counts = place(l1s), kept.astype(float)
    panel = Panel(
        marks.penalty_axis("λ₁", rows, l1s[-1], STRIP),
        Axis("Features kept", (-0.03 * features, 1.1 * features)),
        title="Along the dashed line",
    )
    ceilings = [(features, f"all p = {features}")] + [(rows, f"n = {rows} rows")] * (
        rows < features
    )
    for height, label in ceilings:
        panel.hline(height, "muted", width=1, dash="dot")
        panel.text(np.inf, height, label, "muted", anchor="end", shift=(0, -9), size=13)
    panel.line(x[1:], counts[0, 1:], "lasso", width=2.5)
    panel.text(x[2], counts[0, 2], "lasso", "lasso", anchor="start", shift=(0, 14), size=14)
    mixed = marks.by_method(1, counts[:, 1:])[1][0]
    panel.line(x[1:], mixed, "elastic-net", width=2.5)
    heights = marks.by_method(1, counts[:, 3])[1][0]
    panel.text(x[3], heights, "elastic net", "elastic-net", anchor="start", shift=(4, -13), size=14)
    for values, colour in marks.by_method(0, counts[:, 0]):
        panel.dots(x[0], values, colour)
    ridge = marks.by_method(0, counts[:, 0])[1][0]
    panel.text(x[0], ridge, "ridge", "ridge", shift=(0, 14), size=14)
    panel.dots(x[here], Frames(counts[:, here]), "accent", size=12)
    return panel


def _readout(l1: float, l2: float, kept: int, lasso_most: int, rows: int, features: int) -> Markup:
    text = sentence(
        "At λ₁ = {} and λ₂ = {}, {} keeps {} of {} features{}",
        bold(number(l1 / rows)),
        bold(number(l2 / rows)),
        marks.named_method(l1, l2),
        bold(str(kept)),
        features,
        ": more than there are rows." if kept > rows else ".",
    )
    if features <= rows:
        return text + " With no more features than rows, there is no ceiling to meet."
    return text + sentence(
        " The lasso never needs more than n = {}; its curve peaks at {}.",
        rows,
        lasso_most,
    )
