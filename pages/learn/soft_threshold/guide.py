"""The guide and the experiments of /soft-threshold."""

import numpy as np

from shrinklab.analysis.penalties import Penalty
from shrinklab.datasets.wording import number
from shrinklab.pages.course.steps import Answer, Experiment, Question, Setup, Step
from shrinklab.pages.learn.soft_threshold.view import View
from shrinklab.solvers import coordinate_update

only = View.hide.all_but
RULE = View(hide=only("rule"))


def _the_lassos_estimate() -> Answer:
    estimate = coordinate_update(RULE.z, 1.0, RULE.strength, 0.0)
    return Answer(
        1 + int(np.sign(estimate)),
        f"It moves z towards 0 by λ, but stops on arriving: {number(RULE.z)} is less than "
        f"{number(RULE.strength)}, so nothing is left. This rule is the **soft threshold**, and "
        "its flat stretch the **dead zone**. Slide z out of the zone and back.",
    )


STEPS = [
    Step(
        "Ridge divides",
        "Take a model with just one coefficient, and call its least-squares value **z**. The "
        "blue line turns z into the penalised estimate. Slide z: ridge always divides by 1 + λ, "
        "so a small value gets smaller, but never 0.",
        Setup(RULE, Penalty.RIDGE),
        by_hand="Slide λ, and watch the line tilt.",
        sliders=[View.strength],
    ),
    Step(
        "The lasso subtracts",
        "Where ridge divides by 1 + λ, the lasso takes λ off the size of z. Here z is 0.9 and λ "
        "is 1.5.",
        Setup(RULE, Penalty.RIDGE),
        Question(
            "What is the lasso’s estimate?",
            ["−0.6", "Exactly 0", "0.6"],
            Setup(RULE),
            _the_lassos_estimate,
        ),
    ),
    Step(
        "Why it sticks",
        "The estimate is the lowest point of the loss plus the penalty, a sum called the "
        "**objective**. The lasso’s V-shaped penalty puts a **kink** in it at 0. Slide z: the "
        "lowest point stays in the kink until the loss pulls harder than λ.",
        Setup(View(hide=only("rule", "objective"))),
    ),
    Step(
        "The slope jumps",
        "At the bottom of a smooth curve the slope is 0. At the kink the slope jumps instead, "
        "across a range called the **subgradient**, drawn both as the shaded fan and as the "
        "bar. While that range includes 0, both directions lead uphill; slide z beyond 1.5, and "
        "it no longer does.",
        Setup(View(hide=only("objective", "slope"))),
    ),
    Step(
        "The elastic net does both",
        "It splits λ into a lasso part, **λ₁**, and a ridge part, **λ₂**; here each gets half. "
        "It subtracts λ₁, then divides by 1 + λ₂. So it has a dead zone like the lasso, and a "
        "gentler slope like ridge.",
        Setup(View(z=2.2, hide=only("rule", "others")), Penalty.ELASTIC_NET),
        by_hand="Slide λ to move all three rules.",
        sliders=[View.strength],
    ),
]

EXPERIMENTS = [
    Experiment(
        "Escape the dead zone",
        "At z = 2.2 the jump in the slope misses zero, and the estimate is z less λ.",
        View(z=2.2),
    ),
    Experiment(
        "Ridge has no kink",
        "The objective is smooth and its slope has no jump, so nothing holds the estimate at 0.",
        View(),
        Penalty.RIDGE,
    ),
    Experiment(
        "Turn λ up",
        "Press Play. The dead zone widens, and the estimate reaches 0 when λ reaches z = 1.8.",
        View(scrub="lam", z=1.8, strength=0.3),
    ),
    Experiment(
        "My data at the 1-SE λ",
        "Each dot is one of your features, and all obey the one rule. Scrub λ to move them.",
        View(on="data"),
        lam="1se",
    ),
]
