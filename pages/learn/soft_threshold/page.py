"""The controls and text of /soft-threshold."""

from shrinklab.analysis.lessons.fitted import SOURCES
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.spec import Spec
from shrinklab.pages.learn.soft_threshold.view import SCRUBS, View, followed, picture
from shrinklab.ui import layout, links, state, widgets
from shrinklab.ui.player import player

LEAD = (
    "For one coefficient, lasso subtracts and stops at zero, ridge divides, elastic net does both."
)
EXPERIMENTS: widgets.Experiments = {
    "Escape the dead zone": {Spec.penalty: Penalty.LASSO, View.z: 2.2},
    "Ridge has no kink": {Spec.penalty: Penalty.RIDGE},
    "Turn λ up": {Spec.penalty: Penalty.LASSO, View.scrub: "lam", View.z: 1.8, View.strength: 0.3},
    "My data at the 1-SE λ": {View.on: "data", Spec.lam: "1se"},
}


def show() -> None:
    view, analysis = links.read(View), state.current_analysis()
    layout.heading("The soft threshold", LEAD)
    with layout.controls():
        widgets.segments(View.on, "Show", SOURCES)
        if view.uses_data:
            study = analysis.study
            widgets.column(View.feature, "Follow", study.design.names, followed(view, study))
        elif widgets.segments(View.scrub, "Scrub", SCRUBS) == "z":
            widgets.slider(View.strength, "Strength λ", step=0.05, format="%g")
        else:
            widgets.slider(View.z, "Input z", step=0.05, format="%g")
    widgets.experiments(EXPERIMENTS)
    player(picture(view, analysis))
    layout.mathematics(__file__)
