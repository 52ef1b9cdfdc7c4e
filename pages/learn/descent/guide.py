"""The guide and the experiments of /descent."""

import numpy as np

from shrinklab.analysis.penalties import Penalty
from shrinklab.pages.course.steps import Answer, Experiment, Question, Setup, Step
from shrinklab.pages.learn.descent.runs import Runner, Toy
from shrinklab.pages.learn.descent.view import View

only = View.hide.all_but
TOY = View(on="toy")
VALLEY = TOY.replace(corr=0.99, at=60, hide=only("distance"))
END = 1e7


def _sweeps_in_a_narrow_valley() -> Answer:
    wide, narrow = (
        Runner().run(Toy(view.corr, view.toy_lam, 1.0).task(), view.sweeps).sweeps
        for view in (TOY, VALLEY)
    )
    return Answer(
        int(np.searchsorted([1.4, 10], narrow / wide)),
        f"It takes {narrow:,} sweeps, against {wide}. The valley now runs diagonally and is very "
        "narrow, so a move along either axis soon meets its wall. Press Play to watch the crawl.",
    )


STEPS = [
    Step(
        "One coefficient at a time",
        "No formula gives all the lasso’s coefficients at once, but the soft threshold gives any "
        "one of them. So hold the others still, give that one its best value, and move on: "
        "**coordinate descent**. Press Step: each move runs along one axis, down the contours of "
        "the objective, and one round of all the features is a **sweep**.",
        Setup(TOY.replace(at=1, hide=only())),
    ),
    Step(
        "Inside one move",
        "The **residual** r is what the model still misses in each row. Put this feature’s share "
        "back into it, fit a slope z to the cloud of dots, apply the soft threshold, and take "
        "the new share out. Press Step to light the five lines in turn.",
        Setup(TOY.replace(step="part", at=2.2, hide=only("scatter", "pseudocode"))),
    ),
    Step(
        "When to stop",
        "A feature’s **pull** is the slope that it still has with the residual. At the lowest "
        "point, the **optimum**, every non-zero coefficient pulls with exactly λ₁, the edge of "
        "the band, and no zero pulls harder. Press Play: once both dots pass this check at the "
        "same time, the run has **converged**.",
        Setup(TOY.replace(at=2, hide=only("check"))),
    ),
    Step(
        "Nearly identical features",
        "These two features correlate at 0.8, and the line under the picture says how many "
        "sweeps the run took. Suppose that they correlated at 0.99.",
        Setup(TOY.replace(at=END, hide=only("distance"))),
        Question(
            "How many sweeps would it take?",
            ["About as many", "A few times as many", "Over ten times as many"],
            Setup(VALLEY),
            _sweeps_in_a_narrow_valley,
        ),
    ),
    Step(
        "A little ridge widens the valley",
        "The same features, with the elastic net. Its λ₂ only joins the divisor in each move, "
        "but that rounds the valley, and the run needs a fraction of the sweeps. The optimum has "
        "moved too, towards an even split: that is the next lesson.",
        Setup(VALLEY.replace(at=END), Penalty.ELASTIC_NET),
        by_hand="Slide the correlation, and watch the count of sweeps.",
        sliders=[View.corr],
    ),
]

EXPERIMENTS = [
    Experiment(
        "One update, slowly",
        "Press Step. Each of an update’s five lines lights up in turn, with its numbers.",
        View(step="part"),
    ),
    Experiment(
        "The staircase",
        "Each move runs along one axis, and ends where that line just touches a contour.",
        TOY,
    ),
    Experiment(
        "Greedy against cyclic",
        "Greedy order always takes the most useful update. Compare how fast the two curves fall.",
        View(step="sweep", race="greedy", at=END),
    ),
    Experiment(
        "A narrow valley",
        "At correlation 0.99 both orders crawl, from opposite ends, to the same optimum.",
        View(on="toy", corr=0.99, race="reversed", at=60),
    ),
]
