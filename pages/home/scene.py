"""A wiggly curve, tamed by a growing penalty."""

import numpy as np

from shrinklab.analysis.lessons.polynomial import MOST_DEGREE, Scatter, along_lam
from shrinklab.datasets.wording import number
from shrinklab.figures.frames import Frames
from shrinklab.figures.lessons import curves
from shrinklab.figures.lessons.overfitting import lam_grid
from shrinklab.figures.scene import Scene, Scrubber
from shrinklab.figures.words import bold, sentence

# From where the curve starts to move, to where it is calm but not yet flat.
WEAKEST, STRONGEST = 2e-7, 0.02


def taming_scene(scatter: Scatter) -> Scene:
    lams = lam_grid(scatter)
    lams = lams[(lams == 0) | ((lams >= WEAKEST) & (lams <= STRONGEST))]
    fits, x = along_lam(scatter, MOST_DEGREE, 0.0, lams), curves.curve_places(scatter, 160)
    heights = curves.drawable(scatter, fits.at(x))
    panel = curves.scatter_panel(scatter, "")
    panel.line(x, heights[0], "muted/0.55", width=1.5, name="With no penalty")
    panel.line(x, Frames(heights), "ridge", width=3.5, name="With the penalty λ")
    curves.draw_points(panel, scatter)
    misses = np.sqrt(fits.errors(scatter.test))
    readouts = [
        sentence(
            "With no penalty the curve chases every point, and typically misses new ones by {}.",
            bold(number(misses[0], 2)),
        ),
        *(
            sentence(
                "With a penalty of {} it typically misses new points by {}, against {} with none.",
                bold(f"λ = {number(lam)}"),
                bold(number(miss, 2), "ridge"),
                number(misses[0], 2),
            )
            for lam, miss in zip(lams[1:], misses[1:], strict=True)
        ),
    ]
    scrubber = Scrubber("λ", lams, [f"λ = {number(lam)}" for lam in lams], 10)
    return Scene("A penalty tames a curve", [panel], Frames(readouts), scrubber)
