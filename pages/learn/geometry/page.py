"""The controls and text of /geometry."""

from functools import partial

from shrinklab.analysis.lessons.fitted import SOURCES
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.spec import Spec
from shrinklab.pages.learn.geometry.view import VIEWS, View, features, picture
from shrinklab.ui import layout, links, state, widgets
from shrinklab.ui.player import player

LEADS = {
    "constraint": "The fit is where an ellipse of equal loss first touches the allowed shape.",
    "objective": "Add the penalty to the loss, and the same fit is simply the lowest point.",
    "surface": "An L1 penalty creases the bowl along the axes, and a crease can hold the fit.",
}

CORRELATIONS = [-0.999, -0.99, -0.9, -0.7, -0.5, -0.3, 0, 0.3, 0.5, 0.7, 0.9, 0.99, 0.999]
EXPERIMENTS: widgets.Experiments = {
    "Diamond against circle": {View.compare: True},
    "Nearly identical features": {
        View.compare: True,
        View.corr: 0.99,
        View.ls: (1.9, 0.7),
        View.at: 1.5,
    },
    "See the creases": {View.compare: True, View.view: "surface", View.at: 1.5},
    "My data at the 1-SE λ": {View.on: "data", Spec.lam: "1se"},
}


def show() -> None:
    view, analysis = links.read(View), state.current_analysis()
    layout.heading("Why the diamond gives zeros", LEADS[view.view])
    with layout.controls():
        widgets.segments(View.on, "Show", SOURCES)
        widgets.segments(View.view, "View", VIEWS)
        if view.uses_data:
            study = analysis.study
            widgets.two_features(View.x, View.y, study.design.names, features(view, study))
        else:
            widgets.steps(View.corr, "Correlation", CORRELATIONS)
        if view.view == "surface":
            widgets.slider(View.turn, "Turn", step=5, format="%d°")
        elif view.view == "constraint":
            widgets.toggle(View.regions, "Zero regions")
        widgets.toggle(View.compare, "Side by side")
    widgets.experiments(EXPERIMENTS)
    player(picture(view, analysis), gestures=dict.fromkeys(Penalty, partial(links.put, View.ls)))
    layout.mathematics(__file__)
