"""The controls and text of /norms."""

from functools import partial

from shrinklab.analysis.keys import Point
from shrinklab.pages.learn.norms.distance_scene import Place, on_grid
from shrinklab.pages.learn.norms.view import SCRUBS, VIEWS, View, picture
from shrinklab.ui import layout, links, state, widgets
from shrinklab.ui.player import player

LEADS = {
    "distance": "A norm is a way to measure length. Lasso and ridge measure differently.",
    "ball": "A penalty is the same norm, taken of the coefficients.",
    "prior": "A penalty is also a belief about the coefficients, held before seeing the data.",
}


def show() -> None:
    layout.heading("Norms and priors", LEADS[links.get(View.view)])
    with layout.controls():
        if widgets.segments(View.view, "View", VIEWS) == "prior":
            if widgets.segments(View.scrub, "Scrub", SCRUBS) == "z":
                widgets.steps(View.tau, "Prior SD τ", [0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5])
            else:
                widgets.slider(View.z, "Least squares z", step=0.1, format="%g")
            widgets.slider(View.sigma, "Noise SD σ", step=0.1, format="%g")
            widgets.steps(View.n, "Rows n", [2, 5, 10, 20, 50, 100, 200])
    widgets.experiments(
        {
            "Where the distances agree": {View.b: (5, 0)},
            "Spikes below q = 1": {View.view: "ball", View.q: 0.5},
            "A zero mode, a non-zero mean": {View.view: "prior", View.z: 0.8},
            "More data, less λ": {View.view: "prior", View.z: 0.8, View.n: 100},
        }
    )
    gestures = {
        "a": partial(_move, View.a),
        "b": partial(_move, View.b),
        "ls": partial(links.put, View.ls),
    }
    player(picture(links.read(View), state.current_analysis()), gestures=gestures)
    layout.mathematics(__file__)


def _move(point: Point, place: Place) -> None:
    links.apply({point: on_grid(place), View.at: None})
