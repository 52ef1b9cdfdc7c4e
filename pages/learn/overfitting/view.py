"""The settings of /overfitting, and the picture that they give."""

from functools import partial
from typing import Any

from shrinklab.analysis.keys import Choice, Flag, Key, Number
from shrinklab.analysis.lessons.fitted import stops
from shrinklab.analysis.study import Analysis
from shrinklab.figures.lessons.curves import FEWEST_POINTS
from shrinklab.figures.lessons.overfitting import (
    DEGREES,
    PARTS,
    POINTS,
    SEED,
    Sweep,
    lam_grid,
    overfitting_scene,
)
from shrinklab.figures.live import Live, Slider
from shrinklab.figures.view import Picture
from shrinklab.pages.course.curve_view import CurveView, sample_keys
from shrinklab.pages.course.steps import Parts

SCRUBS = {"degree": "Degree", "lam": "λ"}


class View(CurveView):
    points, n, seed = sample_keys(FEWEST_POINTS, POINTS, SEED)
    scrub = Choice("What the scrubber moves", SCRUBS)
    strength = Number("λ", 0.0, 0.0, 1e100)
    fresh = Flag("Also fit fresh samples", False)
    hide = Parts(*PARTS)


def picture(view: View, analysis: Analysis, one_frame: bool = False) -> Picture:
    scatter, l1_ratio = view.scatter(analysis), analysis.spec.l1_ratio
    cursor: Key[Any]
    if view.scrub == "degree":
        sweep, cursor = Sweep(DEGREES, view.strength, l1_ratio), View.degree
    else:
        lams = stops(lam_grid(scatter), view.strength)
        sweep, cursor = Sweep(view.degree, lams, l1_ratio), View.strength
    fresh = sweep.only(getattr(view, cursor.name)) if one_frame else sweep
    scene = overfitting_scene(scatter, sweep, view.hide, fresh if view.fresh else None)
    return Picture.of(scene, view, cursor)


def live(view: View, analysis: Analysis) -> Live[View]:
    if view.scrub == "degree":
        other = Slider(View.strength, "Strength λ", lam_grid(view.scatter(analysis)).tolist())
    else:
        other = Slider(View.degree, "Degree", DEGREES)
    count = Slider(View.n, "Points", range(View.n.low, View.n.high + 1), then=View.unedited)
    return Live(
        view,
        partial(picture, analysis=analysis, one_frame=True),
        gestures={} if view.uses_data else {"points": View.edited},
        sliders=[other, count],
    )
